package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.InterleavedRows;
import org.jspecify.annotations.Nullable;

/**
 * Rows with gaps, in which each {@link Run} has a little room to grow. One that outgrows it moves, and leaves its place to
 * the next that needs as much.
 */
final class Arena {
    /** The rows that a run of each size class has room for. */
    private static final int[] ROOM = {1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128};

    /** A change moves half a run, so this bounds its cost. */
    static final int LONGEST_RUN = ROOM[ROOM.length - 1];

    InterleavedRows rows;

    /** By size class, the places that runs have left. */
    private final @Nullable IntArrayList[] vacant = new IntArrayList[ROOM.length];

    private int used = InterleavedRows.STAGED + 1;

    Arena(InterleavedRows rows) {
        this.rows = rows;
    }

    /** The rows up to the end of the last run, with all gaps. */
    int used() {
        return used;
    }

    void stage(Column[] source, int row) {
        if (used == InterleavedRows.STAGED + 1) {
            // So that the columns are of this row's kinds, and not a mix of those with others.
            rows = new InterleavedRows(new Batch(SortedRows.gather(source, new int[] {row}, 1), new long[] {1}, 1));
        }
        rows.stage(source, row);
    }

    /** A run with room for one more row. Most keys that have a single row never get a second, so theirs has none. */
    long allocate(int length) {
        int sizeClass = 0;
        while (length > 1 && ROOM[sizeClass] <= length) {
            sizeClass++;
        }
        return allocate(length, sizeClass);
    }

    /** Makes room for the runs that have been allocated, and for some more rows. */
    void resize(int spareRows) {
        rows.resize(used + spareRows);
    }

    Arena copy() {
        Arena copy = new Arena(rows.copy());
        Arrays.setAll(copy.vacant, sizeClass -> vacant[sizeClass] == null ? null : vacant[sizeClass].clone());
        copy.used = used;
        return copy;
    }

    /**
     * Puts the staged row into a run that is not the longest, or into {@link Run#NONE}, and returns the longer run.
     *
     * @param before how many of the run's rows stay before it
     */
    long insert(long run, int before, long weight) {
        int length = Run.length(run);
        boolean moves = run == Run.NONE || length == ROOM[Run.sizeClass(run)];
        long longer = moves ? place(length + 1, run == Run.NONE ? 0 : Run.sizeClass(run) + 1) : Run.grown(run, 1);
        int target = Run.start(longer) + before;
        move(Run.start(run) + before, target + 1, length - before);
        if (moves && length > 0) {
            move(Run.start(run), Run.start(longer), before);
            vacate(run);
        }
        move(InterleavedRows.STAGED, target, 1);
        rows.setWeight(target, weight);
        return longer;
    }

    /** Returns the shorter run. */
    long remove(long run, int row) {
        if (Run.length(run) == 1) {
            vacate(run);
            return Run.NONE;
        }
        move(row + 1, row, Run.end(run) - row - 1);
        rows.dropObjects(Run.end(run) - 1, Run.end(run));
        return Run.grown(run, -1);
    }

    /** Copies the last rows of a run to a new one with as much room. */
    long copyOfEnd(long run, int count) {
        long end = place(count, Run.sizeClass(run));
        move(Run.end(run) - count, Run.start(end), count);
        rows.dropObjects(Run.end(run) - count, Run.end(run));
        return end;
    }

    private void move(int from, int to, int count) {
        if (count > 0) {
            rows.move(from, to, count);
        }
    }

    private long place(int length, int sizeClass) {
        long run = allocate(length, sizeClass);
        if (used > rows.capacity()) {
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
        rows.dropObjects(Run.start(run), Run.end(run));
        IntArrayList places = vacant[Run.sizeClass(run)];
        if (places == null) {
            places = new IntArrayList();
            vacant[Run.sizeClass(run)] = places;
        }
        places.add(Run.start(run));
    }
}
