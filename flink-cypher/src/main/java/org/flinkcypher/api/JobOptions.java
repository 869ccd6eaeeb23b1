package org.flinkcypher.api;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.Snapshots;

/**
 * How a job runs. Start from {@link #batch} or {@link #continuous}. Times are epoch milliseconds.
 *
 * @param every the milliseconds between snapshots, or 0 for a batch job
 * @param asOf the time of a batch job's one snapshot, or {@link #LATEST}
 * @param until how far the clock runs on once all sources have ended
 * @param keepAll whether the store keeps every table and column, so that any edit of a query restores from a savepoint
 * @param key the columns by which a changelog is partitioned, if any
 */
public record JobOptions(
        long every,
        long asOf,
        long until,
        Map<String, Object> parameters,
        boolean fastOperators,
        boolean keepAll,
        List<String> key) {
    /** The time of the last change. */
    public static final long LATEST = Snapshots.NEVER;

    /** One snapshot, after the last change. */
    public static JobOptions batch() {
        return batch(LATEST);
    }

    public static JobOptions batch(long asOf) {
        return new JobOptions(0, asOf, Snapshots.INITIAL, Map.of(), true, false, List.of());
    }

    /** A snapshot at each multiple of {@code every} since the epoch. */
    public static JobOptions continuous(Duration every) {
        if (every.toMillis() < 1) {
            throw new IllegalArgumentException("Snapshots must be at least a millisecond apart");
        }
        return new JobOptions(every.toMillis(), LATEST, Snapshots.INITIAL, Map.of(), true, false, List.of());
    }

    public boolean isContinuous() {
        return every > 0;
    }

    public JobOptions withUntil(long time) {
        return new JobOptions(every, asOf, time, parameters, fastOperators, keepAll, key);
    }

    /** The values are Cypher's: {@code Long}, {@code Double}, {@code BigDecimal}, {@code String}, {@code List} and so on. */
    public JobOptions withParameters(Map<String, Object> values) {
        return new JobOptions(
                every, asOf, until, Collections.unmodifiableMap(new HashMap<>(values)), fastOperators, keepAll, key);
    }

    public JobOptions withFastOperators(boolean on) {
        return new JobOptions(every, asOf, until, parameters, on, keepAll, key);
    }

    public JobOptions withKeepAll(boolean on) {
        return new JobOptions(every, asOf, until, parameters, fastOperators, on, key);
    }

    /**
     * Lets {@link CypherGraph#run} give its changelog in parallel. The changes of rows that agree in these columns stay in one
     * subtask, and in order.
     */
    public JobOptions withKey(String... columns) {
        return new JobOptions(every, asOf, until, parameters, fastOperators, keepAll, List.of(columns));
    }
}
