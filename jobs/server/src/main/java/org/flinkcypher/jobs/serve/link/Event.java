package org.flinkcypher.jobs.serve.link;

import java.io.Serializable;
import java.util.List;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** What a job tells its server. */
public sealed interface Event extends Serializable {
    sealed interface Reply extends Event {
        long id();
    }

    sealed interface OfFollowed extends Event {
        String query();
    }

    /** The graph is loaded. */
    record Loaded() implements Event {}

    /** Part of an answer. */
    record Rows(long id, List<String> columns, Batch rows) implements Reply {}

    /**
     * The end of an answer, or word that there is none.
     *
     * @param time null where there is no answer. A failing query may still have its last one.
     */
    record Answered(
            long id,
            List<String> columns,
            @Nullable Long time,
            @Nullable QueryError error) implements Reply {}

    record Described(long id, long time, long lagMillis, List<QueryState> queries) implements Reply {}

    /** Part of the changes of the snapshot under way. */
    record Changes(String query, long time, List<String> columns, Batch rows) implements OfFollowed {}

    /** That snapshot is whole, or the query has recovered with it. */
    record Complete(String query, long time) implements OfFollowed {}

    record Failing(String query, long time, QueryError error) implements OfFollowed {}

    /** The rows so far no longer stand, and no more changes follow unless they are asked for again. */
    record Restarted(String query) implements OfFollowed {}
}
