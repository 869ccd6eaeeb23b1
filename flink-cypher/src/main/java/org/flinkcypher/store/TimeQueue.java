package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.packed.StoredBatches;
import org.flinkcypher.value.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * Rows that come out in the order of their first column, a time: an external merge sort.
 *
 * <p>Each added batch is a sorted run on the heap. A spill merges the runs into chunks, and a chunk comes back when its
 * first row is due. So a checkpoint writes what was added or read since the last one, and never the whole queue, and
 * however many rows have one time, few are on the heap at once.
 */
final class TimeQueue implements Spillable {
    private static final int CHUNK_ROWS = 4 * Batch.MAX_ROWS;
    private static final int MIN_RUNS_TO_MERGE_AGAIN = 8;
    private static final int LEAST_ROWS_TO_PACK = 256;
    private static final int MIN_ROWS_TO_COPY_AS_RANGE = 8;

    /** Beyond this, new runs will wait for long, and are packed so that the collector has less to copy. */
    private static final long MOST_UNPACKED_BYTES = 8 << 20;

    private static final StoredBatches PACKING = new StoredBatches(ValueCodec.INSTANCE);

    private final Storage storage;

    private final SpilledBatches chunks;
    private final boolean byVersion;
    private final PriorityQueue<Run> runs =
            new PriorityQueue<>((left, right) -> left.compareTo(right.head(), right.origin(), right.offset()));
    private long bytesOnHeap;

    private final class Run {
        /** If the run is packed, only its first row. */
        final Batch rows;

        final long[] times;
        final byte @Nullable [] packed;

        /** What it takes unpacked, since a merge may unpack all runs at once. */
        final long bytes;

        int next;

        /** While a batch is joined, what to add to a row's number to find it there. */
        int shift;

        Run(Batch rows) {
            this(rows, null, Batches.footprint(rows));
        }

        private Run(Batch rows, byte @Nullable [] packed, long bytes) {
            this.rows = rows;
            this.packed = packed;
            this.bytes = bytes;
            times = rows.column(0).bits();
        }

        Run packed() {
            return new Run(rows.slice(0, 1), PACKING.encode(rows), bytes);
        }

        /** A new object: one that has waited is in the old generation, and would draw its rows there even after its end. */
        Run unpacked() {
            return packed == null ? this : new Run(PACKING.decode(packed), null, bytes);
        }

        long head() {
            return times[next];
        }

        long origin() {
            return byVersion ? rows.column(ChangeBatch.ORIGIN).bits(next) : SpilledBatches.UNKNOWN;
        }

        long offset() {
            return byVersion ? rows.column(ChangeBatch.OFFSET).bits(next) : SpilledBatches.UNKNOWN;
        }

        int compareTo(long time, long origin, long offset) {
            return head() != time
                    ? Long.compare(head(), time)
                    : Version.compareByTime(time, origin(), offset(), time, origin, offset);
        }

        boolean isAfter(SpilledBatches.@Nullable Key key) {
            return key != null && compareTo(key.time(), key.origin(), key.offset()) > 0;
        }

        boolean isAfter(@Nullable Run other) {
            return other != null && compareTo(other.head(), other.origin(), other.offset()) > 0;
        }
    }

    TimeQueue(Storage storage, String name, int idColumn) {
        this(storage, name, idColumn, false);
    }

    private TimeQueue(Storage storage, String name, int idColumn, boolean byVersion) {
        this.byVersion = byVersion;
        this.storage = storage;
        chunks = new SpilledBatches(storage, name, idColumn);
        storage.register(this);
    }

    /** A queue of changes, in which those of one time come out by origin and offset. */
    static TimeQueue ofChanges(Storage storage, String name, int idColumn) {
        return new TimeQueue(storage, name, idColumn, true);
    }

    void add(Batch rows) {
        boolean hasObjects = !Arrays.stream(rows.columns()).allMatch(Column::isPlain);
        addRun(rows, bytesOnHeap > MOST_UNPACKED_BYTES && rows.size() >= LEAST_ROWS_TO_PACK && !hasObjects);
        storage.relieve();
    }

    private void addRun(Batch rows, boolean packs) {
        if (!rows.isEmpty()) {
            Run run = new Run(sorted(rows));
            runs.add(packs ? run.packed() : run);
            charge(run.bytes);
        }
    }

    boolean isEmpty() {
        return runs.isEmpty() && chunks.keys().isEmpty();
    }

    /** The least time, or {@link Snapshots#NEVER}. */
    long first() {
        return Math.min(firstOnHeap(), firstSpilled());
    }

    /** Removes the rows up to a time. They come in bounded batches, in order. */
    void take(long through, Consumer<Batch> out) {
        if (!isEmpty() && first() <= through) {
            merge(through, true, new Merged(Batch.MAX_ROWS, Long.MAX_VALUE, out));
        }
    }

    /** Removes about a batch of the first rows. */
    void takeBatch(Consumer<Batch> out) {
        merge(Snapshots.NEVER, true, new Merged(Batch.MAX_ROWS, Batch.MAX_ROWS, out));
    }

    /** Spills, and returns the keys of all chunks in order. */
    List<SpilledBatches.Key> spillAllToBlobs() {
        spill();
        return List.copyOf(chunks.keys());
    }

    /** Shows the rows that a chunk has in a shard, if any. */
    void peek(SpilledBatches.Key key, int shard, Consumer<Batch> out) {
        chunks.readPart(key, shard, false, out);
    }

    /** Drops or changes rows, which stay in their chunks and so must keep their order. */
    void rewrite(UnaryOperator<Batch> rewrite) {
        spill();
        chunks.rewrite(rewrite);
    }

    /** Replaces all rows by what the filter leaves of them, which may have other times. */
    void filter(UnaryOperator<Batch> filter) {
        spill();
        for (SpilledBatches.Key key : new ArrayList<>(chunks.keys())) {
            Batch kept = sorted(filter.apply(chunks.read(key, true)));
            if (!kept.isEmpty()) {
                spillToBlob(kept);
            }
        }
    }

    @Override
    public long bytesOnHeap() {
        return bytesOnHeap;
    }

    @Override
    public void spill() {
        merge(Snapshots.NEVER, false, new Merged(CHUNK_ROWS, Long.MAX_VALUE, this::spillToBlob));
    }

    void clear() {
        runs.clear();
        charge(-bytesOnHeap);
        chunks.clear();
    }

    private Batch sorted(Batch rows) {
        Batch byTime = Batches.inTimeOrder(rows);
        return byVersion ? Batches.inVersionOrder(byTime) : byTime;
    }

    /** A chunk is read whole when its first row is due. So rows of one time and several origins, which are due far apart, are kept apart. */
    private void spillToBlob(Batch sorted) {
        Run run = new Run(sorted);
        boolean hasOneTime = run.head() == run.times[sorted.size() - 1];
        while (run.next < sorted.size()) {
            int from = run.next;
            SpilledBatches.Key key = chunks.newKey(run.head(), run.origin(), run.offset());
            while (run.next < sorted.size() && (!hasOneTime || run.origin() == key.origin())) {
                run.next++;
            }
            chunks.put(key, sorted.slice(from, run.next));
        }
    }

    private void merge(long through, boolean withSpilled, Merged merged) {
        boolean hasRelieved = false;
        while (merged.wanted > 0) {
            SpilledBatches.Key spilled =
                    withSpilled && !chunks.keys().isEmpty() ? chunks.keys().first() : null;
            Run run = runs.peek();
            if (spilled != null && spilled.time() <= through && (run == null || run.isAfter(spilled))) {
                // Chunks that overlap in time are all due at once. If they are too many, a spill merges them.
                if (runs.size() >= MIN_RUNS_TO_MERGE_AGAIN && !hasRelieved) {
                    storage.relieve();
                    hasRelieved = true;
                } else {
                    addRun(chunks.read(spilled, true), false);
                    hasRelieved = false;
                }
                continue;
            }
            if (run == null || run.head() > through) {
                break;
            }
            run = runs.remove().unpacked();

            Run second = runs.peek();
            long certain = Math.min(through, withSpilled ? first() : firstOnHeap());
            int from = run.next;
            int end = run.rows.size();
            while (run.next < end && run.head() < certain) {
                run.next++;
            }
            while (run.next < end && run.head() == certain && !run.isAfter(second) && !run.isAfter(spilled)) {
                run.next++;
            }
            if (run.next < end) {
                runs.add(run);
            } else {
                charge(-run.bytes);
            }
            merged.add(run, from, run.next);
        }
        merged.flush();
    }

    private void charge(long bytes) {
        bytesOnHeap += bytes;
        storage.charge(bytes);
    }

    private long firstOnHeap() {
        Run run = runs.peek();
        return run == null ? Snapshots.NEVER : run.head();
    }

    private long firstSpilled() {
        return chunks.keys().isEmpty() ? Snapshots.NEVER : chunks.keys().first().time();
    }

    /** Joins ranges of runs into batches. */
    private static final class Merged {
        private record Range(Run run, int from, int to) {}

        private final int batchRows;
        private final Consumer<Batch> out;
        private final List<Range> ranges = new ArrayList<>();
        private int size;
        private long wanted;

        Merged(int batchRows, long wanted, Consumer<Batch> out) {
            this.wanted = wanted;
            this.batchRows = batchRows;
            this.out = out;
        }

        void add(Run run, int from, int to) {
            ranges.add(new Range(run, from, to));
            size += to - from;
            wanted -= to - from;
            if (size >= batchRows) {
                flush();
            }
        }

        void flush() {
            if (ranges.isEmpty()) {
                return;
            }
            Batch first = ranges.get(0).run().rows;
            Batch joined = ranges.size() == 1 && size == first.size() ? first : join();
            ranges.clear();
            size = 0;
            out.accept(joined);
        }

        /** Runs that interleave give many short ranges, which are quicker to gather than to copy one by one. */
        private Batch join() {
            if (ranges.size() <= 1 + size / MIN_ROWS_TO_COPY_AS_RANGE) {
                return copy(ranges);
            }
            // The ranges of one run follow each other in it without a gap.
            Map<Run, Range> spans = new LinkedHashMap<>();
            for (Range range : ranges) {
                spans.merge(range.run(), range, (first, next) -> new Range(first.run(), first.from(), next.to()));
            }
            int start = 0;
            for (Range span : spans.values()) {
                span.run().shift = start - span.from();
                start += span.to() - span.from();
            }
            int[] order = new int[size];
            int filled = 0;
            for (Range range : ranges) {
                for (int row = range.from(); row < range.to(); row++) {
                    order[filled++] = row + range.run().shift;
                }
            }
            return copy(List.copyOf(spans.values())).gather(order, size);
        }

        private Batch copy(List<Range> parts) {
            Column[] columns = new Column[parts.get(0).run().rows.width()];
            for (int c = 0; c < columns.length; c++) {
                columns[c] = new Column(size);
                for (Range range : parts) {
                    columns[c].addRange(range.run().rows.column(c), range.from(), range.to());
                }
            }
            long[] weights = new long[size];
            int filled = 0;
            for (Range range : parts) {
                System.arraycopy(range.run().rows.weights(), range.from(), weights, filled, range.to() - range.from());
                filled += range.to() - range.from();
            }
            return new Batch(columns, weights, size);
        }
    }
}
