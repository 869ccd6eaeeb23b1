package org.flinkcypher.operator;

import java.util.List;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.jspecify.annotations.Nullable;

/** What an operator's host gives it. */
public interface OperatorContext {
    /** Passes on changes, in batches of about {@link Batch#MAX_ROWS} rows at most. */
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

    /** False where no input changes after the initial snapshot, so that nothing needs keeping or retracting later. */
    boolean hasLaterChanges();

    /** False where no input row of this operator ever has a negative weight. True is always safe. */
    boolean mayRetract();

    StateSpace state();

    Shards shards();

    /** A name for a piece of this operator's state that no other operator uses. */
    String stateName(String part);

    /** The {@link #stateName} of the operator that feeds a port from within this stage. */
    String inputStateName(int port, String part);

    /** Whether rows with this routing key come to this subtask. */
    boolean owns(long key);

    /** Throws if the query was cancelled. Long loops call it now and then. */
    void checkCancelled();

    /** Over a resident graph, the {@link SharedIndex} that stands in for the operator's last port. */
    default <T> @Nullable T sharedIndex(Class<T> type) {
        return null;
    }
}
