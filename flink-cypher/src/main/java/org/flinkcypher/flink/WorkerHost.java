package org.flinkcypher.flink;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.cluster.Tasks;
import org.flinkcypher.dataflow.ResultPacket;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.ScratchSpace;
import org.flinkcypher.value.ValueCodec;
import org.flinkcypher.worker.Host;
import org.flinkcypher.worker.Message;
import org.jspecify.annotations.Nullable;

/** Connects a worker to Flink's network, and to the {@link Inbox} through which its peers' messages return. */
final class WorkerHost implements Host {
    static final OutputTag<PeerMessage> PEERS = new OutputTag<>("peers", InternalTypes.PEER_MESSAGE);

    private final Placement placement;
    private final Inbox inbox;
    private final Path scratchFolder;
    private final Output<StreamRecord<ResultPacket>> output;
    private final BooleanSupplier isCancelled;
    private final @Nullable Shortcut[] shortcuts;

    WorkerHost(
            AbstractStreamOperator<?> operator, Shards shards, Inbox inbox, Output<StreamRecord<ResultPacket>> output) {
        this.inbox = inbox;
        scratchFolder = Tasks.scratchFolder(operator);
        this.output = output;
        isCancelled = Tasks.isCancelled(operator);
        TaskInfo task = operator.getRuntimeContext().getTaskInfo();
        int workers = task.getNumberOfParallelSubtasks();
        int returns = Delivery.receivers(operator, PEERS);
        if (returns < workers) {
            throw Tasks.withoutRestart(new IllegalStateException("The Worker has parallelism " + workers
                    + ", and its Return operator only " + returns + ". Return needs at least as many subtasks."));
        }
        shortcuts = new Shortcut[workers];
        placement = new Placement(shards, task.getIndexOfThisSubtask(), workers, Delivery.receivers(operator, null));
    }

    void greet() {
        for (int peer = 0; peer < placement.workers(); peer++) {
            toReturn(new PeerMessage.Greeting(peer, placement.worker(), inbox.name()));
        }
    }

    /** Call it right before a barrier goes out. */
    void closeShortcuts() {
        Arrays.fill(shortcuts, null);
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public void send(int peer, Message message) {
        Shortcut shortcut = shortcutTo(peer);
        if (shortcut == null) {
            toReturn(new PeerMessage.Content(peer, message));
        } else {
            shortcut.add(message);
        }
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
            throw Tasks.cancellation();
        }
    }

    private @Nullable Shortcut shortcutTo(int peer) {
        Inbox neighbour = shortcuts[peer] == null ? inbox.neighbour(peer) : null;
        if (neighbour != null) {
            Shortcut shortcut = new Shortcut(neighbour);
            shortcuts[peer] = shortcut;
            toReturn(new PeerMessage.Opening(peer, neighbour.expect(shortcut)));
        }
        return shortcuts[peer];
    }

    private void toReturn(PeerMessage message) {
        output.collect(PEERS, new StreamRecord<>(message));
    }

    @Override
    public ScratchSpace scratch() {
        return new ScratchSpace(scratchFolder, ValueCodec.INSTANCE);
    }
}
