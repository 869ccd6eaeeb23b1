package org.flinkcypher.jobs.definition;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A whole definition.
 *
 * @param elements the sources of an element log
 * @param elementTypes by property, for the nodes and the relationships of that log
 * @param start the path of the snapshot folder from which the sources go on
 */
public record GraphDefinition(
        List<TableDefinition> tables,
        List<Source> elements,
        Map<String, ColumnType> elementTypes,
        @Nullable String start,
        Location at) {
    public GraphDefinition(List<TableDefinition> tables, List<Source> elements, @Nullable String start, Location at) {
        this(tables, elements, Map.of(), start, at);
    }

    public GraphDefinition withTables(List<TableDefinition> others) {
        return new GraphDefinition(others, elements, elementTypes, start, at);
    }

    /** The labels that endpoints name and no node table holds. */
    public List<String> impliedLabels() {
        return tables.stream()
                .flatMap(table -> table.ends().stream())
                .filter(TableDefinition.Endpoint::implied)
                .map(TableDefinition.Endpoint::table)
                .distinct()
                .toList();
    }
}
