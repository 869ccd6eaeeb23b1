package org.flinkcypher.state.csr;

import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;

/**
 * Changes of weight that are not yet merged into a segment: a new row has a positive one, a deleted row a negative one.
 * They are written without a look at the segment, which need not be in memory, and are netted with it on reading.
 */
final class Overlay {
    private static final int INITIAL_CAPACITY = 4;
    private static final int GUESS_ERROR = 8;
    private static final long[] NOTHING_SAVED = {};

    /** Rows in order of arrival. */
    final Column[] columns;

    private long[] weights = new long[INITIAL_CAPACITY];
    private long[] savedWeights = NOTHING_SAVED;

    /** Entries in sorted order: the position and the row of each. */
    private long[] positions = new long[INITIAL_CAPACITY];

    private int[] rows = new int[INITIAL_CAPACITY];
    private int size;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private long objectBytes;

    Overlay(int width) {
        columns = new Column[width];
        Arrays.setAll(columns, c -> new Column(INITIAL_CAPACITY));
    }

    int size() {
        return size;
    }

    long retainedBytes() {
        return 128 + 64L * columns.length + (28 + 8L * columns.length) * rows.length + objectBytes;
    }

    long position(int entry) {
        return positions[entry];
    }

    int row(int entry) {
        return rows[entry];
    }

    long weight(int row) {
        return weights[row];
    }

    int firstEntry(long position) {
        int entry = entryNear(position);
        int low = Math.max(0, entry - GUESS_ERROR);
        int high = Math.min(size, entry + GUESS_ERROR);
        if (low > 0 && positions[low] >= position) {
            return RowOrder.lowerBound(positions, 0, low, position);
        }
        if (high < size && positions[high - 1] < position) {
            return RowOrder.lowerBound(positions, high, size, position);
        }
        return RowOrder.lowerBound(positions, low, high, position);
    }

    /** A guess by interpolation, made without reading the entries. */
    int entryNear(long position) {
        float share = (float) ((position >> 1) - (min >> 1)) / (float) ((max >> 1) - (min >> 1));
        return Math.max(0, Math.min(size - 1, (int) (share * size)));
    }

    /** Reads the memory that a search from this guess will. */
    long touch(int entry) {
        return positions[Math.max(0, entry - GUESS_ERROR)]
                + positions[entry]
                + positions[Math.min(size - 1, entry + GUESS_ERROR - 1)]
                + rows[entry];
    }

    /** Reads the memory that appending a row will. */
    long touchEnds() {
        long sum = weights[size - 1];
        for (Column column : columns) {
            sum += column.bits(size - 1);
        }
        return sum;
    }

    int endOfEntries(int first, long position) {
        return RowOrder.endOfRun(positions, first, size, position);
    }

    /** The first entry of a range of one key whose first column is not below, or else is above, the given bits. */
    int searchFirstColumn(int from, int to, long bits, boolean above) {
        long[] first = columns[0].bits();
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            long found = first[rows[middle]];
            if (found < bits || (above && found == bits)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Among a key's entries from one that does not sort before the given row, the identical row, or -1. */
    int twin(int from, int to, Column[] source, int row) {
        for (int entry = from; entry < to && RowOrder.compare(columns, rows[entry], source, row) == 0; entry++) {
            if (RowOrder.same(columns, rows[entry], source, row)) {
                return rows[entry];
            }
        }
        return -1;
    }

    void add(long position, Column[] source, int row, long weight) {
        int low = firstEntry(position);
        int end = endOfEntries(low, position);
        for (int high = end; low < high; ) {
            int middle = (low + high) >>> 1;
            if (RowOrder.compare(columns, rows[middle], source, row) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        int twin = twin(low, end, source, row);
        if (twin >= 0) {
            weights[twin] = Math.addExact(weights[twin], weight);
        } else {
            insert(low, position, source, row, weight);
        }
    }

    SortedRows toRows() {
        return changesSince(NOTHING_SAVED);
    }

    /** What has changed since the last call. */
    SortedRows takeUnsaved() {
        SortedRows unsaved = changesSince(savedWeights);
        savedWeights = Arrays.copyOf(weights, size);
        return unsaved;
    }

    private SortedRows changesSince(long[] before) {
        long[] changedPositions = new long[size];
        long[] changes = new long[size];
        int[] changedRows = new int[size];
        int count = 0;
        for (int entry = 0; entry < size; entry++) {
            int row = rows[entry];
            long change = weights[row] - (row < before.length ? before[row] : 0);
            if (change != 0) {
                changedPositions[count] = positions[entry];
                changes[count] = change;
                changedRows[count++] = row;
            }
        }
        return new SortedRows(changedPositions, SortedRows.gather(columns, changedRows, count), changes, count);
    }

    private void insert(int entry, long position, Column[] source, int row, long weight) {
        if (size == rows.length) {
            positions = Arrays.copyOf(positions, size * 2);
            rows = Arrays.copyOf(rows, size * 2);
            weights = Arrays.copyOf(weights, size * 2);
        }
        System.arraycopy(positions, entry, positions, entry + 1, size - entry);
        System.arraycopy(rows, entry, rows, entry + 1, size - entry);
        min = Math.min(min, position);
        max = Math.max(max, position);
        positions[entry] = position;
        rows[entry] = size;
        weights[size++] = weight;
        for (int c = 0; c < columns.length; c++) {
            columns[c].addFrom(source[c], row);
            if (!source[c].isPlain()) {
                objectBytes += Footprint.of(source[c].object(row));
            }
        }
    }
}
