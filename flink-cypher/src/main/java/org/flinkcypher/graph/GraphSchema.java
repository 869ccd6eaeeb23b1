package org.flinkcypher.graph;

import java.io.Serializable;
import java.util.List;

/** The tables of a graph. */
public record GraphSchema(List<TableSchema> tables) implements Serializable {

    public TableSchema table(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The graph has no table " + name));
    }

    public List<TableSchema> tables(TableSchema.Kind kind) {
        return tables.stream().filter(table -> table.kind() == kind).toList();
    }
}
