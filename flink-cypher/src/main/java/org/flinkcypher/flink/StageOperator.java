package org.flinkcypher.flink;

import java.io.DataInput;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.StageRunner;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.Memos;

/** Hosts one stage after the first. Its uid holds the plan's fingerprint, so it never meets another plan's state. */
@SuppressWarnings("NullAway.Init")
final class StageOperator extends KeyedHost<Packet, Packet> {
    private static final long serialVersionUID = 1L;

    private final JobSpec job;
    private final int index;
    private transient StateSpace state;
    private transient StageSupervisor supervisor;
    private transient StageRunner stage;
    private transient MemoState memo;

    /** No checkpoint falls inside the initial snapshot, so at a barrier any packet means that it is over. */
    private transient boolean loaded;

    StageOperator(JobSpec job, int index) {
        super(job.placement());
        this.job = job;
        this.index = index;
    }

    @Override
    void start(StateInitializationContext context) throws Exception {
        state = space("stage");
        memo = new MemoState(context, "loaded");
        if (job.rebuilds(false)) {
            state.clear();
        } else {
            loaded = memo.restored().stream().anyMatch(bytes -> Memos.decode(bytes, DataInput::readBoolean));
        }
        supervisor = supervisor(context, job.dataflow(), loaded);
        stage = runner(job.dataflow(), index, state, loaded, supervisor, new PacketOutbox(output));
    }

    @Override
    void accept(Packet packet) {
        loaded = true;
        stage.receive(packet);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.flush();
        supervisor.checkpoint();
        memo.write(Memos.encode(loaded, (value, out) -> out.writeBoolean(value)));
    }
}
