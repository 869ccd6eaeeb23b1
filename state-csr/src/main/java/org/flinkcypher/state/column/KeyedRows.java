package org.flinkcypher.state.column;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;

/** Rows with the routing key of each. The array of keys may be longer than the batch. */
public record KeyedRows(long[] keys, Batch rows) {
    public KeyedRows where(LongPredicate test) {
        Batch kept = withKeyColumn().where(row -> test.test(keys[row]));
        return kept.size() == rows.size() ? this : ofKeyColumn(kept);
    }

    /** The rows with their key as a first column. */
    public Batch withKeyColumn() {
        Column[] columns = new Column[rows.width() + 1];
        columns[0] = Column.ofLongs(keys, rows.size());
        System.arraycopy(rows.columns(), 0, columns, 1, rows.width());
        return new Batch(columns, rows.weights(), rows.size());
    }

    /** The inverse of {@link #withKeyColumn}. */
    public static KeyedRows ofKeyColumn(Batch rows) {
        Column[] rest = Arrays.copyOfRange(rows.columns(), 1, rows.width());
        return new KeyedRows(rows.column(0).bits(), new Batch(rest, rows.weights(), rows.size()));
    }

    public void sendTo(BiConsumer<long[], Batch> consumer) {
        if (!rows.isEmpty()) {
            consumer.accept(keys, rows);
        }
    }
}
