package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Columns with gaps, in which each {@link Run} has a little room to grow. One that outgrows it moves, and leaves its place to
 * the next that needs as much.
 */
final class Arena {
    /** The rows that a run of each size class has room for. */
    private static final int[] ROOM = {1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128};

    /** A change moves half a run, so this bounds its cost. */
    static final int LONGEST_RUN = ROOM[ROOM.length - 1];

    final Column[] columns;

    /** Left out while all are 1. */
    long @Nullable [] weights;

    /** By size class, the places that runs have left. */
    private final @Nullable IntArrayList[] vacant = new IntArrayList[ROOM.length];

    private int capacity;
    private int used;

    /** Its first rows are the given ones, until runs are {@linkplain #move moved} to the places that were allocated. */
    Arena(Column[] columns, long @Nullable [] weights) {
        this.columns = columns.clone();
        this.weights = weights;
    }

    /** The rows up to the end of the last run, with all gaps. */
    int used() {
        return used;
    }

    long retainedBytes() {
        return 128 + 64L * columns.length + 8L * capacity * (columns.length + (weights == null ? 0 : 1));
    }

    long weight(int row) {
        return weights == null ? 1 : weights[row];
    }

    void setWeight(int row, long weight) {
        if (weights == null && weight != 1) {
            weights = new long[capacity];
            Arrays.fill(weights, 1);
        }
        if (weights != null) {
            weights[row] = weight;
        }
    }

    /** A run with room for one more row. Most keys that have a single row never get a second, so theirs has none. */
    long allocate(int length) {
        int sizeClass = 0;
        while (length > 1 && ROOM[sizeClass] <= length) {
            sizeClass++;
        }
        return allocate(length, sizeClass);
    }

    /** Gives the columns arrays of their own, which reach to the end of the last run. */
    void resize(int spareRows) {
        capacity = used + spareRows;
        Arrays.setAll(columns, c -> columns[c].editableCopy(capacity));
        weights = weights == null ? null : Arrays.copyOf(weights, capacity);
    }

    Arena copy() {
        Arena copy = new Arena(columns, weights);
        Arrays.setAll(copy.vacant, sizeClass -> vacant[sizeClass] == null ? null : vacant[sizeClass].clone());
        copy.used = used;
        copy.resize(capacity - used);
        return copy;
    }

    /**
     * Puts a row into a run that is not the longest, or into {@link Run#NONE}, and returns the longer run.
     *
     * @param before how many of the run's rows stay before it
     */
    long insert(long run, int before, Column[] source, int row, long weight) {
        if (used == 0) {
            // So that the columns are of this row's kinds, and not a mix of those with others.
            Arrays.setAll(columns, c -> source[c].copyRange(row, row + 1));
        }
        int length = Run.length(run);
        boolean moves = run == Run.NONE || length == ROOM[Run.sizeClass(run)];
        long longer = moves ? place(length + 1, run == Run.NONE ? 0 : Run.sizeClass(run) + 1) : Run.grown(run, 1);
        int target = Run.start(longer) + before;
        move(Run.start(run) + before, target + 1, length - before);
        if (moves && length > 0) {
            move(Run.start(run), Run.start(longer), before);
            vacate(run);
        }
        for (int c = 0; c < columns.length; c++) {
            columns[c].set(target, source[c], row);
        }
        setWeight(target, weight);
        return longer;
    }

    /** Returns the shorter run. */
    long remove(long run, int row) {
        if (Run.length(run) == 1) {
            vacate(run);
            return Run.NONE;
        }
        move(row + 1, row, Run.end(run) - row - 1);
        forget(Run.end(run) - 1, Run.end(run));
        return Run.grown(run, -1);
    }

    /** Copies the last rows of a run to a new one with as much room. */
    long copyOfEnd(long run, int rows) {
        long end = place(rows, Run.sizeClass(run));
        move(Run.end(run) - rows, Run.start(end), rows);
        forget(Run.end(run) - rows, Run.end(run));
        return end;
    }

    void move(int from, int to, int count) {
        if (count > 0) {
            for (Column column : columns) {
                column.move(from, to, count);
            }
            if (weights != null) {
                System.arraycopy(weights, from, weights, to, count);
            }
        }
    }

    private long place(int length, int sizeClass) {
        long run = allocate(length, sizeClass);
        if (used > capacity) {
            resize(used / 4 + 4);
        }
        return run;
    }

    private long allocate(int length, int sizeClass) {
        IntArrayList places = vacant[sizeClass];
        if (places != null && !places.isEmpty()) {
            return Run.of(places.removeLast(), length, sizeClass);
        }
        used += ROOM[sizeClass];
        return Run.of(used - ROOM[sizeClass], length, sizeClass);
    }

    private void vacate(long run) {
        forget(Run.start(run), Run.end(run));
        IntArrayList places = vacant[Run.sizeClass(run)];
        if (places == null) {
            places = new IntArrayList();
            vacant[Run.sizeClass(run)] = places;
        }
        places.add(Run.start(run));
    }

    private void forget(int from, int to) {
        for (Column column : columns) {
            column.dropObjects(from, to);
        }
    }
}
