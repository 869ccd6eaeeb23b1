package org.flinkcypher.graph;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The tables of a graph.
 *
 * @param hints for warnings only
 */
public record GraphSchema(List<TableSchema> tables, List<TextHint> hints) implements Serializable {
    public GraphSchema(List<TableSchema> tables) {
        this(tables, List.of());
    }

    public TableSchema table(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The graph has no table " + name));
    }

    public List<TableSchema> tables(TableSchema.Kind kind) {
        return tables.stream().filter(table -> table.kind() == kind).toList();
    }

    /** Whether a table's rows can change, which a relationship also does when one of its nodes comes or goes. */
    public boolean canChange(TableSchema table) {
        return table.kind() == TableSchema.Kind.IMPLIED_NODES
                ? touching(table).anyMatch(TableSchema::changing)
                : table.changing() || endsCanGo(table);
    }

    public boolean endsCanGo(TableSchema table) {
        return table.kind() == TableSchema.Kind.RELATIONSHIPS
                && Stream.of(table.from(), table.to()).map(this::table).anyMatch(TableSchema::hasNodesThatCanGo);
    }

    /** The relationships that have an end among these nodes. */
    public Stream<TableSchema> touching(TableSchema nodes) {
        return tables(TableSchema.Kind.RELATIONSHIPS).stream()
                .filter(edges -> List.of(edges.from(), edges.to()).contains(nodes.name()));
    }
}
