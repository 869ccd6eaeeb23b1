package org.flinkcypher.flink;

import java.io.Serializable;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.store.StoreSpec;

/**
 * What the operators of one job share.
 *
 * @param failsAlone whether the job goes on while a query is failing
 */
record JobSpec(StoreSpec store, Dataflow dataflow, String fingerprint, Placement placement, boolean failsAlone)
        implements Serializable {

    /** Whether a restore drops the state of all stages, and makes it anew from the store. */
    boolean rebuilds(boolean planHasChanged) {
        return store.isContinuous() && (planHasChanged || dataflow.rebuildsOnRestore());
    }
}
