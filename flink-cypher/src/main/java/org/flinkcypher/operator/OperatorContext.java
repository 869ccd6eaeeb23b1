package org.flinkcypher.operator;

import java.util.List;
import java.util.function.Supplier;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.index.VersionedCsr;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/** What an operator's host gives it. */
public interface OperatorContext {
    /** Passes on changes, in batches of about {@link Batch#MAX_ROWS} rows at most. Later steps may run meanwhile. */
    void emit(Batch changes);

    /**
     * Records, or with a negative weight takes back, an error. While one stands at a snapshot's end, the queries that read
     * this operator fail.
     *
     * @param row the leading input columns behind it, with null for those that are not at hand
     */
    void fail(EvaluationException error, List<Object> row, long weight);

    /** The snapshot under way. */
    long time();

    /**
     * For a step that reads the clock, a time that is shown by the first snapshot after the initial graph that the plan has been given since it was last
     * started. It is the same in all subtasks, and {@link Snapshots#NEVER} while it is not known.
     */
    default long start() {
        return Snapshots.NEVER;
    }

    /** False where no input changes after the initial snapshot, so that nothing needs keeping or retracting later. */
    boolean hasLaterChanges();

    /** False where no input row of this operator ever has a negative weight. True is always safe. */
    boolean mayRetract();

    StateSpace state();

    Shards shards();

    /** A name for a piece of this operator's state that no other operator uses. */
    String stateName(String part);

    /** The index of the operator that feeds a port. It holds the rows of this subtask's keys, or of all. */
    VersionedCsr index(int port);

    /** For a plan that was installed later, the snapshot at which it began to read that index. Earlier times read as it. */
    default long indexedSince(int port) {
        return Snapshots.INITIAL;
    }

    /** The one object of this name among the operators of a subtask. */
    <T> T shared(String name, Class<T> type, Supplier<T> maker);

    /**
     * For {@link Operator#loadSome}: one of the index's shards that this operator has not been given yet, also before a
     * restore, or -1.
     */
    int nextShard(VersionedCsr index);

    /** Whether some step takes what is {@linkplain #dealOut dealt out}, and other workers can help with it. */
    default boolean canDealOut() {
        return false;
    }

    /** Sends a batch whole to that step in the next worker in turn. */
    default void dealOut(Batch rows) {
        throw new IllegalStateException("No step takes these rows");
    }

    /** Sends rows, by their first column, to the port {@link Operator#FED_BACK}, for the next round of this snapshot. */
    void feedBack(Batch rows);

    /** Whether rows with this routing key come to this subtask. */
    boolean owns(long key);

    /** Throws if the query was cancelled. Long loops call it now and then. */
    void checkCancelled();

    /** Over a resident graph, the {@link SharedIndex} that stands in for the operator's last port. */
    default <T> @Nullable T sharedIndex(Class<T> type) {
        return null;
    }
}
