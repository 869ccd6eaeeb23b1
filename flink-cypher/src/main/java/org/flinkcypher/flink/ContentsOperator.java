package org.flinkcypher.flink;

import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.store.GraphStore;
import org.flinkcypher.store.LocalStore;
import org.flinkcypher.store.StoreSpec;

/** A store that emits its tables' rows as they are. */
final class ContentsOperator extends StoreHost<ChangeBatch> {
    private static final long serialVersionUID = 1L;

    ContentsOperator(StoreSpec spec, Placement placement) {
        super(spec, placement);
    }

    @Override
    GraphStore.Output storeOutput() {
        return LocalStore.contentsTo(rows -> output.collect(new StreamRecord<>(rows)));
    }

    @Override
    boolean needsReplay() {
        return false;
    }
}
