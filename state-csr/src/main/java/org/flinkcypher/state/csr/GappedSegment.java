package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;

/**
 * The rows of a page that is being changed. A hash table leads from each key to its sorted rows in an {@link Arena}, where
 * a change is made in place. So it makes no garbage, and a reader has nothing to merge.
 */
final class GappedSegment {
    /** A hub's blocks start with room for some changes. */
    private static final int ROWS_IN_A_NEW_BLOCK = Arena.LONGEST_RUN * 3 / 4;

    private static final int TOLERATED_GAPS = 16;

    final Arena arena;

    private final Directory directory;
    private final LongObjectHashMap<Blocks> hubs = new LongObjectHashMap<>(0);
    private int size;
    private long objectBytes;

    /** From positions to runs. */
    private static final class Directory extends LongLongHashMap {
        Directory(int keys) {
            super(keys);
        }

        void touch(long position, ReadAhead ahead) {
            // The table keeps 0 apart.
            int slot = position == 0 ? 0 : hashKey(position) & mask;
            ahead.add(keys, slot);
            ahead.add(values, slot);
        }
    }

    GappedSegment(Segment rows) {
        arena = new Arena(rows.columns, rows.weights);
        directory = new Directory(rows.positions.length);
        size = rows.size;
        LongArrayList runs = new LongArrayList(rows.positions.length);
        for (int key = 0; key < rows.positions.length; key++) {
            directory.put(rows.positions[key], allocate(rows.firstRow(key + 1) - rows.firstRow(key), runs));
        }
        arena.resize(arena.used() / 8);
        // Each run lies at or behind its old place, so the last must move first.
        for (int i = runs.size() - 1, end = size; i >= 0; end -= Run.length(runs.get(i--))) {
            arena.move(end - Run.length(runs.get(i)), Run.start(runs.get(i)), Run.length(runs.get(i)));
        }
        for (int key = 0, next = 0; key < rows.positions.length; key++) {
            int length = rows.firstRow(key + 1) - rows.firstRow(key);
            if (length > Run.length(runs.get(next))) {
                Blocks blocks = new Blocks();
                for (; length > 0; length -= Run.length(runs.get(next++))) {
                    blocks.insert(blocks.size(), runs.get(next), arena.columns);
                }
                hubs.put(rows.positions[key], blocks);
            } else {
                next++;
            }
        }
        for (Column column : rows.columns) {
            objectBytes += column.isPlain() ? 0 : column.retainedBytes() - (long) Long.BYTES * size;
        }
    }

    private GappedSegment(GappedSegment other) {
        arena = other.arena.copy();
        directory = (Directory) other.directory.clone();
        for (LongObjectCursor<Blocks> hub : other.hubs) {
            hubs.put(hub.key, hub.value.copy());
        }
        size = other.size;
        objectBytes = other.objectBytes;
    }

    GappedSegment copy() {
        return new GappedSegment(this);
    }

    int size() {
        return size;
    }

    long retainedBytes() {
        return 256 + arena.retainedBytes() + 16L * directory.keys.length + objectBytes;
    }

    /** Whether it mostly consists of gaps. */
    boolean isWasteful() {
        return arena.used() > 4L * size + TOLERATED_GAPS;
    }

    /** In no order. */
    long[] positions() {
        return directory.keys().toArray();
    }

    /** A key's rows, or {@link Run#SEVERAL} if it has {@link #blocks}. */
    long run(long position) {
        return directory.getOrDefault(position, Run.NONE);
    }

    Blocks blocks(long position) {
        return hubs.get(position);
    }

    /** Names the memory that finding a key's run will read. */
    void touchKey(long position, ReadAhead ahead) {
        directory.touch(position, ahead);
    }

    void add(long position, Column[] source, int row, long weight) {
        if (weight == 0) {
            return;
        }
        int slot = directory.indexOf(position);
        if (!directory.indexExists(slot)) {
            directory.indexInsert(slot, position, insert(Run.NONE, 0, source, row, weight));
            return;
        }
        long run = directory.indexGet(slot);
        if (run != Run.SEVERAL && Run.length(run) == Arena.LONGEST_RUN) {
            Blocks blocks = new Blocks();
            blocks.insert(0, run, arena.columns);
            hubs.put(position, blocks);
            run = Run.SEVERAL;
        }
        run = run == Run.SEVERAL ? addToHub(position, source, row, weight) : addToRun(run, source, row, weight);
        if (run == Run.NONE) {
            directory.indexRemove(slot);
        } else {
            directory.indexReplace(slot, run);
        }
    }

    /** A copy without the gaps. Other threads may make one while nothing is added. */
    Segment compacted() {
        long[] positions = positions();
        RowSorter.sort(positions, new Column[0]);
        int[] offsets = new int[positions.length + 1];
        IntArrayList rows = new IntArrayList(size);
        for (int key = 0; key < positions.length; key++) {
            long run = run(positions[key]);
            if (run == Run.SEVERAL) {
                Blocks blocks = blocks(positions[key]);
                for (int block = 0; block < blocks.size(); block++) {
                    list(blocks.run(block), rows);
                }
            } else {
                list(run, rows);
            }
            offsets[key + 1] = rows.size();
        }
        long[] weights = arena.weights == null
                ? null
                : Segment.unlessAllOne(
                        Column.ofLongs(arena.weights, arena.used())
                                .gather(rows.buffer, size)
                                .bits(),
                        0,
                        size);
        return new Segment(positions, offsets, SortedRows.gather(arena.columns, rows.buffer, size), weights);
    }

    private static void list(long run, IntArrayList rows) {
        for (int row = Run.start(run), end = Run.end(run); row < end; row++) {
            rows.buffer[rows.elementsCount++] = row;
        }
    }

    /** Appends the runs for one key's rows, and returns its entry in the directory. */
    private long allocate(int length, LongArrayList runs) {
        if (length < Arena.LONGEST_RUN) {
            runs.add(arena.allocate(length));
            return runs.get(runs.size() - 1);
        }
        for (int left = length; left > 0; left -= ROWS_IN_A_NEW_BLOCK) {
            runs.add(arena.allocate(Math.min(left, ROWS_IN_A_NEW_BLOCK)));
        }
        return Run.SEVERAL;
    }

    private long addToRun(long run, Column[] source, int row, long weight) {
        int place = RowOrder.firstNotBefore(arena.columns, Run.start(run), Run.end(run), source, row);
        int twin = RowOrder.twin(arena.columns, place, Run.end(run), source, row);
        return twin >= 0 ? reweigh(run, twin, weight) : insert(run, place - Run.start(run), source, row, weight);
    }

    private long addToHub(long position, Column[] source, int row, long weight) {
        Blocks blocks = blocks(position);
        int block = blockOf(blocks, source, row);
        long run = blocks.run(block);
        if (Run.length(run) == Arena.LONGEST_RUN) {
            int half = Arena.LONGEST_RUN / 2;
            blocks.insert(block + 1, arena.copyOfEnd(run, half), arena.columns);
            blocks.set(block, Run.grown(run, -half), arena.columns);
            return addToHub(position, source, row, weight);
        }
        blocks.set(block, addToRun(run, source, row, weight), arena.columns);
        if (blocks.size() > 0) {
            return Run.SEVERAL;
        }
        hubs.remove(position);
        return Run.NONE;
    }

    /** The block that has this row, or else one in which it keeps the order. */
    private int blockOf(Blocks blocks, Column[] source, int row) {
        long bits = RowOrder.firstBits(source, row);
        int low = blocks.firstReaching(bits);
        if (blocks.lastBits(low) != bits) {
            return low;
        }
        for (int high = blocks.lastReaching(low, bits); low < high; ) {
            int middle = (low + high) >>> 1;
            if (compareLast(blocks.run(middle), source, row) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        // Different objects can tie, and those rows may go on in the next block.
        while (low < blocks.size() - 1
                && compareLast(blocks.run(low), source, row) == 0
                && !holds(blocks.run(low), source, row)) {
            low++;
        }
        return low;
    }

    private int compareLast(long run, Column[] source, int row) {
        return RowOrder.compare(arena.columns, Run.end(run) - 1, source, row);
    }

    private boolean holds(long run, Column[] source, int row) {
        int place = RowOrder.firstNotBefore(arena.columns, Run.start(run), Run.end(run), source, row);
        return RowOrder.twin(arena.columns, place, Run.end(run), source, row) >= 0;
    }

    private long insert(long run, int before, Column[] source, int row, long weight) {
        count(source, row, 1);
        return arena.insert(run, before, source, row, weight);
    }

    private long reweigh(long run, int row, long weight) {
        long sum = Math.addExact(arena.weight(row), weight);
        if (sum != 0) {
            arena.setWeight(row, sum);
            return run;
        }
        count(arena.columns, row, -1);
        return arena.remove(run, row);
    }

    private void count(Column[] columns, int row, int sign) {
        size += sign;
        for (Column column : columns) {
            if (!column.isPlain()) {
                objectBytes = Math.max(0, objectBytes + sign * Footprint.of(column.object(row)));
            }
        }
    }
}
