package org.flinkcypher.jobs.output;

import java.io.IOException;
import java.util.List;
import org.flinkcypher.api.QueryOutput;
import org.flinkcypher.graph.Snapshots;

/** Where the results of a job go. Once a job has run, one of the last two methods is called, unless it was detached. */
public interface Destination {
    /** The snapshot that the job must close even if nothing changes. */
    default long neededSnapshot() {
        return Snapshots.INITIAL;
    }

    /** Adds the sinks to the job. */
    void attach(List<QueryOutput> outputs) throws IOException;

    /** The job has been submitted. */
    default void started() {}

    /** Comes before {@link #succeeded}, for each query that was failing at the end. */
    default void leftFailing(String query) {}

    /** The job has ended with its sources, or was stopped with a savepoint. */
    default void succeeded() throws IOException {}

    /** The job has failed or was cancelled. */
    default void failed() throws IOException {}
}
