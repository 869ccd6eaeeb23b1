package org.flinkcypher.flink;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.graph.live.AnswerHandler;
import org.flinkcypher.graph.live.QueryFigures;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.EmittedResults;
import org.flinkcypher.store.Lag;
import org.flinkcypher.store.MetadataCodec;
import org.jspecify.annotations.Nullable;

/** The answers to the queries that are asked of a running job. Each has a frontier of its own. */
final class Answers {
    private final RequestPlanner planner;
    private final StateSpace state;
    private final Supplier<ScratchSpace> scratch;
    private final Map<Integer, Integer> obeyedBy = new HashMap<>();
    private final Map<Integer, AnswerPlan> plans = new HashMap<>();
    private final Map<String, AnswerPlan> planByName = new HashMap<>();

    /** By name, the followed queries whose rows are in the state. One that was restored has no plan until it is obeyed again. */
    private final Map<String, Kept> kept = new HashMap<>();

    private record Kept(List<String> columns, Supplier<byte[]> metadata) {}

    Answers(RequestPlanner planner, StateSpace state, Supplier<ScratchSpace> scratch) {
        this.planner = planner;
        this.state = state;
        this.scratch = scratch;
    }

    void receive(ResultPacket packet, AnswerHandler handler) {
        PlanReport report = PlanReport.in(packet);
        if (report instanceof PlanReport.Obeyed obeyed) {
            obeyed(packet, obeyed, handler);
            return;
        }
        AnswerPlan plan = plans.get(packet.plan());
        if (plan != null) {
            plan.receive(packet, report);
            if (plan.isOver()) {
                end(plan);
            }
        }
    }

    /** With the last worker's word, all that they have sent of the replaced plan is in, and nothing of this one is closed. */
    private void obeyed(ResultPacket packet, PlanReport.Obeyed obeyed, AnswerHandler handler) {
        QueryRequest request = obeyed.request();
        int workers = obeyedBy.merge(packet.plan(), 1, Integer::sum);
        if (workers == 1 && request.hasQuery()) {
            plans.put(packet.plan(), new AnswerPlan(packet.plan(), obeyed, planner, state, scratch.get(), handler));
        }
        if (workers < packet.senders()) {
            return;
        }
        obeyedBy.remove(packet.plan());
        AnswerPlan replaced = planByName.get(request.name());
        if (replaced != null) {
            end(replaced);
        }
        AnswerPlan plan = plans.get(packet.plan());
        List<String> columns = plan == null ? List.of() : plan.columns();
        Kept before = kept.get(request.name());
        boolean follows = request.kind() == QueryRequest.Kind.FOLLOW;
        // A query that is refused leaves the rows for the next one to go on from.
        boolean keepsRows = before != null
                && follows
                && (columns.isEmpty() || before.columns().equals(columns));
        if (before != null && !keepsRows) {
            kept.remove(request.name());
            EmittedResults.forget(state, request.name());
        }
        handler.obeyed(request, columns, keepsRows);
        if (plan != null) {
            planByName.put(request.name(), plan);
            if (follows && !columns.isEmpty()) {
                kept.put(
                        request.name(),
                        new Kept(
                                columns,
                                plan.goOnFrom(
                                        before != null && keepsRows
                                                ? before.metadata().get()
                                                : null)));
            }
            plan.start();
            if (plan.isOver()) {
                end(plan);
            }
        }
    }

    private void end(AnswerPlan plan) {
        plans.remove(plan.number());
        planByName.remove(plan.name());
        plan.close();
    }

    void note(Lag.Pulse pulse) {
        planByName.values().forEach(plan -> plan.note(pulse));
    }

    Set<String> names() {
        return Set.copyOf(kept.keySet());
    }

    void scan(String query, Consumer<Batch> rows) {
        Kept answer = kept.get(query);
        if (answer != null) {
            EmittedResults.scan(state, query, answer.columns().size(), rows);
        }
    }

    @Nullable
    QueryFigures figures(String query) {
        AnswerPlan plan = planByName.get(query);
        return plan == null ? null : plan.figures();
    }

    byte[] checkpoint() {
        state.flush();
        return MetadataCodec.encode(kept.entrySet(), (all, to) -> MetadataCodec.writeList(all, Answers::write, to));
    }

    void restore(byte[] metadata) {
        MetadataCodec.decode(metadata, in -> MetadataCodec.readList(Answers::read, in))
                .forEach(named -> kept.put(named.getKey(), named.getValue()));
    }

    void close() {
        plans.values().forEach(AnswerPlan::close);
    }

    private static void write(Map.Entry<String, Kept> named, DataOutput out) throws IOException {
        byte[] metadata = named.getValue().metadata().get();
        MetadataCodec.writeText(named.getKey(), out);
        MetadataCodec.writeList(named.getValue().columns(), MetadataCodec::writeText, out);
        out.writeInt(metadata.length);
        out.write(metadata);
    }

    private static Map.Entry<String, Kept> read(DataInput in) throws IOException {
        String name = MetadataCodec.readText(in);
        List<String> columns = MetadataCodec.readList(MetadataCodec::readText, in);
        byte[] metadata = new byte[in.readInt()];
        in.readFully(metadata);
        return Map.entry(name, new Kept(columns, () -> metadata));
    }
}
