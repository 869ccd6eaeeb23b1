package org.flinkcypher.flink;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.flink.KeyedStateSpace;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.value.ValueCodec;

/** A Flink operator that feeds messages to plain Java code, whose state spaces it keeps in its keyed backend. */
@SuppressWarnings("NullAway.Init")
abstract class KeyedHost<I, O> extends AbstractStreamOperator<O> implements OneInputStreamOperator<I, O> {
    private static final long serialVersionUID = 1L;

    private final Shards shards;
    private transient List<KeyedStateSpace> spaces;

    KeyedHost(Shards shards) {
        this.shards = shards;
    }

    abstract void start(StateInitializationContext context) throws Exception;

    abstract void accept(I message);

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        spaces = new ArrayList<>();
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

    final int subtask() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    final int parallelism() {
        return getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    }

    final Shards shards() {
        return shards;
    }
}
