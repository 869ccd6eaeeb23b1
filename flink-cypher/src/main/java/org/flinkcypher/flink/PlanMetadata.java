package org.flinkcypher.flink;

import org.apache.flink.runtime.state.StateInitializationContext;
import org.flinkcypher.store.MetadataCodec;

/** Tells an operator whether its restored state was written under another plan. */
final class PlanMetadata {
    private PlanMetadata() {}

    /** Also records this plan for all later checkpoints. */
    static boolean planHasChanged(StateInitializationContext context, String fingerprint) throws Exception {
        MetadataState plan = new MetadataState(context, "plan");
        boolean changed = plan.restored().stream()
                .anyMatch(metadata ->
                        !MetadataCodec.decode(metadata, MetadataCodec::readText).equals(fingerprint));
        plan.write(MetadataCodec.encode(fingerprint, MetadataCodec::writeText));
        return changed;
    }
}
