package org.flinkcypher.api;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.store.HeldRows;

/** Gathers an answer's rows, on disk where they are many, and gives them back in the order of its {@code ORDER BY}. */
public final class RowSpool implements AutoCloseable {
    private final HeldRows rows;

    public RowSpool(List<ResultSchema.SortKey> order, Path scratchFolder) {
        rows = new HeldRows(
                order.stream()
                        .map(key -> new SortColumn(key.column(), key.descending()))
                        .toList(),
                scratchFolder);
    }

    public void add(Batch more) {
        rows.add(more);
    }

    public void drain(Consumer<Batch> consumer) {
        rows.drain(consumer);
    }

    @Override
    public void close() {
        rows.close();
    }
}
