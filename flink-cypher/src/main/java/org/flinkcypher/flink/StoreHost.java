package org.flinkcypher.flink;

import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.store.GraphStore;
import org.flinkcypher.store.Storage;
import org.flinkcypher.store.StoreCounters;
import org.flinkcypher.store.StoreSpec;

/** Hosts one subtask of the {@link GraphStore}. A subclass takes what it emits. */
@SuppressWarnings("NullAway.Init")
abstract class StoreHost<O> extends KeyedHost<StoreDelivery, O> implements BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final StoreSpec spec;
    private transient KeyedBlobStore blobs;
    private transient GraphStore store;
    private transient MetadataState metadata;
    private transient MetadataState signature;

    /** Unlike a metric, an accumulator reaches the client, also when the job has ended. */
    private transient LongCounter late;

    StoreHost(StoreSpec spec, Shards shards) {
        super(shards);
        this.spec = spec;
    }

    abstract GraphStore.Output storeOutput();

    @Override
    void start(StateInitializationContext context) throws Exception {

        blobs = new KeyedBlobStore(getKeyedStateBackend(), shards());
        int neighbours = Math.min(parallelism(), 2 * Runtime.getRuntime().availableProcessors());
        Storage storage = Storage.withShareOfHeap(shards(), space("store"), blobs, neighbours);
        signature = new MetadataState(context, "signature");
        signature.restored().forEach(spec.signature()::requireSame);
        metadata = new MetadataState(context, "store");
        store = new GraphStore(spec, storage, metadata.restored(), storeOutput());
        late = getRuntimeContext().getLongCounter("lateChanges");
        StoreCounters counters = store.counters();
        getMetricGroup().counter("changesIn", new CounterView(counters::changes));
        getMetricGroup().counter("lateChanges", new CounterView(counters::late));
        getMetricGroup().counter("supersededChanges", new CounterView(counters::superseded));
        getMetricGroup().counter("expiredChanges", new CounterView(counters::expired));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        if (!spec.durable()) {
            throw new IllegalStateException("A job over finite sources keeps nothing for a savepoint, unless"
                    + " checkpointing is on before its queries are added.");
        }
        metadata.write(store.checkpoint());
        signature.write(spec.signature().encode());
    }

    @Override
    final long stateBytes() {
        return super.stateBytes() + blobs.sizeInBytes();
    }

    final GraphStore store() {
        return store;
    }

    final void countLateChanges() {
        late.add(store.counters().late() - late.getLocalValuePrimitive());
    }
}
