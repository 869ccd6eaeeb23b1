package org.flinkcypher.flink;

import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.store.GraphStore;
import org.flinkcypher.store.Storage;
import org.flinkcypher.store.StoreCounters;
import org.flinkcypher.store.StoreSpec;

/** Hosts one subtask of the {@link GraphStore}. A subclass takes what it emits. */
@SuppressWarnings("NullAway.Init")
abstract class StoreHost<O> extends KeyedHost<StoreDelivery, O> implements BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final StoreSpec spec;
    private transient KeyedShelf shelf;
    private transient GraphStore store;
    private transient MemoState memo;
    private transient MemoState signature;
    private transient boolean resumed;

    /** Unlike a metric, an accumulator reaches the client, also when the job has ended. */
    private transient LongCounter late;

    StoreHost(StoreSpec spec, Placement placement) {
        super(placement);
        this.spec = spec;
    }

    abstract GraphStore.Output storeOutput();

    /** Whether the store's restored contents must be emitted again. */
    abstract boolean needsReplay();

    @Override
    void start(StateInitializationContext context) throws Exception {
        Placement placement = placement();
        shelf = new KeyedShelf(getKeyedStateBackend(), placement.shards());
        int neighbours =
                Math.min(placement.parallelism(), 2 * Runtime.getRuntime().availableProcessors());
        Storage storage = Storage.withShareOfHeap(placement.shards(), space("store"), shelf, neighbours);
        signature = new MemoState(context, "signature");
        signature.restored().forEach(spec.signature()::requireSame);
        memo = new MemoState(context, "store");
        store = new GraphStore(spec, storage, memo.restored(), storeOutput());
        late = getRuntimeContext().getLongCounter("lateChanges");
        StoreCounters counters = store.counters();
        getMetricGroup().counter("changesIn", new CounterView(counters::changes));
        getMetricGroup().counter("lateChanges", new CounterView(counters::late));
        getMetricGroup().counter("supersededChanges", new CounterView(counters::superseded));
        getMetricGroup().counter("expiredChanges", new CounterView(counters::expired));
    }

    @Override
    final void accept(StoreDelivery delivery) {
        resume();
        store.accept(delivery.message());
        catchUp();
    }

    @Override
    public final void endInput() throws Exception {
        Failures.withoutRestart(() -> {
            resume();
            store.end();
            catchUp();
        });
    }

    final long lastChange() {
        return store.lastChange();
    }

    /** A replay goes out before the first barrier, so that no checkpoint finds a stage half rebuilt. */
    @Override
    public final void prepareSnapshotPreBarrier(long checkpointId) {
        resume();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        if (!spec.durable()) {
            throw new IllegalStateException("A job over finite sources keeps nothing for a savepoint, unless"
                    + " checkpointing is on before its queries are added.");
        }
        memo.write(store.checkpoint());
        signature.write(spec.signature().encode());
    }

    @Override
    final long stateBytes() {
        return super.stateBytes() + shelf.sizeInBytes();
    }

    final boolean isLoaded() {
        return !store.isLoading();
    }

    private void resume() {
        if (!resumed) {
            resumed = true;
            store.resume(needsReplay());
            catchUp();
        }
    }

    private void catchUp() {
        while (store.hasWork()) {
            store.step(Snapshots.NEVER);
        }
        late.add(store.counters().late() - late.getLocalValuePrimitive());
    }
}
