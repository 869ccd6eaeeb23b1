package org.flinkcypher.flink;

import org.apache.flink.runtime.state.StateInitializationContext;
import org.flinkcypher.store.Memos;

/** Tells an operator whether its restored state was written under another plan. */
final class PlanMemo {
    private PlanMemo() {}

    /** Also records this plan for all later checkpoints. */
    static boolean planHasChanged(StateInitializationContext context, String fingerprint) throws Exception {
        MemoState plan = new MemoState(context, "plan");
        boolean changed = plan.restored().stream()
                .anyMatch(memo -> !Memos.decode(memo, Memos::readText).equals(fingerprint));
        plan.write(Memos.encode(fingerprint, Memos::writeText));
        return changed;
    }
}
