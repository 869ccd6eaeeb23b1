package org.flinkcypher.state.column;

/**
 * Gathers places in memory, and then reads them all in one short loop. The processor overlaps only as many cache misses as it
 * finds in its next hundred or so instructions.
 */
public final class ReadAhead {
    static final int CELLS_PER_LINE = 16;
    private static final int LINES_IN_A_RANGE = 4;
    private static final int MOST_PLACES = 128;

    private final Column[] columns = new Column[MOST_PLACES];
    private final int[] rows = new int[MOST_PLACES];
    private int values;
    private final long[][] arrays = new long[MOST_PLACES][];
    private final int[] indexes = new int[MOST_PLACES];
    private int elements;
    private final int[][] cellArrays = new int[MOST_PLACES][];
    private final int[] firstCells = new int[MOST_PLACES];
    private final int[] lastCells = new int[MOST_PLACES];
    private int cells;
    private final int[][] intArrays = new int[MOST_PLACES][];
    private final int[] intIndexes = new int[MOST_PLACES];
    private int ints;

    /** The sum of all that was read, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    public void add(Column column, int row) {
        columns[values] = column;
        rows[values] = row;
        if (++values == MOST_PLACES) {
            read();
        }
    }

    public void add(long[] array, int index) {
        arrays[elements] = array;
        indexes[elements] = index;
        if (++elements == MOST_PLACES) {
            read();
        }
    }

    public void add(int[] array, int index) {
        intArrays[ints] = array;
        intIndexes[ints] = index;
        if (++ints == MOST_PLACES) {
            read();
        }
    }

    /** A range of an array. */
    void add(int[] array, int from, int to) {
        for (int first = from; first < to; first += LINES_IN_A_RANGE * CELLS_PER_LINE) {
            cellArrays[cells] = array;
            firstCells[cells] = first;
            lastCells[cells] = Math.min(to, first + LINES_IN_A_RANGE * CELLS_PER_LINE) - 1;
            if (++cells == MOST_PLACES) {
                read();
            }
        }
    }

    public void read() {
        long sum = 0;
        for (int i = 0; i < elements; i++) {
            sum += arrays[i][indexes[i]];
        }
        for (int i = 0; i < cells; i++) {
            int[] array = cellArrays[i];
            int first = firstCells[i];
            int last = lastCells[i];
            sum += array[first]
                    ^ array[Math.min(last, first + CELLS_PER_LINE)]
                    ^ array[Math.min(last, first + 2 * CELLS_PER_LINE)]
                    ^ array[Math.min(last, first + 3 * CELLS_PER_LINE)]
                    ^ array[last];
        }
        for (int i = 0; i < values; i++) {
            sum += columns[i].bits(rows[i]);
        }
        for (int i = 0; i < ints; i++) {
            sum += intArrays[i][intIndexes[i]];
        }
        touched += sum;
        ints = 0;
        elements = 0;
        cells = 0;
        values = 0;
    }
}
