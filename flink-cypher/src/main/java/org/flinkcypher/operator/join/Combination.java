package org.flinkcypher.operator.join;

import java.util.List;
import org.flinkcypher.state.column.Batch;

/** What a kind of join makes of its two sides. Its output is linear in the left rows. */
interface Combination {
    /** Emits the output for changed left rows, over the right side as it stands. */
    void leftChanged(Batch changes, Side right);

    /** Adds netted changes to the right side, and emits what that does to the output for the left side as it stands. */
    default void rightChanged(List<Batch> changes, Side left, Side right) {
        throw new IllegalStateException("This kind of join is planned only where it keeps no left rows");
    }
}
