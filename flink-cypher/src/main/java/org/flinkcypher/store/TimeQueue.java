package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * Rows that come out in the order of their first column, a time: an external merge sort.
 *
 * <p>Each added batch is a sorted run on the heap. A spill merges the runs into chunks, and a chunk comes back when its
 * first row is due. So a checkpoint writes what was added or read since the last one, and never the whole queue.
 */
final class TimeQueue implements Spillable {
    private static final int CHUNK_ROWS = 4 * Batch.MAX_ROWS;

    private final Chunks chunks;
    private final PriorityQueue<Run> runs = new PriorityQueue<>(Comparator.comparingLong(Run::head));
    private long bytesOnHeap;

    private static final class Run {
        final Batch rows;
        final long[] times;
        final long bytes;
        int next;

        Run(Batch rows) {
            this.rows = rows;
            times = rows.column(0).bits();
            bytes = Batches.footprint(rows);
        }

        long head() {
            return times[next];
        }
    }

    TimeQueue(Storage storage, String name, int idColumn) {
        chunks = new Chunks(storage, name, idColumn);
    }

    void add(Batch rows) {
        if (!rows.isEmpty()) {
            Run run = new Run(Batches.inTimeOrder(rows));
            runs.add(run);
            bytesOnHeap += run.bytes;
        }
    }

    boolean isEmpty() {
        return runs.isEmpty() && chunks.keys().isEmpty();
    }

    /** The least time, or {@link Snapshots#NEVER}. */
    long first() {
        return Math.min(firstOnHeap(), firstShelved());
    }

    /** Removes the rows up to a time. They come in bounded batches, in order of time. */
    void take(long through, Consumer<Batch> out) {
        merge(through, true, Batch.MAX_ROWS, out);
    }

    /** The same for changes, in order of version. Those of one time come in one batch, however many they are. */
    void takeInVersionOrder(long through, Consumer<Batch> out) {
        List<Batch> held = new ArrayList<>();
        take(through, rows -> {
            held.add(rows);
            if (isEmpty() || first() > rows.column(0).bits(rows.size() - 1)) {
                out.accept(Batches.inVersionOrder(Batch.concat(held)));
                held.clear();
            }
        });
        // After a rescale, the rows that gave a chunk its time may belong to another subtask.
        if (!held.isEmpty()) {
            out.accept(Batches.inVersionOrder(Batch.concat(held)));
        }
    }

    /** Visits all rows, in no order. */
    void scan(Consumer<Batch> out) {
        for (Chunks.Key key : chunks.keys()) {
            out.accept(chunks.read(key, false));
        }
        for (Run run : runs) {
            out.accept(Batches.slice(run.rows, run.next, run.rows.size()));
        }
    }

    /** Replaces all rows by what the filter leaves of them. */
    void filter(UnaryOperator<Batch> filter) {
        spill();
        for (Chunks.Key key : new ArrayList<>(chunks.keys())) {
            Batch kept = Batches.inTimeOrder(filter.apply(chunks.read(key, true)));
            if (!kept.isEmpty()) {
                shelve(kept);
            }
        }
    }

    @Override
    public long bytesOnHeap() {
        return bytesOnHeap;
    }

    @Override
    public void spill() {
        merge(Snapshots.NEVER, false, CHUNK_ROWS, this::shelve);
    }

    @Override
    public void clear() {
        runs.clear();
        bytesOnHeap = 0;
        chunks.clear();
    }

    private void shelve(Batch sorted) {
        chunks.put(sorted.column(0).bits(0), sorted);
    }

    private void merge(long through, boolean withShelved, int batchRows, Consumer<Batch> out) {
        Merged merged = new Merged(batchRows, out);
        while (true) {
            while (withShelved && !chunks.keys().isEmpty() && firstShelved() <= Math.min(through, firstOnHeap())) {
                add(chunks.read(chunks.keys().first(), true));
            }
            Run run = runs.peek();
            if (run == null || run.head() > through) {
                break;
            }
            runs.remove();
            long limit = Math.min(through, withShelved ? first() : firstOnHeap());
            int from = run.next;
            int end = run.rows.size();
            while (run.next < end && run.times[run.next] <= limit) {
                run.next++;
            }
            if (run.next < end) {
                runs.add(run);
            } else {
                bytesOnHeap -= run.bytes;
            }
            merged.add(run.rows, from, run.next);
        }
        merged.flush();
    }

    private long firstOnHeap() {
        Run run = runs.peek();
        return run == null ? Snapshots.NEVER : run.head();
    }

    private long firstShelved() {
        return chunks.keys().isEmpty() ? Snapshots.NEVER : chunks.keys().first().time();
    }

    /** Joins ranges of runs into batches, copying each row once. */
    private static final class Merged {
        private record Range(Batch rows, int from, int to) {}

        private final int batchRows;
        private final Consumer<Batch> out;
        private final List<Range> ranges = new ArrayList<>();
        private int size;

        Merged(int batchRows, Consumer<Batch> out) {
            this.batchRows = batchRows;
            this.out = out;
        }

        void add(Batch rows, int from, int to) {
            ranges.add(new Range(rows, from, to));
            size += to - from;
            if (size >= batchRows) {
                flush();
            }
        }

        void flush() {
            if (ranges.isEmpty()) {
                return;
            }
            Batch first = ranges.get(0).rows();
            Batch joined = ranges.size() == 1 && size == first.size() ? first : join(first.width());
            ranges.clear();
            size = 0;
            out.accept(joined);
        }

        private Batch join(int width) {
            Column[] columns = new Column[width];
            for (int c = 0; c < width; c++) {
                columns[c] = new Column(size);
                for (Range range : ranges) {
                    columns[c].addRange(range.rows().column(c), range.from(), range.to());
                }
            }
            long[] weights = new long[size];
            int filled = 0;
            for (Range range : ranges) {
                System.arraycopy(range.rows().weights(), range.from(), weights, filled, range.to() - range.from());
                filled += range.to() - range.from();
            }
            return new Batch(columns, weights, size);
        }
    }
}
