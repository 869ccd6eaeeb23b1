package org.flinkcypher.jobs.serve.link;

import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.error.QueryError;
import org.jspecify.annotations.Nullable;

/**
 * How a continuous query fares.
 *
 * @param time the snapshot of its answer, if it has one
 * @param changes the rows that have come or gone since the job started
 * @param topicErrors by topic, why it is no longer written
 */
public record QueryState(
        String name,
        Phase phase,
        @Nullable Long time,
        @Nullable QueryError error,
        long rows,
        long changes,
        long changesPerSecond,
        long lagMillis,
        long workMillis,
        long stateBytes,
        Map<String, String> topicErrors,
        @Nullable String plan)
        implements Serializable {
    public enum Phase {
        STARTING,
        CURRENT,
        FAILING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Of one that the job has not taken up yet. */
    public static QueryState unheardOf(String name) {
        return new QueryState(name, Phase.STARTING, null, null, 0, 0, 0, 0, 0, 0, Map.of(), null);
    }
}
