package org.flinkcypher.graph.change;

import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** An element of a query's output. Times ascend, and are {@link Snapshots#INITIAL} throughout a batch job. */
public sealed interface ResultMessage {
    long time();

    /**
     * Net changes of one snapshot: the query's columns and then, with bindings, the binding's map. A weight says how often
     * its row comes or goes, also in a batch job.
     */
    record Rows(long time, Batch rows) implements ResultMessage {}

    /** All rows of the snapshots up to and including {@code time} have been emitted by this subtask. */
    record Complete(long time) implements ResultMessage {}

    /**
     * The query has no answer from the snapshot at {@code time} on. No rows or marks follow until it recovers; the next rows
     * are then the difference from the last answer shown. It is said again after a restore, and when another row takes the blame.
     *
     * @param error null in all subtasks but one; a gathered stream has only that one's message
     */
    record Failing(long time, @Nullable QueryError error) implements ResultMessage {}
}
