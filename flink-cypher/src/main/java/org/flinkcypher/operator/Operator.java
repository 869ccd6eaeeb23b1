package org.flinkcypher.operator;

import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.index.VersionedCsr;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes of its inputs into changes of its output.
 *
 * <p>A snapshot is any number of {@link #accept} calls and then {@link #endSnapshot}. The initial snapshot always takes
 * place; a later one is skipped if it brings nothing. Batches are not netted, and a retraction may come before the row that
 * it cancels: only the sum at the snapshot's end is a valid bag. Checkpoints fall between snapshots, or inside the initial one, after {@link #suspend}.
 */
public interface Operator {
    /** The port of the rows that a step has {@linkplain OperatorContext#feedBack fed back}. */
    int FED_BACK = -1;

    long NO_PHASE = Long.MAX_VALUE;

    void accept(int port, Batch changes);

    /** The port has no more rows in the initial snapshot. A restore inside that snapshot says so again. */
    default void endInput(int port) {}

    /**
     * Does a bounded part of what is left of the initial snapshot, once all ports have ended.
     *
     * @return whether there may be more
     */
    default boolean loadSome() {
        return false;
    }

    /** For a step that takes rounds: all rows that any subtask fed back in the last round have been accepted. */
    default void endRound() {}

    /**
     * For such a step: a phase above 0 for which this subtask has work, or {@link #NO_PHASE}. Once no subtask has fed rows
     * back, all begin the least phase that any of them names.
     */
    default long nextPhase() {
        return NO_PHASE;
    }

    default void beginPhase(long phase) {}

    /** No subtask has a round or a phase left in this snapshot. */
    default void afterRounds() {}

    /** The index that this operator keeps for others to read. */
    default @Nullable VersionedCsr index() {
        return null;
    }

    default void endSnapshot() {}

    /**
     * Readies the operator for a checkpoint inside the initial snapshot: what it holds on the heap must go into state, or
     * be emitted. Then either it goes on, or a new operator does from that state, at any parallelism.
     */
    default void suspend() {}

    /** Before every checkpoint, and after any {@link #suspend}: what earlier snapshots have left on the heap must go into state. */
    default void save() {}

    /** The next snapshot in which the output changes even if no input does. */
    default long nextWakeUp() {
        return Snapshots.NEVER;
    }
}
