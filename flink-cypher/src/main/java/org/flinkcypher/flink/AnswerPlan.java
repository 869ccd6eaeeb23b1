package org.flinkcypher.flink;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.DataflowPrinter;
import org.flinkcypher.dataflow.PlanReport;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.live.AnswerHandler;
import org.flinkcypher.graph.live.OneOff;
import org.flinkcypher.graph.live.QueryFigures;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.EmittedResults;
import org.flinkcypher.store.Lag;
import org.flinkcypher.worker.Profile;
import org.jspecify.annotations.Nullable;

/** The result's end of one plan that was installed while the job runs. Rows on their way are in no checkpoint. */
final class AnswerPlan implements EmittedResults.Output {
    private final int number;
    private final QueryRequest request;
    private final long snapshot;
    private final ScratchSpace scratch;
    private final AnswerHandler handler;
    private final Lag lag = new Lag(System.currentTimeMillis());
    private final Map<Integer, PlanReport.Figures> figuresByWorker = new HashMap<>();
    private final @Nullable Running running;

    private @Nullable QueryError error;
    private boolean hasStarted;
    private boolean isOver;
    private long rowsArrived;

    private record Running(Dataflow dataflow, EmittedResults emitted, ResultCollector collector) {}

    /** @param state keeps the rows that a followed query has emitted */
    AnswerPlan(
            int number,
            PlanReport.Obeyed obeyed,
            RequestPlanner planner,
            StateSpace state,
            ScratchSpace scratch,
            AnswerHandler handler) {
        this.number = number;
        this.scratch = scratch;
        this.handler = handler;
        request = obeyed.request();
        snapshot = obeyed.snapshot();
        Running planned = null;
        try {
            Dataflow dataflow = planner.plan(request, snapshot);
            EmittedResults emitted =
                    new EmittedResults(dataflow, planner.every(), follows(), follows() ? state : scratch, this);
            planned = new Running(dataflow, emitted, new ResultCollector(dataflow, scratch, emitted, emitted));
        } catch (QueryException refusal) {
            error = refusal.error();
        }
        running = planned;
    }

    int number() {
        return number;
    }

    String name() {
        return request.name();
    }

    /** None if the query is refused. */
    List<String> columns() {
        return running == null ? List.of() : running.dataflow().results().get(0).columns();
    }

    /** Takes over the rows that the metadata speaks of, if there is one, and gives the source of this plan's own metadata. */
    Supplier<byte[]> goOnFrom(byte @Nullable [] metadata) {
        EmittedResults emitted = Objects.requireNonNull(running).emitted();
        if (metadata != null) {
            emitted.takeOver(metadata, snapshot);
        }
        return emitted::metadata;
    }

    /** Call it when the handler has heard of the request. */
    void start() {
        hasStarted = true;
        tellError();
    }

    void receive(ResultPacket packet, @Nullable PlanReport report) {
        if (report instanceof PlanReport.Figures figures) {
            figuresByWorker.put(packet.sender(), figures);
        } else if (report instanceof PlanReport.Aborted aborted) {
            error = aborted.error();
        } else if (running != null && error == null) {
            packet.parts().forEach(part -> rowsArrived += part.rows().size());
            error = excess();
            if (error == null) {
                running.collector().receive(packet);
            }
        }
        tellError();
    }

    private @Nullable QueryError excess() {
        OneOff terms = request.terms();
        String limit = rowsArrived > terms.mostRows()
                ? String.format(Locale.ROOT, "%,d rows", terms.mostRows())
                : !follows() && rowsArrived > 0 && scratch.heldBytes() > terms.mostBytes()
                        ? (terms.mostBytes() >> 20) + " MB"
                        : null;
        return limit == null ? null : OneOff.answerExceeds(limit);
    }

    private void tellError() {
        if (hasStarted && error != null && !isOver) {
            isOver = true;
            handler.accept(name(), new ResultMessage.Failing(snapshot, error));
        }
    }

    boolean isOver() {
        return isOver;
    }

    void note(Lag.Pulse pulse) {
        lag.note(pulse);
    }

    QueryFigures figures() {
        List<PlanReport.Figures> workers = List.copyOf(figuresByWorker.values());
        Dataflow dataflow = Objects.requireNonNull(running).dataflow();
        return new QueryFigures(
                lag.millis(System.currentTimeMillis()),
                TimeUnit.NANOSECONDS.toMillis(workers.stream()
                        .flatMap(worker -> worker.nanos().stream())
                        .mapToLong(nanos -> nanos)
                        .sum()),
                workers.stream().mapToLong(PlanReport.Figures::stateBytes).sum(),
                () -> new DataflowPrinter(dataflow)
                        .text(step -> Profile.remark(
                                workers.stream()
                                        .mapToLong(worker -> worker.rows().get(step))
                                        .sum(),
                                workers.stream()
                                        .mapToLong(worker -> worker.nanos().get(step))
                                        .sum())));
    }

    void close() {
        scratch.close();
    }

    private boolean follows() {
        return request.kind() == QueryRequest.Kind.FOLLOW;
    }

    @Override
    public void emit(int query, ResultMessage message) {

        handler.accept(name(), message);
    }

    @Override
    public void recovered(int query, long time) {}

    @Override
    public void closedThrough(long time) {
        lag.completeThrough(time);
        isOver = !follows();
    }
}
