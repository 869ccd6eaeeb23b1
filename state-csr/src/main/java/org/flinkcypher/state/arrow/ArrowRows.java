package org.flinkcypher.state.arrow;

import java.util.List;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The contents of one record batch. With groups it is stored in CSR form, as the two fields {@code key: int64} and
 * {@code rows: list<struct<...columns>>}.
 *
 * @param columns each exactly {@code size} long
 */
public record ArrowRows(
        List<String> names,
        Column[] columns,
        int size,
        @Nullable Groups groups) {
    /** Key {@code i} has the rows from {@code offsets[i]} up to {@code offsets[i + 1]}. */
    public record Groups(long[] keys, int[] offsets) {}
}
