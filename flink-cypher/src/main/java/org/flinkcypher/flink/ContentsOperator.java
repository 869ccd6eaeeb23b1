package org.flinkcypher.flink;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.store.GraphStore;
import org.flinkcypher.store.LocalStore;
import org.flinkcypher.store.StoreSpec;

/** A store that emits its tables' rows as they are. */
final class ContentsOperator extends StoreHost<ChangeBatch> {
    private static final long serialVersionUID = 1L;

    static final OutputTag<Long> LAST_CHANGE = new OutputTag<>("last change", Types.LONG);

    ContentsOperator(StoreSpec spec, Shards shards) {
        super(spec, shards);
    }

    @Override
    GraphStore.Output storeOutput() {
        return LocalStore.contentsTo(rows -> output.collect(new StreamRecord<>(rows)));
    }

    @Override
    public void finish() {
        output.collect(LAST_CHANGE, new StreamRecord<>(store().lastChange()));
    }

    @Override
    void accept(StoreDelivery delivery) {
        store().accept(delivery.message());
        emitAll();
    }

    @Override
    public void endInput() throws Exception {
        store().end();
        Failures.withoutRestart(this::emitAll);
    }

    private void emitAll() {
        while (store().hasWork()) {
            store().step(Snapshots.NEVER);
        }
    }
}
