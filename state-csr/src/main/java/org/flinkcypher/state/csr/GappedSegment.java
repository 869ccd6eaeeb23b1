package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.InterleavedRows;
import org.flinkcypher.state.column.ReadAhead;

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
        Batch all = new Batch(rows.columns, rows.weights == null ? rows.copyOfWeights() : rows.weights, rows.size);
        arena = new Arena(new InterleavedRows(all));
        directory = new Directory(rows.positions.length);
        size = rows.size;
        LongArrayList runs = new LongArrayList(rows.positions.length);
        for (int key = 0; key < rows.positions.length; key++) {
            directory.put(rows.positions[key], allocate(rows.firstRow(key + 1) - rows.firstRow(key), runs));
        }
        arena.resize(arena.used() / 8);
        for (int i = 0, row = 0; i < runs.size(); i++) {
            for (int place = Run.start(runs.get(i)); place < Run.end(runs.get(i)); place++, row++) {
                arena.rows.set(place, rows.columns, row, rows.weight(row));
            }
        }
        for (int key = 0, next = 0; key < rows.positions.length; key++) {
            int length = rows.firstRow(key + 1) - rows.firstRow(key);
            if (length > Run.length(runs.get(next))) {
                Blocks blocks = new Blocks();
                for (; length > 0; length -= Run.length(runs.get(next++))) {
                    blocks.insert(blocks.size(), runs.get(next), columns());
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
        return 256 + arena.rows.retainedBytes() + 16L * directory.keys.length + objectBytes;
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

    /** Names the memory that adding a row with these bits in its first column will change. */
    void touchRows(long position, long bits, ReadAhead ahead) {
        long run = run(position);
        if (run == Run.SEVERAL) {
            Blocks blocks = blocks(position);
            run = blocks.run(blocks.firstReaching(bits));
        }
        if (run != Run.NONE) {
            arena.rows.touch(Run.start(run), Run.end(run), Arena.LONGEST_RUN, ahead);
        }
    }

    void add(long position, Column[] source, int row, long weight) {
        if (weight == 0) {
            return;
        }
        arena.stage(source, row);
        int slot = directory.indexOf(position);
        if (!directory.indexExists(slot)) {
            directory.indexInsert(slot, position, insert(Run.NONE, 0, weight));
            return;
        }
        long run = directory.indexGet(slot);
        if (run != Run.SEVERAL && Run.length(run) == Arena.LONGEST_RUN) {
            Blocks blocks = new Blocks();
            blocks.insert(0, run, columns());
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
        Column all = arena.rows.weights();
        long[] weights = all == null
                ? null
                : Segment.unlessAllOne(all.gather(rows.buffer, size).bits(), 0, size);
        return new Segment(positions, offsets, SortedRows.gather(columns(), rows.buffer, size), weights);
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
        int place = arena.rows.find(Run.start(run), Run.end(run));
        int twin = place < Run.end(run) && arena.rows.compareToStaged(place) == 0 ? place : -1;
        if (twin >= 0 && !arena.rows.isPlain()) {
            place = RowOrder.firstNotBefore(columns(), place, Run.end(run), source, row);
            twin = RowOrder.twin(columns(), place, Run.end(run), source, row);
        }
        return twin >= 0 ? reweigh(run, twin, weight) : insert(run, place - Run.start(run), weight);
    }

    private long addToHub(long position, Column[] source, int row, long weight) {
        Blocks blocks = blocks(position);
        int block = blockOf(blocks, source, row);
        long run = blocks.run(block);
        if (Run.length(run) == Arena.LONGEST_RUN) {
            int half = Arena.LONGEST_RUN / 2;
            blocks.insert(block + 1, arena.copyOfEnd(run, half), columns());
            blocks.set(block, Run.grown(run, -half), columns());
            return addToHub(position, source, row, weight);
        }
        blocks.set(block, addToRun(run, source, row, weight), columns());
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
        return RowOrder.compare(columns(), Run.end(run) - 1, source, row);
    }

    private boolean holds(long run, Column[] source, int row) {
        int place = RowOrder.firstNotBefore(columns(), Run.start(run), Run.end(run), source, row);
        return RowOrder.twin(columns(), place, Run.end(run), source, row) >= 0;
    }

    private long insert(long run, int before, long weight) {
        count(InterleavedRows.STAGED, 1);
        return arena.insert(run, before, weight);
    }

    private long reweigh(long run, int row, long weight) {
        long sum = Math.addExact(arena.rows.weight(row), weight);
        if (sum != 0) {
            arena.rows.setWeight(row, sum);
            return run;
        }
        count(row, -1);
        return arena.remove(run, row);
    }

    private void count(int row, int sign) {
        size += sign;
        for (int c = 0; !arena.rows.isPlain() && c < columns().length; c++) {
            objectBytes = Math.max(0, objectBytes + sign * Footprint.of(columns()[c].object(row)));
        }
    }

    Column[] columns() {
        return arena.rows.columns();
    }
}
