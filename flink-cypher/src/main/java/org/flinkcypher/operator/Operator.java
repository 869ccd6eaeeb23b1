package org.flinkcypher.operator;

import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;

/**
 * Turns changes of its inputs into changes of its output.
 *
 * <p>A snapshot is any number of {@link #accept} calls, one {@link #endInput} for each port after that port's last
 * batch, and then {@link #endSnapshot}. The initial snapshot always takes place; a later one may be skipped if it
 * brings nothing. Batches are not netted, and a retraction may come before the row that it cancels: only the sum at the
 * snapshot's end is a valid bag. Checkpoints fall between snapshots, so all that lasts must then be in state.
 */
public interface Operator {
    void accept(int port, Batch changes);

    default void endInput(int port) {}

    default void endSnapshot() {}

    /**
     * Readies the operator for a checkpoint inside the initial snapshot: what it holds on the heap must go into state, or
     * be emitted. Then either it goes on, or a new operator does from that state, at any parallelism.
     */
    default void suspend() {}

    /** The next snapshot in which the output changes even if no input does. */
    default long nextWakeUp() {
        return Snapshots.NEVER;
    }
}
