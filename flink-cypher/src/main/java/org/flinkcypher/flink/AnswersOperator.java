package org.flinkcypher.flink;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.dataflow.Frontier;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.live.AnswerHandler;
import org.flinkcypher.graph.live.LiveAnswers;
import org.flinkcypher.graph.live.QueryFigures;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.store.Lag;
import org.flinkcypher.value.ValueCodec;
import org.flinkcypher.worker.Worker;
import org.jspecify.annotations.Nullable;

/** The result of a live graph. Its one subtask has every answer whole, so a read needs no agreement on a snapshot. */
@SuppressWarnings("NullAway.Init")
final class AnswersOperator extends KeyedHost<ResultPacket, ResultBundle> implements LiveAnswers {
    static final Shards SHARDS = new Shards(1);
    private static final long serialVersionUID = 1L;

    private final RequestPlanner planner;
    private final AnswerHandler.Factory handlers;

    private transient Answers answers;
    private transient AnswerHandler handler;
    private transient MetadataState metadata;
    private transient MetadataState handlerMetadata;
    private transient MailboxExecutor mailbox;
    private transient Frontier graph;
    private transient Lag lag;

    AnswersOperator(RequestPlanner planner, AnswerHandler.Factory handlers) {
        super(SHARDS);
        this.planner = planner;
        this.handlers = handlers;
    }

    @Override
    void start(StateInitializationContext context) throws Exception {
        answers = new Answers(planner, space("answers"), () -> new ScratchSpace(scratchFolder(), ValueCodec.INSTANCE));
        metadata = new MetadataState(context, "answers");
        metadata.restored().forEach(answers::restore);
        handlerMetadata = new MetadataState(context, "handler");
        mailbox = Tasks.mailboxOf(this);
        graph = new Frontier();
        lag = new Lag(System.currentTimeMillis());
        getMetricGroup().gauge("snapshotLag", this::lagMillis);
    }

    @Override
    public void open() throws Exception {
        handler = handlers.open(
                this, handlerMetadata.restored().stream().findFirst().orElse(new byte[0]));
    }

    @Override
    void accept(ResultPacket packet) {
        Lag.Pulse pulse = Pulses.in(packet);
        if (pulse != null) {
            lag.note(pulse);
            answers.note(pulse);
        } else if (packet.plan() != Worker.MAIN_PLAN) {
            answers.receive(packet, handler);
        } else {
            graph.note(packet);
            if (graph.hasStarted()) {
                lag.completeThrough(graph.closedThrough());
                handler.graphReached(Snapshots.atOrBefore(graph.closedThrough(), planner.every()));
            }
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        metadata.write(answers.checkpoint());
        handlerMetadata.write(handler.checkpoint());
    }

    @Override
    public void close() throws Exception {
        if (handler != null) {
            handler.close();
        }
        if (answers != null) {
            answers.close();
        }
        super.close();
    }

    @Override
    public void execute(Runnable work) {
        try {
            mailbox.execute(work::run, "Request");
        } catch (RejectedExecutionException closed) {
            // The task has ended, which its handler hears of.
        }
    }

    @Override
    public void request(QueryRequest request) {
        RequestQueue.add(Completion.inJob(planner.id().toString(), getMetricGroup()), request);
    }

    @Override
    public void emit(String name, ResultMessage message) {
        output.collect(new StreamRecord<>(new ResultBundle(List.of(new ResultBundle.Part(name, message)))));
    }

    @Override
    public Set<String> names() {
        return answers.names();
    }

    @Override
    public void scan(String query, Consumer<Batch> rows) {
        answers.scan(query, rows);
    }

    @Override
    public @Nullable QueryFigures figures(String query) {
        return answers.figures(query);
    }

    @Override
    public long lagMillis() {
        return lag.millis(System.currentTimeMillis());
    }

    @Override
    public Path scratchFolder() {
        return Tasks.scratchFolder(this);
    }
}
