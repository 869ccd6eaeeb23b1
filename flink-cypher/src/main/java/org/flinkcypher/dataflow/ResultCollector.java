package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.operator.aggregate.ExternalSort;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/**
 * The last stage: nets each snapshot's rows and errors within the memory budget, and hands them over query by query once
 * the snapshot has closed.
 */
public final class ResultCollector {
    /** A key of the first shard, and so of the first subtask, which gets all rows of an ordered result. */
    private static final long FIRST_SUBTASK_KEY = new Shards(1).keyIn(0);

    private final Dataflow dataflow;
    private final StateSpace state;

    private final Listener listener;
    private final ErrorListener errors;
    private final Frontier frontier;
    private final List<Query> queries = new ArrayList<>();
    private final ArrivingRows faults;
    /** The snapshots for which something has arrived. */
    private final TreeSet<Long> open = new TreeSet<>();

    private boolean announced;
    private long closedThrough = Snapshots.INITIAL;

    public interface Listener {
        /** Part of one snapshot's change to an answer. Snapshots come in order; no weight is 0. */
        void rows(int query, long time, Batch changes);

        void closedThrough(long time);
    }

    /** Hears of a snapshot's errors before the listener hears of its rows. */
    public interface ErrorListener {
        /** The change in the number of a query's errors. All subtasks hear the same. */
        void count(int query, long time, long change);

        /** Some of the {@link Fault}s that have come or gone, netted. One subtask hears all of them. */
        void faults(int query, long time, Batch changes);
    }

    /** A collector on the heap that throws the first error as an {@link EvaluationException}. */
    public ResultCollector(Dataflow dataflow, Listener listener) {
        this(dataflow, new Raising(dataflow, listener));
    }

    private ResultCollector(Dataflow dataflow, Raising raising) {
        this(dataflow, StateSpace.inMemory(), raising, raising);
    }

    /**
     * Goes on with what the state holds of the initial snapshot.
     */
    public ResultCollector(Dataflow dataflow, StateSpace state, Listener listener, ErrorListener errors) {

        this.dataflow = dataflow;
        this.state = state;
        this.errors = errors;
        this.listener = listener;
        frontier = new Frontier();
        faults = new ArrivingRows(state, " faults", Fault.WIDTH, rows -> allAt(StandingErrors.KEY, rows));
        dataflow.results().forEach(result -> queries.add(new Query(queries.size(), result)));
        if (!faults.isEmpty() || queries.stream().anyMatch(query -> !query.rows.isEmpty())) {
            open.add(Snapshots.INITIAL);
        }
    }

    /** Drops what restored state holds of an initial snapshot that is about to start over, before a collector opens it. */
    public static void forget(StateSpace state) {
        ArrivingRows.forgetAll(state);
    }

    public void receive(ResultPacket packet) {
        packet.parts().forEach(part -> add(part.time(), part.target(), part.rows()));
        frontier.note(packet);
        if (!frontier.hasStarted()) {
            return;
        }
        long through = frontier.closedThrough();
        while (!open.isEmpty() && open.first() <= through) {
            long snapshot = open.first();
            open.remove(snapshot);
            report(snapshot);
            if (snapshot < through) {
                listener.closedThrough(snapshot);
            }
        }
        if (!announced || through > closedThrough) {
            announced = true;
            closedThrough = through;
            listener.closedThrough(through);
        }
    }

    /**
     * Readies the collector for a checkpoint, which falls between two snapshots or inside the initial one. Rows and faults go
     * into keyed state.
     *
     * @return the number of errors so far in the initial snapshot, by query, which is the same in all subtasks
     */
    public Map<String, Long> suspend() {
        if (!open.isEmpty() && open.last() != Snapshots.INITIAL) {
            throw new IllegalStateException("A checkpoint fell inside the snapshot at " + open.last());
        }
        faults.spill();
        Map<String, Long> counts = new HashMap<>();
        for (Query query : queries) {
            query.rows.spill();
            query.errorCounts.values().forEach(count -> counts.put(query.result.name(), count));
        }
        return counts;
    }

    /** Takes what {@link #suspend} returned, in any subtask. */
    public void resume(Map<String, Long> errorCounts) {
        queries.forEach(
                query -> query.countErrors(Snapshots.INITIAL, errorCounts.getOrDefault(query.result.name(), 0L)));
    }

    private void add(long time, int target, Batch rows) {
        open.add(time);
        if (target == ResultPacket.Part.FAULT_COUNTS) {
            for (Query query : queries) {
                Batch own = query.ownAmong(rows);
                query.countErrors(
                        time, Arrays.stream(own.weights(), 0, own.size()).sum());
            }
        } else if (target == ResultPacket.Part.FAULTS) {
            faults.add(time, rows);
        } else {
            queries.get(target).rows.add(time, rows);
        }
    }

    private void report(long time) {
        queries.forEach(query -> query.reportErrorCount(time));
        faults.drain(time, rows -> reportFaults(time, rows));
        queries.forEach(query -> query.reportRows(time));
    }

    private void reportFaults(long time, Batch rows) {
        if (queries.isEmpty()) {
            // The steps of a shared index, which belong to no query.
            Fault fault = Fault.read(rows.row(0));
            throw new EvaluationException(fault.code(), fault.message());
        }
        for (Query query : queries) {
            Batch own = query.ownAmong(rows);
            if (!own.isEmpty()) {
                errors.faults(query.index, time, own);
            }
        }
    }

    private static long[] allAt(long key, Batch rows) {
        long[] keys = new long[rows.size()];
        Arrays.fill(keys, key);
        return keys;
    }

    /** All that the collector holds for one query. */
    private final class Query {
        final int index;
        final ResultSpec result;
        final ArrivingRows rows;
        /** By snapshot, the change in the number of errors. */
        final Map<Long, Long> errorCounts = new HashMap<>();

        private final int[] shown;
        private @Nullable BitSet steps;

        Query(int index, ResultSpec result) {
            this.index = index;
            this.result = result;
            shown = IntStream.range(0, result.width()).toArray();
            rows = new ArrivingRows(
                    state,
                    "/" + result.name(),
                    widthWithSortKeys(),
                    batch -> result.ordered() ? allAt(FIRST_SUBTASK_KEY, batch) : batch.keys(shown));
        }

        void countErrors(long time, long change) {
            if (change != 0) {
                open.add(time);
                errorCounts.merge(time, change, Long::sum);
            }
        }

        /** Those rows whose first column is a step that the query reads. */
        Batch ownAmong(Batch batch) {
            BitSet read = steps != null ? steps : dataflow.stepsOf(index);
            steps = read;
            return batch.where(row -> read.get((int) batch.column(0).bits(row)));
        }

        void reportErrorCount(long time) {
            Long change = errorCounts.isEmpty() ? null : errorCounts.remove(time);
            if (change != null && change != 0) {
                errors.count(index, time, change);
            }
        }

        void reportRows(long time) {
            if (!result.ordered()) {
                rows.drain(time, batch -> listener.rows(index, time, batch));
                return;
            }
            List<SortColumn> order = new ArrayList<>(result.order());
            Arrays.stream(shown).forEach(column -> order.add(new SortColumn(column, false)));
            ExternalSort sort =
                    new ExternalSort(widthWithSortKeys(), order, state, "sorting/" + result.name(), FIRST_SUBTASK_KEY);
            rows.drain(time, sort::add);
            sort.drain(batch -> listener.rows(index, time, batch.select(shown)));
        }

        private int widthWithSortKeys() {
            return result.width() + result.order().size();
        }
    }

    /** Throws the least fault of the first query that has any, in place of what would follow them. */
    private static final class Raising implements Listener, ErrorListener {
        private final Dataflow dataflow;
        private final Listener listener;
        private final Map<Integer, Fault> leastByQuery = new HashMap<>();

        /** The sums that are not 0. Where a row's number has become weights, its faults cancel only as a whole. */
        private final TreeMap<Integer, Long> countByQuery = new TreeMap<>();

        Raising(Dataflow dataflow, Listener listener) {
            this.dataflow = dataflow;
            this.listener = listener;
        }

        @Override
        public void count(int query, long time, long change) {}

        @Override
        public void faults(int query, long time, Batch changes) {
            leastByQuery.compute(query, (unused, least) -> Fault.leastAmong(least, changes));
            countByQuery.merge(
                    query, Arrays.stream(changes.weights(), 0, changes.size()).sum(), Long::sum);
            countByQuery.remove(query, 0L);
        }

        @Override
        public void rows(int query, long time, Batch changes) {
            raise();
            listener.rows(query, time, changes);
        }

        @Override
        public void closedThrough(long time) {
            raise();
            listener.closedThrough(time);
        }

        private void raise() {
            if (!countByQuery.isEmpty()) {
                int query = countByQuery.firstKey();
                throw new EvaluationException(
                        dataflow.describe(query, Objects.requireNonNull(leastByQuery.get(query))));
            }
            leastByQuery.clear();
        }
    }
}
