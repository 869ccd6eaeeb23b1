package org.flinkcypher.dataflow;

import java.util.ArrayList;
import java.util.Comparator;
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

/** The last stage: nets each snapshot's rows, and raises any error that is still standing at its end. */
public final class ResultCollector {
    private final List<ResultSpec> results;
    private final Listener listener;
    private final Frontier frontier;

    /** For each snapshot, the rows of each query, after those of {@link Packet.Part#ERRORS}. */
    private final TreeMap<Long, TreeMap<Integer, Netting>> pending = new TreeMap<>();

    private boolean announced;
    private long closedThrough = Snapshots.INITIAL;

    public interface Listener {
        /** Part of one snapshot's change to an answer. Snapshots come in order; no weight is 0. */
        void rows(int query, long time, Batch changes);

        void closedThrough(long time);
    }

    /** Takes the parallelism of the stages that send to it. */
    public ResultCollector(Dataflow dataflow, int parallelism, Listener listener) {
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
        if (target == Packet.Part.ERRORS) {
            raise(rows);
        } else if (results.get(target).ordered()) {
            reportInOrder(target, time, rows);
        } else {
            rows.drain(batch -> listener.rows(target, time, batch));
        }
    }

    /** Of several errors the least is raised, so that arrival order decides nothing. */
    private static void raise(Netting errors) {
        List<String> messages = new ArrayList<>();
        errors.drain(batch -> IntStream.range(0, batch.size())
                .forEach(row -> messages.add(String.valueOf(batch.column(0).get(row)))));
        messages.stream().min(Comparator.naturalOrder()).ifPresent(message -> {
            throw new EvaluationException(message);
        });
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
