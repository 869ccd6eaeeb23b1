package org.flinkcypher.flink;

import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.worker.Host;
import org.flinkcypher.worker.Message;
import org.jspecify.annotations.Nullable;

/** Connects a worker to Flink's network, and to the {@link Inbox} through which its peers' messages return. */
final class WorkerHost implements Host {
    static final OutputTag<PeerMessage> PEERS = new OutputTag<>("peers", InternalTypes.PEER_MESSAGE);

    private final Placement placement;
    private final Inbox inbox;
    private final Output<StreamRecord<ResultPacket>> output;
    private final BooleanSupplier isCancelled;

    WorkerHost(
            AbstractStreamOperator<?> operator, Shards shards, Inbox inbox, Output<StreamRecord<ResultPacket>> output) {
        this.inbox = inbox;
        this.output = output;
        isCancelled = operator.getContainingTask()::isCanceled;
        TaskInfo task = operator.getRuntimeContext().getTaskInfo();
        int workers = task.getNumberOfParallelSubtasks();
        int returns = Delivery.receivers(operator, PEERS);
        if (returns < workers) {
            throw new SuppressRestartsException(new IllegalStateException("The Worker has parallelism " + workers
                    + ", and its Return operator only " + returns + ". Return needs at least as many subtasks."));
        }
        placement = new Placement(shards, task.getIndexOfThisSubtask(), workers, Delivery.receivers(operator, null));
    }

    void greetReturn() {
        output.collect(PEERS, new StreamRecord<>(new PeerMessage.Greeting(placement.worker(), inbox.name())));
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public void send(int peer, Message message) {
        output.collect(PEERS, new StreamRecord<>(new PeerMessage.Content(peer, message)));
    }

    @Override
    public void send(ResultPacket packet) {
        output.collect(new StreamRecord<>(packet));
    }

    @Override
    public @Nullable Message poll() {
        return inbox.poll();
    }

    @Override
    public @Nullable Message await() {
        return inbox.await();
    }

    /** Ends long loops when the task is cancelled. Flink would otherwise kill the whole TaskManager. */
    @Override
    public void checkCancelled() {
        if (isCancelled.getAsBoolean()) {
            throw new CancelTaskException();
        }
    }
}
