package org.flinkcypher.jobs.host;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.flinkcypher.jobs.source.DeadLetters;

/** How many changes an embedded job has read, and how fast, by the graph store's metric. */
final class Intake {
    private static final String METRIC = "changesIn";
    private static final long RATE_WINDOW_NANOS = Duration.ofSeconds(1).toNanos();

    private final List<Counter> counters = new CopyOnWriteArrayList<>();
    private final List<Counter> deadLetters = new CopyOnWriteArrayList<>();
    private long windowStart = System.nanoTime();
    private long countAtWindowStart;
    private long perSecond;

    void registered(String name, Metric metric) {
        if (name.equals(METRIC) && metric instanceof Counter counter) {
            counters.add(counter);
        } else if (name.equals(DeadLetters.METRIC) && metric instanceof Counter counter) {
            deadLetters.add(counter);
        }
    }

    long deadLetters() {
        return deadLetters.stream().mapToLong(Counter::getCount).sum();
    }

    synchronized String describe() {
        long count = counters.stream().mapToLong(Counter::getCount).sum();
        long now = System.nanoTime();
        if (now - windowStart >= RATE_WINDOW_NANOS) {
            perSecond = Math.round((count - countAtWindowStart) * 1e9 / (now - windowStart));
            windowStart = now;
            countAtWindowStart = count;
        }
        return String.format(Locale.ROOT, "%,d changes read, %,d a second", count, perSecond);
    }
}
