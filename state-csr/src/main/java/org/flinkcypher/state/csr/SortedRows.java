package org.flinkcypher.state.csr;

import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** Distinct rows with weights other than zero, sorted by position and then in {@link RowOrder}: the form for merging. */
record SortedRows(long[] positions, Column[] columns, long[] weights, int size) {
    /** Sorts and nets rows. It takes over the array of positions. */
    static SortedRows of(long[] positions, Batch rows) {
        int[] order = RowSorter.sort(positions, rows.columns());
        Batch sorted = rows.gather(order, order.length);
        Column[] columns = sorted.columns();
        long[] weights = sorted.weights();
        int count = 0;
        for (int i = 0; i < order.length; i++) {
            int twin = count - 1;
            boolean found = false;
            while (!found
                    && twin >= 0
                    && positions[twin] == positions[i]
                    && RowOrder.compare(columns, order[twin], columns, i) == 0) {
                found = RowOrder.same(columns, order[twin--], columns, i);
            }
            if (found) {
                weights[twin + 1] = Math.addExact(weights[twin + 1], weights[i]);
            } else {
                positions[count] = positions[i];
                weights[count] = weights[i];
                order[count++] = i;
            }
        }
        count = dropZeros(positions, weights, order, count);
        return new SortedRows(
                positions, count == order.length ? columns : gather(columns, order, count), weights, count);
    }

    static Column[] gather(Column[] columns, int[] rows, int count) {
        Column[] gathered = new Column[columns.length];
        for (int c = 0; c < columns.length; c++) {
            gathered[c] = columns[c].gather(rows, count);
        }
        return gathered;
    }

    SortedRows plus(SortedRows other) {
        return size == 0 ? other : other.size == 0 ? this : plus(other, 0, other.size);
    }

    /** The sum of these rows and a range of others. */
    SortedRows plus(SortedRows other, int from, int to) {
        int capacity = size + to - from;
        long[] mergedPositions = new long[capacity];
        long[] mergedWeights = new long[capacity];
        int[] sources = new int[capacity];
        int count = 0;
        int i = 0;
        boolean anyNetted = false;
        for (int j = from; j <= to; j++) {
            int stop = j == to ? size : rowsUpTo(i, other, j);
            for (; i < stop; i++) {
                mergedPositions[count] = positions[i];
                mergedWeights[count] = weights[i];
                sources[count++] = i;
            }
            if (j == to) {
                break;
            }
            int twin = twinBefore(i, other, j);
            if (twin < 0) {
                mergedPositions[count] = other.positions[j];
                mergedWeights[count] = other.weights[j];
                sources[count++] = ~j;
            } else {
                int merged = count - 1;
                while (sources[merged] != twin) {
                    merged--;
                }
                mergedWeights[merged] = Math.addExact(weights[twin], other.weights[j]);
                anyNetted = true;
            }
        }
        if (anyNetted) {
            count = dropZeros(mergedPositions, mergedWeights, sources, count);
        }
        Column[] merged = new Column[columns.length];
        for (int c = 0; c < merged.length; c++) {
            merged[c] = Column.interleave(columns[c], other.columns[c], sources, count);
        }
        return new SortedRows(mergedPositions, merged, mergedWeights, count);
    }

    long sumOfWeights(int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += weights[i];
        }
        return sum;
    }

    /** The first row, from the given one on, that sorts after the other's row. */
    private int rowsUpTo(int from, SortedRows other, int j) {
        long position = other.positions[j];
        int i = from;
        while (i < size && positions[i] < position) {
            i++;
        }
        if (columns.length > 0) {
            long[] first = columns[0].bits();
            long bits = other.columns[0].bits(j);
            while (i < size && positions[i] == position && first[i] < bits) {
                i++;
            }
        }
        while (i < size && positions[i] == position && RowOrder.compare(columns, i, other.columns, j) <= 0) {
            i++;
        }
        return i;
    }

    /** The row identical to the other's among those that tie with it just before {@code end}, or -1. */
    private int twinBefore(int end, SortedRows other, int j) {
        for (int i = end - 1;
                i >= 0 && positions[i] == other.positions[j] && RowOrder.compare(columns, i, other.columns, j) == 0;
                i--) {
            if (RowOrder.same(columns, i, other.columns, j)) {
                return i;
            }
        }
        return -1;
    }

    private static int dropZeros(long[] positions, long[] weights, int[] rows, int size) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            long weight = weights[i];
            positions[count] = positions[i];
            weights[count] = weight;
            rows[count] = rows[i];
            count += weight != 0 ? 1 : 0;
        }
        return count;
    }
}
