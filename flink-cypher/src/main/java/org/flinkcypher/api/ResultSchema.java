package org.flinkcypher.api;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.flinkcypher.dataflow.ResultSpec;
import org.flinkcypher.ir.Type;

/**
 * What one query returns.
 *
 * @param ordered whether a batch job emits its rows in order, all from subtask 0
 * @param hasBinding whether each row ends with a further column: the map of its parameters
 * @param sortKeys the leading keys of its {@code ORDER BY} that are returned columns, for a reader that sorts by itself
 */
public record ResultSchema(
        String name,
        List<String> columns,
        List<Type> types,
        boolean ordered,
        boolean hasBinding,
        List<SortKey> sortKeys)
        implements Serializable {

    /** @param column its place in {@link ResultSchema#columns()} */
    public record SortKey(int column, boolean descending) implements Serializable {}

    /** For rows of which only the columns' names are known. */
    public static ResultSchema untyped(String name, List<String> columns) {
        return new ResultSchema(name, columns, Collections.nCopies(columns.size(), Type.ANY), false, false, List.of());
    }

    /** The number of columns in its batches. */
    public int width() {
        return columns.size() + (hasBinding ? 1 : 0);
    }

    static ResultSchema of(ResultSpec result) {
        List<SortKey> sortKeys = result.sortedColumns().stream()
                .map(key -> new SortKey(key.column(), key.descending()))
                .toList();
        return new ResultSchema(
                result.name(), result.columns(), result.types(), result.ordered(), result.hasBinding(), sortKeys);
    }
}
