package org.flinkcypher.api;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.store.HeldRows;
import org.jspecify.annotations.Nullable;

/** Holds one snapshot's rows, and then hands them over key by key. Their last column is the key, as text. */
public final class ChangesByKey implements AutoCloseable {
    private final HeldRows pending;
    private final BatchBuilder made;
    private final Rule rule;

    private @Nullable String key;
    private @Nullable KeyChange change;

    public interface Rule {
        KeyChange change(String key) throws Exception;
    }

    /** What one snapshot changes under one key. */
    public interface KeyChange {
        /** Rows come in ascending order, and have one more column than the query's. */
        void add(Batch rows, int row) throws Exception;

        /** May add a row to the output. */
        void end(BatchBuilder output) throws Exception;
    }

    /** @param width of the rows without their key */
    public ChangesByKey(int width, int outputWidth, Path scratchFolder, Rule rule) {
        this.rule = rule;
        List<SortColumn> order = IntStream.concat(IntStream.of(width), IntStream.range(0, width))
                .mapToObj(column -> new SortColumn(column, false))
                .toList();
        pending = new HeldRows(order, scratchFolder);
        made = new BatchBuilder(outputWidth);
    }

    public static Batch withKeys(Batch rows, Column keys) {
        Column[] columns = Arrays.copyOf(rows.columns(), rows.width() + 1);
        columns[rows.width()] = keys;
        return new Batch(columns, rows.weights(), rows.size());
    }

    public void add(Batch rows) {
        pending.add(rows);
    }

    public boolean isEmpty() {
        return pending.isEmpty();
    }

    /** Hands over what the rule makes of the snapshot. */
    public void endSnapshot(Consumer<Batch> out) {
        pending.drain(rows -> take(rows, out));
        take(null, out);
        if (!made.isEmpty()) {
            out.accept(made.build());
        }
    }

    /** Takes the next rows in the order of keys, or null after the last. */
    private void take(@Nullable Batch rows, Consumer<Batch> out) {
        try {
            for (int row = 0; rows != null && row < rows.size(); row++) {
                String next = (String)
                        Objects.requireNonNull(rows.column(rows.width() - 1).get(row));
                if (change == null || !next.equals(key)) {
                    endKey(out);
                    key = next;
                    change = rule.change(next);
                }
                change.add(rows, row);
            }
            if (rows == null) {
                endKey(out);
            }
        } catch (Exception e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
    }

    private void endKey(Consumer<Batch> out) throws Exception {
        if (change != null) {
            change.end(made);
            change = null;
            if (made.isFull()) {
                out.accept(made.build());
            }
        }
    }

    @Override
    public void close() {
        pending.close();
    }
}
