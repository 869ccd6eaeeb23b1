package org.flinkcypher.operator.join;

import java.util.List;
import org.flinkcypher.state.column.Batch;

/** What a kind of join makes of its two sides. Its output is linear in the left rows. */
interface Combination {
    /** Emits the output for changed left rows, over the right side as it stands. */
    void leftChanged(Batch changes, Side right);

    /** The same for all of this snapshot's changes of some keys. */
    default void leftChanged(List<Batch> changes, Side right) {
        changes.forEach(rows -> leftChanged(rows, right));
    }

    /**
     * Emits what some changes of the right side do to the output for these left rows.
     *
     * @param changes all of this snapshot's for their keys
     * @param right as it is after them
     */
    default void rightChanged(List<Batch> changes, Side left, Side right) {
        throw new IllegalStateException("This kind of join is planned only where it keeps no left rows");
    }

    /** Emits the pairs that changed right rows make with these left rows. */
    default void emitPairs(Batch rightChanges, Side left) {
        throw new IllegalStateException("This kind of join makes no pairs");
    }
}
