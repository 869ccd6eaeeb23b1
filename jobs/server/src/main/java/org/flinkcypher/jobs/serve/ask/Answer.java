package org.flinkcypher.jobs.serve.ask;

import java.util.List;
import java.util.stream.IntStream;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a one-off query.
 *
 * @param rows in order if the query has one; a row's weight says how often it occurs
 * @param plan given where the query asked for it
 */
public record Answer(
        List<String> columns,
        long time,
        List<Batch> rows,
        List<String> warnings,
        @Nullable String plan) {
    /** Each different row once. */
    public List<List<Object>> distinctRows() {
        return rows.stream()
                .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
                .toList();
    }
}
