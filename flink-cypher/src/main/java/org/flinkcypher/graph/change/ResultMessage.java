package org.flinkcypher.graph.change;

import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;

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
}
