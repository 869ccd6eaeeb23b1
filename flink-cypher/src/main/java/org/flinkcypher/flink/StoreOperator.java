package org.flinkcypher.flink;

import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.dataflow.Packet;
import org.flinkcypher.dataflow.StageRunner;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.GraphStore;

/** The store together with stage 0 of the plan. */
@SuppressWarnings("NullAway.Init")
final class StoreOperator extends StoreHost<Packet> implements GraphStore.Output {
    static final OutputTag<Overdue> OVERDUE = new OutputTag<>("overdue", MessageTypes.OVERDUE);

    private static final long serialVersionUID = 1L;

    private final JobSpec job;
    private OperatorList operators = OperatorList.EMPTY;
    private transient StateSpace derived;
    private transient StageSupervisor supervisor;
    private transient StageRunner stage;
    private transient boolean rebuilds;

    StoreOperator(JobSpec job) {
        super(job.store(), job.placement());
        this.job = job;
    }

    void keep(OperatorList all) {
        operators = all;
    }

    @Override
    void start(StateInitializationContext context) throws Exception {
        super.start(context);
        operators.writeTo(context);
        rebuilds = job.rebuilds(PlanMemo.planHasChanged(context, job.fingerprint()));
        derived = space("stage");
        if (rebuilds) {
            derived.clear();
        }
        boolean loaded = isLoaded() && !rebuilds;
        supervisor = supervisor(context, job.dataflow(), loaded);
        stage = runner(job.dataflow(), 0, derived, loaded, supervisor, new PacketOutbox(output));
    }

    @Override
    GraphStore.Output storeOutput() {
        return this;
    }

    @Override
    boolean needsReplay() {
        return rebuilds;
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        derived.flush();
        supervisor.checkpoint();
    }

    @Override
    public void changes(long snapshot, int table, Batch changes) {
        stage.scan(snapshot, table, changes);
    }

    @Override
    public void endTable(int table) {
        stage.endTable(table);
    }

    @Override
    public void closeThrough(long snapshot) {
        stage.closeThrough(snapshot);
    }

    @Override
    public void setAside(Overdue change) {
        output.collect(OVERDUE, new StreamRecord<>(change));
    }
}
