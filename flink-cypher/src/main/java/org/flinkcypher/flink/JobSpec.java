package org.flinkcypher.flink;

import java.io.Serializable;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.store.StoreSpec;
import org.jspecify.annotations.Nullable;

/**
 * What the operators of one job share.
 *
 * @param failsAlone whether the job goes on while a query is failing
 * @param completion names the signal of the {@link Completion}
 * @param requests null unless queries can be asked while the job runs
 */
record JobSpec(
        StoreSpec store,
        Dataflow dataflow,
        String fingerprint,
        Shards shards,
        boolean failsAlone,
        String completion,
        @Nullable RequestPlanner requests)
        implements Serializable {

    /** Whether a restore drops the state of all steps, and makes it anew from the store. */
    boolean rebuilds(boolean planHasChanged) {
        return store.isContinuous() && (planHasChanged || dataflow.rebuildsOnRestore());
    }
}
