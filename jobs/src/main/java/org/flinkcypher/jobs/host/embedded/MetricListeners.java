package org.flinkcypher.jobs.host.embedded;

import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Hands a cluster's metrics to a listener in the same process. Flink finds this class as a service. */
public final class MetricListeners implements MetricReporterFactory {
    private static final String REPORTER = "flink-cypher";
    private static final String LISTENER = "listener";
    /** A reporter's settings are text, so they name the listener by an id. */
    private static final Map<String, BiConsumer<String, Metric>> BY_ID = new ConcurrentHashMap<>();

    /** @return the id to {@link #remove} it by */
    static String add(Configuration settings, BiConsumer<String, Metric> listener) {
        String id = UUID.randomUUID().toString();
        BY_ID.put(id, listener);
        Configuration reporter = MetricOptions.forReporter(settings, REPORTER);
        reporter.set(MetricOptions.REPORTER_FACTORY_CLASS, MetricListeners.class.getName());
        reporter.setString(LISTENER, id);
        // Such a list turns all other reporters off.
        settings.getOptional(MetricOptions.REPORTERS_LIST)
                .filter(names -> !names.isBlank())
                .ifPresent(names -> settings.set(MetricOptions.REPORTERS_LIST, names + "," + REPORTER));
        return id;
    }

    static void remove(String id) {
        BY_ID.remove(id);
    }

    @Override
    public MetricReporter createMetricReporter(Properties settings) {
        return new Reporter(Objects.requireNonNull(BY_ID.get(settings.getProperty(LISTENER))));
    }

    private record Reporter(BiConsumer<String, Metric> listener) implements MetricReporter {
        @Override
        public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
            listener.accept(name, metric);
        }

        /** A count still matters after its task has ended. */
        @Override
        public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

        @Override
        public void open(MetricConfig settings) {}

        @Override
        public void close() {}
    }
}
