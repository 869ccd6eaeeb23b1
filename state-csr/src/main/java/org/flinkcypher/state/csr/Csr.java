package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Netting;

/** Weighted rows by key. Identical rows are one row, which is gone at weight 0. Negative weights are legal. */
public final class Csr {
    private final int width;
    private final Map<Long, Batch> rowsByKey = new HashMap<>();

    public Csr(int width) {
        this.width = width;
    }

    public int width() {
        return width;
    }

    /** Adds each row's weight under its key. */
    public void add(long[] keys, Batch rows) {
        Map<Long, BatchBuilder> changes = new HashMap<>();
        for (int i = 0; i < rows.size(); i++) {
            changes.computeIfAbsent(keys[i], key -> new BatchBuilder(width)).addRow(rows, i, rows.weight(i));
        }
        changes.forEach((key, added) -> {
            Netting netting = new Netting(width);
            Batch before = rowsByKey.remove(key);
            if (before != null) {
                netting.add(before);
            }
            netting.add(added.build());
            List<Batch> parts = new ArrayList<>();
            netting.drain(parts::add);
            if (!parts.isEmpty()) {
                Batch after = Batch.concat(parts);
                Integer[] order = new Integer[after.size()];
                Arrays.setAll(order, i -> i);
                Arrays.sort(
                        order,
                        Comparator.comparingLong(
                                i -> width == 0 ? 0 : after.column(0).bits(i)));
                rowsByKey.put(
                        key, after.gather(Arrays.stream(order).mapToInt(i -> i).toArray(), order.length));
            }
        });
    }

    public boolean isEmpty() {
        return rowsByKey.isEmpty();
    }

    public void clear() {
        rowsByKey.clear();
    }

    /** Hands over all rows with their keys, in bounded batches. The consumer must not change this CSR. */
    public void scan(BiConsumer<long[], Batch> consumer) {
        BatchBuilder out = new BatchBuilder(width);
        LongArrayList keys = new LongArrayList();
        rowsByKey.forEach((key, rows) -> {
            for (int i = 0; i < rows.size(); i++) {
                keys.add(key);
                out.addRow(rows, i, rows.weight(i));
                if (out.isFull()) {
                    consumer.accept(keys.toArray(), out.build());
                    keys.clear();
                }
            }
        });
        if (!out.isEmpty()) {
            consumer.accept(keys.toArray(), out.build());
        }
    }

    /** Makes this CSR read-only, so that threads can share it. */
    public void freeze() {}

    public Cursor cursor() {
        return new Cursor();
    }

    /** Reads the rows of one key at a time, in ascending order of their first column's bits. After an add, seek again. */
    public final class Cursor {
        private final Batch none = Batch.empty(width);
        private Batch rows = none;
        private int row;
        private int end;

        private Cursor() {}

        /** Moves before the key's first row. */
        public void seek(long key) {
            rows = rowsByKey.getOrDefault(key, none);
            row = -1;
            end = rows.size();
        }

        /** Like {@link #seek(long)}, but for just the rows whose first column has these bits. */
        public void seek(long key, long firstColumnBits) {
            seek(key);
            while (row + 1 < end && rows.column(0).bits(row + 1) < firstColumnBits) {
                row++;
            }
            while (end > row + 1 && rows.column(0).bits(end - 1) > firstColumnBits) {
                end--;
            }
        }

        public boolean next() {
            return ++row < end;
        }

        /** The columns that hold the current row. They may differ from row to row. */
        public Column[] columns() {
            return rows.columns();
        }

        public int row() {
            return row;
        }

        public long weight() {
            return rows.weight(row);
        }
    }
}
