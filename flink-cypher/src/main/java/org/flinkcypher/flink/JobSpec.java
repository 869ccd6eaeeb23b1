package org.flinkcypher.flink;

import java.io.Serializable;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Outbox;
import org.flinkcypher.dataflow.StageRunner;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.store.StoreSpec;

/** What the operators of one job share. */
record JobSpec(StoreSpec store, Dataflow dataflow, String fingerprint, Placement placement) implements Serializable {

    /** Whether a restore drops the state of all stages, and makes it anew from the store. */
    boolean rebuilds(boolean planHasChanged) {
        return store.isContinuous() && (planHasChanged || dataflow.rebuildsOnRestore());
    }

    StageRunner runner(int stage, int subtask, StateSpace state, boolean loaded, Outbox outbox) {
        return new StageRunner(
                dataflow, stage, subtask, placement.parallelism(), placement.shards(), state, loaded, outbox);
    }
}
