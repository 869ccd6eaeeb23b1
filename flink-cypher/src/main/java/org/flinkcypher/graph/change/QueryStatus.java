package org.flinkcypher.graph.change;

import java.io.Serializable;
import java.time.Instant;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * Whether a query is failing, for those who look only now and then.
 *
 * @param failures how often it has begun to fail, or was found failing, since the job last started
 * @param time the snapshot at which it last began to fail or, if it has, recovered
 * @param error that of the last failure
 */
public record QueryStatus(
        String query,
        int failures,
        boolean failing,
        long time,
        @Nullable QueryError error) implements Serializable {
    /** The metric {@code failing} is one of these, so that a host in the same process can read the whole status. */
    public interface Source {
        QueryStatus status();
    }

    public static QueryStatus sound(String query) {
        return new QueryStatus(query, 0, false, Snapshots.INITIAL, null);
    }

    public QueryStatus failingSince(long snapshot, QueryError cause) {
        return new QueryStatus(query, failing ? failures : failures + 1, true, snapshot, cause);
    }

    public QueryStatus recoveredAt(long snapshot) {
        return new QueryStatus(query, failures, false, snapshot, error);
    }

    @Override
    public String toString() {
        String when = time == Snapshots.INITIAL
                ? "the initial graph"
                : Instant.ofEpochMilli(time).toString();
        if (failing) {
            return "The query " + query + " is failing as of " + when + ", and shows nothing new until it recovers.\n"
                    + error;
        }
        return "The query " + query + (failures == 0 ? " has not failed." : " has recovered as of " + when + ".");
    }
}
