package org.flinkcypher.store;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** Filters, slices and sorts batches of changes. Each returns its argument where there is nothing to do. */
final class Batches {
    private Batches() {}

    static Batch whereTime(Batch rows, LongPredicate test) {
        long[] times = rows.column(ChangeBatch.TIME).bits();
        return rows.where(row -> test.test(times[row]));
    }

    static Batch with(Batch rows, int index, Column column) {
        Column[] columns = rows.columns().clone();
        columns[index] = column;
        return new Batch(columns, rows.weights(), rows.size());
    }

    /** The selection of all columns in which two have swapped places. Selecting it again undoes it. */
    static int[] swapping(int width, int one, int other) {
        int[] columns = IntStream.range(0, width).toArray();
        columns[one] = other;
        columns[other] = one;
        return columns;
    }

    /** Replaces columns of maps by one entry of each. */
    static Batch picking(Batch rows, Map<Integer, String> picks) {
        if (picks.isEmpty()) {
            return rows;
        }
        Column[] columns = rows.columns().clone();
        picks.forEach((c, name) -> {
            columns[c] = new Column(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                columns[c].add(rows.column(c).get(row) instanceof Map<?, ?> map ? map.get(name) : null);
            }
        });
        return new Batch(columns, rows.weights(), rows.size());
    }

    static Batch inTimeOrder(Batch rows) {
        long[] times = rows.column(ChangeBatch.TIME).bits();
        int size = rows.size();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        boolean ascending = true;
        for (int row = 0; row < size; row++) {
            ascending &= times[row] >= greatest;
            least = Math.min(least, times[row]);
            greatest = Math.max(greatest, times[row]);
        }
        if (ascending) {
            return rows;
        }
        int rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
        if (Long.numberOfLeadingZeros(greatest - least) <= rowBits) {
            return sorted(rows, (left, right) -> Long.compare(times[left], times[right]));
        }
        // Plain longs that hold a row's time above its number sort several times faster.
        long[] packed = new long[size];
        for (int row = 0; row < size; row++) {
            packed[row] = (times[row] - least) << rowBits | row;
        }
        Arrays.sort(packed);
        int[] order = new int[size];
        Arrays.setAll(order, place -> (int) (packed[place] & ((1L << rowBits) - 1)));
        return rows.gather(order, size);
    }

    static Batch inVersionOrder(Batch rows) {
        long[] times = rows.column(ChangeBatch.TIME).bits();
        long[] origins = rows.column(ChangeBatch.ORIGIN).bits();
        long[] offsets = rows.column(ChangeBatch.OFFSET).bits();
        return sorted(
                rows,
                (left, right) -> Version.compareByTime(
                        times[left], origins[left], offsets[left], times[right], origins[right], offsets[right]));
    }

    private static Batch sorted(Batch rows, IntBinaryOperator order) {
        for (int row = 1; row < rows.size(); row++) {
            if (order.applyAsInt(row - 1, row) > 0) {
                return rows.gather(IndirectSort.mergesort(0, rows.size(), order), rows.size());
            }
        }
        return rows;
    }

    /** About how many bytes of heap a batch takes. */
    static long footprint(Batch rows) {
        long bytes = (rows.width() + 1L) * (rows.size() * (long) Long.BYTES + 64);
        for (Column column : rows.columns()) {
            for (int row = 0; !column.isPlain() && row < rows.size(); row++) {
                Object value = column.object(row);
                bytes += value instanceof String text ? 48 + text.length() : value == null ? 5 : 256;
            }
        }
        return bytes;
    }
}
