package org.flinkcypher.state.csr;

import org.flinkcypher.state.column.Column;

/**
 * Gathers places in memory, and then reads them all in one short loop. The processor overlaps only as many cache misses as it
 * finds in its next hundred or so instructions.
 */
final class ReadAhead {
    private static final int MOST_PLACES = 4 * Probes.GROUP;

    private final Column[] columns = new Column[MOST_PLACES];
    private final int[] rows = new int[MOST_PLACES];
    private int cells;

    private final long[][] arrays = new long[MOST_PLACES][];
    private final int[] indexes = new int[MOST_PLACES];
    private int elements;

    /** The sum of all that was read, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    void add(Column column, int row) {
        columns[cells] = column;
        rows[cells] = row;
        if (++cells == MOST_PLACES) {
            read();
        }
    }

    void add(long[] array, int index) {
        arrays[elements] = array;
        indexes[elements] = index;
        if (++elements == MOST_PLACES) {
            read();
        }
    }

    void read() {
        long sum = 0;
        for (int i = 0; i < elements; i++) {
            sum += arrays[i][indexes[i]];
        }
        for (int i = 0; i < cells; i++) {
            sum += columns[i].bits(rows[i]);
        }
        touched += sum;
        elements = 0;
        cells = 0;
    }
}
