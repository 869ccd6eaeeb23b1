package org.flinkcypher.state.csr;

import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;

/**
 * Changes of weight that are not yet merged into a segment: a new row has a positive one, a deleted row a negative one.
 * They are written without a look at the segment, which need not be in memory, and are netted with it on reading.
 *
 * <p>Each key has a sorted run of entries of its own, so that a write moves no other key's. A run has room up to the
 * next power of two, and moves to the end when that is used up.
 */
final class Overlay {
    /** The run of a key that has no entries. */
    static final long NO_RUN = 0;

    private static final int INITIAL_CAPACITY = 4;
    private static final long[] NOTHING_SAVED = {};
    private static final Column[] NO_COLUMNS = {};

    /** Rows in order of arrival. */
    final Column[] columns;

    private long[] weights = new long[INITIAL_CAPACITY];
    private long[] savedWeights = NOTHING_SAVED;
    private int size;

    /** Open addressing over pairs of a position and its run. */
    private long[] directory = new long[2 * INITIAL_CAPACITY];

    private int keys;

    /** Pairs of the bits of a row's first column and the row. */
    private long[] entries = new long[2 * INITIAL_CAPACITY];

    private int entriesUsed;
    private long objectBytes;

    Overlay(int width) {
        columns = new Column[width];
        Arrays.setAll(columns, c -> new Column(INITIAL_CAPACITY));
    }

    int size() {
        return size;
    }

    long retainedBytes() {
        long longs = (2L + columns.length) * weights.length + directory.length + entries.length;
        return 128 + 64L * columns.length + 8 * longs + objectBytes;
    }

    /** The positions that have entries, in ascending order. */
    long[] positions() {
        long[] positions = new long[keys];
        for (int slot = 0, count = 0; count < keys; slot += 2) {
            positions[count] = directory[slot];
            count += directory[slot + 1] == NO_RUN ? 0 : 1;
        }
        RowSorter.sort(positions, NO_COLUMNS);
        return positions;
    }

    /** A key's entries, for {@link #start} and {@link #end}. */
    long run(long position) {
        return directory[slotOf(position) + 1];
    }

    static int start(long run) {
        return (int) (run >>> 32);
    }

    static int end(long run) {
        return (int) run;
    }

    /** The part of a run whose first column has bits in this range. */
    long narrow(long run, long least, long greatest) {
        int first = firstWith(start(run), end(run), least);
        if (first == end(run) || firstBits(first) > greatest) {
            return NO_RUN;
        }
        return runOf(first, greatest == Long.MAX_VALUE ? end(run) : firstWith(first + 1, end(run), greatest + 1));
    }

    long firstBits(int entry) {
        return entries[2 * entry];
    }

    int row(int entry) {
        return (int) entries[2 * entry + 1];
    }

    long weight(int row) {
        return weights[row];
    }

    /** Reads the memory that finding a key's run will. */
    long touch(long position) {
        return directory[home(position)];
    }

    /** Reads the memory that appending a row will. */
    long touchEnds() {
        long sum = weights[size - 1] + firstBits(entriesUsed - 1);
        for (Column column : columns) {
            sum += column.bits(size - 1);
        }
        return sum;
    }

    /** Among a key's entries from one that does not sort before the given row, the identical row, or -1. */
    int twin(int from, int to, Column[] source, int row) {
        long bits = RowOrder.firstBits(source, row);
        for (int entry = from; entry < to && compare(entry, bits, source, row) == 0; entry++) {
            if (RowOrder.same(columns, row(entry), source, row)) {
                return row(entry);
            }
        }
        return -1;
    }

    void add(long position, Column[] source, int row, long weight) {
        int slot = slotOf(position);
        long run = directory[slot + 1];
        long bits = RowOrder.firstBits(source, row);
        int low = start(run);
        for (int high = end(run); low < high; ) {
            int middle = (low + high) >>> 1;
            if (compare(middle, bits, source, row) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        int twin = twin(low, end(run), source, row);
        if (twin >= 0) {
            weights[twin] = Math.addExact(weights[twin], weight);
            return;
        }
        directory[slot] = position;
        directory[slot + 1] = insertEntry(run, low - start(run), bits);
        appendRow(source, row, weight);
        if (run == NO_RUN && ++keys > directory.length / 4) {
            growDirectory();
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
        for (long position : positions()) {
            long run = run(position);
            for (int entry = start(run); entry < end(run); entry++) {
                int row = row(entry);
                changedPositions[count] = position;
                changes[count] = weights[row] - (row < before.length ? before[row] : 0);
                changedRows[count] = row;
                count += changes[count] == 0 ? 0 : 1;
            }
        }
        return new SortedRows(changedPositions, SortedRows.gather(columns, changedRows, count), changes, count);
    }

    private int compare(int entry, long bits, Column[] source, int row) {
        int order = Long.compare(firstBits(entry), bits);
        return order != 0 ? order : RowOrder.compare(columns, row(entry), source, row);
    }

    private int firstWith(int from, int to, long bits) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (firstBits(middle) < bits) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Puts an entry for the next row at a place in a run, and gives the longer run. */
    private long insertEntry(long run, int place, long bits) {
        int old = start(run);
        int length = end(run) - old;
        int start = old;
        if (Integer.bitCount(length) <= 1) {
            start = entriesUsed;
            entriesUsed += Math.max(1, 2 * length);
            if (2 * entriesUsed > entries.length) {
                entries = Arrays.copyOf(entries, 3 * entriesUsed);
            }
            System.arraycopy(entries, 2 * old, entries, 2 * start, 2 * place);
        }
        System.arraycopy(entries, 2 * (old + place), entries, 2 * (start + place + 1), 2 * (length - place));
        entries[2 * (start + place)] = bits;
        entries[2 * (start + place) + 1] = size;
        return runOf(start, start + length + 1);
    }

    private void appendRow(Column[] source, int row, long weight) {
        if (size == weights.length) {
            weights = Arrays.copyOf(weights, size * 2);
        }
        weights[size++] = weight;
        for (int c = 0; c < columns.length; c++) {
            columns[c].addFrom(source[c], row);
            if (!source[c].isPlain()) {
                objectBytes += Footprint.of(source[c].object(row));
            }
        }
    }

    private void growDirectory() {
        long[] old = directory;
        directory = new long[old.length * 2];
        for (int slot = 0; slot < old.length; slot += 2) {
            if (old[slot + 1] != NO_RUN) {
                int target = slotOf(old[slot]);
                directory[target] = old[slot];
                directory[target + 1] = old[slot + 1];
            }
        }
    }

    private int slotOf(long position) {
        int slot = home(position);
        while (directory[slot + 1] != NO_RUN && directory[slot] != position) {
            slot = (slot + 2) & (directory.length - 1);
        }
        return slot;
    }

    /** The low bits, since the positions of one page share the high ones. */
    private int home(long position) {
        return (int) position << 1 & (directory.length - 1);
    }

    private static long runOf(int start, int end) {
        return (long) start << 32 | end;
    }
}
