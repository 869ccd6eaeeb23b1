package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Outbox;
import org.flinkcypher.dataflow.Profile;
import org.flinkcypher.dataflow.StageFigures;
import org.flinkcypher.dataflow.StageRunner;
import org.flinkcypher.state.flink.KeyedStateSpace;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.value.ValueCodec;

/** A Flink operator that feeds messages to plain Java code, whose state spaces it keeps in its keyed backend. */
@SuppressWarnings("NullAway.Init")
abstract class KeyedHost<I, O> extends AbstractStreamOperator<O> implements OneInputStreamOperator<I, O> {
    private static final long serialVersionUID = 1L;

    private final Placement placement;
    private transient List<KeyedStateSpace> spaces;

    KeyedHost(Placement placement) {
        this.placement = placement;
    }

    abstract void start(StateInitializationContext context) throws Exception;

    abstract void accept(I message);

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        spaces = new ArrayList<>();
        int parallelism = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        if (parallelism != placement.parallelism()) {
            throw new SuppressRestartsException(new IllegalStateException("The job was built for parallelism "
                    + placement.parallelism() + " but scheduled with " + parallelism
                    + ". To rescale, stop it with a savepoint and submit it again."));
        }
        Failures.withoutRestart(() -> start(context));
        getMetricGroup().gauge("stateBytes", this::stateBytes);
    }

    @Override
    public final void processElement(StreamRecord<I> element) throws Exception {
        Failures.withoutRestart(() -> accept(element.getValue()));
    }

    @Override
    public void close() throws Exception {
        if (spaces != null) {
            spaces.forEach(KeyedStateSpace::close);
        }
        super.close();
    }

    final StateSpace space(String name) {
        KeyedStateSpace space = new KeyedStateSpace(getKeyedStateBackend(), name, ValueCodec.INSTANCE);
        spaces.add(space);
        return space;
    }

    /** An estimate, for the metrics thread. */
    long stateBytes() {
        return spaces.stream().mapToLong(StateSpace::sizeInBytes).sum();
    }

    final StageRunner runner(
            Dataflow dataflow, int stage, StateSpace state, boolean loaded, StageSupervisor supervisor, Outbox outbox) {
        Profile profile = supervisor.profile();
        StageMetrics.register(getMetricGroup(), new StageFigures(dataflow, stage, profile, state));
        // A send waits while the next stage is behind, which is not the work of the step that sends.
        Outbox untimed = packet -> {
            profile.pause();
            outbox.send(packet);
            profile.leave();
        };
        return new StageRunner(
                dataflow,
                stage,
                subtask(),
                placement.parallelism(),
                placement.shards(),
                state,
                loaded,
                untimed,
                supervisor);
    }

    /** @param loaded whether the stage goes on from restored state */
    final StageSupervisor supervisor(StateInitializationContext context, Dataflow dataflow, boolean loaded)
            throws Exception {
        return new StageSupervisor(
                context, loaded, new Profile(dataflow.steps().size()), getContainingTask()::isCanceled);
    }

    final int subtask() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    final Placement placement() {
        return placement;
    }
}
