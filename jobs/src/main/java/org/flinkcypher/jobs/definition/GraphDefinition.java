package org.flinkcypher.jobs.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A whole definition.
 *
 * @param elements the sources of an element log
 * @param start the path of the snapshot folder from which the sources go on
 */
public record GraphDefinition(
        List<TableDefinition> tables,
        List<Source> elements,
        @Nullable String start,
        Location at) {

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
