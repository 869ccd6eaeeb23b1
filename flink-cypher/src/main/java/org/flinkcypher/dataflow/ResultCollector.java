package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.value.Ordering;

/** The last stage: nets each snapshot's rows and errors, and hands them over query by query. */
public final class ResultCollector {
    private final List<ResultSpec> results;
    private final Dataflow dataflow;
    private final Listener listener;
    private final ErrorListener errors;
    private final Map<Integer, BitSet> stepsByQuery = new HashMap<>();
    private final Frontier frontier;

    /** For each snapshot, the rows of each query, after those of {@link Packet.Part#FAULTS}. */
    private final TreeMap<Long, TreeMap<Integer, Netting>> pending = new TreeMap<>();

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

        /** The {@link Fault}s that have come or gone. One subtask hears all of them. */
        void faults(int query, long time, List<Batch> changes);
    }

    /** A collector that throws the first error as an {@link EvaluationException}. */
    public ResultCollector(Dataflow dataflow, int parallelism, Listener listener) {
        this(dataflow, parallelism, listener, new Raising(dataflow));
    }

    /** Takes the parallelism of the stages that send to it. */
    public ResultCollector(Dataflow dataflow, int parallelism, Listener listener, ErrorListener errors) {
        this.dataflow = dataflow;
        this.errors = errors;
        this.listener = listener;
        results = dataflow.results();
        frontier = new Frontier(dataflow.predecessors(dataflow.stageCount()), parallelism);
    }

    public void receive(Packet packet) {
        for (Packet.Part part : packet.parts()) {
            Batch rows = part.rows();
            if (rows != null) {
                pending.computeIfAbsent(part.time(), time -> new TreeMap<>())
                        .computeIfAbsent(part.target(), target -> new Netting(rows.width()))
                        .add(rows);
            }
        }
        frontier.note(packet);
        if (!frontier.hasStarted()) {
            return;
        }
        long through = frontier.closedThrough();
        while (!pending.isEmpty() && pending.firstKey() <= through) {
            Map.Entry<Long, TreeMap<Integer, Netting>> snapshot = pending.pollFirstEntry();
            snapshot.getValue().forEach((target, rows) -> report(target, snapshot.getKey(), rows));
            if (snapshot.getKey() < through) {
                listener.closedThrough(snapshot.getKey());
            }
        }
        if (!announced || through > closedThrough) {
            announced = true;
            closedThrough = through;
            listener.closedThrough(through);
        }
    }

    private void report(int target, long time, Netting rows) {
        if (target == Packet.Part.FAULT_COUNTS) {
            rows.drain(counts -> reportCounts(time, counts));
        } else if (target == Packet.Part.FAULTS) {
            reportFaults(time, rows);
        } else if (results.get(target).ordered()) {
            reportInOrder(target, time, rows);
        } else {
            rows.drain(batch -> listener.rows(target, time, batch));
        }
    }

    private void reportCounts(long time, Batch counts) {
        for (int query = 0; query < results.size(); query++) {
            Batch own = ofQuery(query, counts);
            long change = Arrays.stream(own.weights(), 0, own.size()).sum();
            if (change != 0) {
                errors.count(query, time, change);
            }
        }
    }

    private void reportFaults(long time, Netting netted) {
        List<Batch> faults = new ArrayList<>();
        netted.drain(faults::add);
        if (results.isEmpty() && !faults.isEmpty()) {
            // The steps of a shared index, which belong to no query.
            Fault fault = Fault.read(faults.get(0).row(0));
            throw new EvaluationException(fault.code(), fault.message());
        }
        for (int query = 0; query < results.size(); query++) {
            List<Batch> own = new ArrayList<>();
            for (Batch batch : faults) {
                own.add(ofQuery(query, batch));
            }
            own.removeIf(Batch::isEmpty);
            if (!own.isEmpty()) {
                errors.faults(query, time, own);
            }
        }
    }

    /** Those rows whose first column is a step that the query reads. */
    private Batch ofQuery(int query, Batch rows) {
        BitSet steps = stepsByQuery.computeIfAbsent(query, dataflow::stepsOf);
        return rows.where(row -> steps.get((int) rows.column(0).bits(row)));
    }

    private record Raising(Dataflow dataflow) implements ErrorListener {
        @Override
        public void count(int query, long time, long change) {}

        @Override
        public void faults(int query, long time, List<Batch> changes) {
            Fault least = null;
            for (Batch batch : changes) {
                least = Fault.leastAmong(least, batch);
            }
            if (least != null) {
                throw new EvaluationException(dataflow.describe(query, least));
            }
        }
    }

    private record Row(List<Object> values, long weight) {}

    private void reportInOrder(int query, long time, Netting netted) {
        ResultSpec result = results.get(query);
        List<Row> rows = new ArrayList<>();
        netted.drain(batch ->
                IntStream.range(0, batch.size()).forEach(row -> rows.add(new Row(batch.row(row), batch.weight(row)))));
        rows.sort((left, right) -> compare(result.order(), left.values(), right.values()));
        BatchBuilder out = new BatchBuilder(result.width());
        for (Row row : rows) {
            out.addValues(row.values().subList(0, result.width()), row.weight());
            if (out.isFull()) {
                listener.rows(query, time, out.build());
            }
        }
        if (out.size() > 0) {
            listener.rows(query, time, out.build());
        }
    }

    private static int compare(List<SortColumn> order, List<Object> left, List<Object> right) {
        for (SortColumn key : order) {
            int sign = Ordering.ORDER.compare(left.get(key.column()), right.get(key.column()));
            if (sign != 0) {
                return key.descending() ? -sign : sign;
            }
        }
        return Ordering.STRICT.compare(left, right);
    }
}
