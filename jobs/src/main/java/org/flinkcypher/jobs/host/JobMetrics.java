package org.flinkcypher.jobs.host;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.flinkcypher.graph.change.QueryStatus;
import org.flinkcypher.jobs.source.DeadLetters;
import org.flinkcypher.jobs.source.reader.Parts;
import org.flinkcypher.jobs.source.reader.StalledFiles;

/** What an embedded job has read, and how its queries fare, by its metrics. */
final class JobMetrics {
    private static final String METRIC = "changesIn";
    private static final long RATE_WINDOW_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Set<String> COUNTS =
            Set.of(METRIC, DeadLetters.METRIC, Notices.LATE_CHANGES, Parts.READING_METRIC);

    private final Map<String, List<Metric>> counts = new ConcurrentHashMap<>();
    private final List<StalledFiles> stalled = new CopyOnWriteArrayList<>();
    private final Map<String, QueryStatus.Source> reports = new ConcurrentHashMap<>();
    private long windowStart = System.nanoTime();
    private long countAtWindowStart;
    private long perSecond;

    void registered(String name, Metric metric) {
        if (metric instanceof StalledFiles files) {
            stalled.add(files);
        } else if (metric instanceof QueryStatus.Source report) {
            reports.put(report.status().query(), report);
        } else if (COUNTS.contains(name)) {
            counts.computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>()).add(metric);
        }
    }

    /** A counter or gauge, summed over all subtasks. */
    long count(String name) {
        return counts.getOrDefault(name, List.of()).stream()
                .mapToLong(metric -> metric instanceof Counter counter
                        ? counter.getCount()
                        : ((Number) ((Gauge<?>) metric).getValue()).longValue())
                .sum();
    }

    List<QueryStatus> statuses() {
        return reports.values().stream().map(QueryStatus.Source::status).toList();
    }

    List<String> stalledFiles() {
        return stalled.stream().flatMap(files -> files.messages().stream()).toList();
    }

    synchronized String describe() {
        long count = count(METRIC);
        long now = System.nanoTime();
        if (now - windowStart >= RATE_WINDOW_NANOS) {
            perSecond = Math.round((count - countAtWindowStart) * 1e9 / (now - windowStart));
            windowStart = now;
            countAtWindowStart = count;
        }
        return String.format(Locale.ROOT, "%,d changes read, %,d a second", count, perSecond);
    }
}
