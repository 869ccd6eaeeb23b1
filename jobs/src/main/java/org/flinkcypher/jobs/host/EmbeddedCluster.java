package org.flinkcypher.jobs.host;

import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.UnmodifiableConfiguration;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetupBuilder;
import org.apache.flink.runtime.metrics.filter.DefaultReporterFilters;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.minicluster.RpcServiceSharing;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.flinkcypher.jobs.source.reader.Parts;

/** A Flink cluster on loopback for one job. Its one TaskManager starts last, sized for that job. */
final class EmbeddedCluster extends MiniCluster {
    private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();

    /** RocksDB's caches and write buffers. Nothing is allocated for heap state. */
    private static final MemorySize MANAGED_MEMORY = MemorySize.ofMebiBytes(512);

    /** Parts of one process cannot lose each other, but a long collection or a laptop's sleep would look so. */
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofDays(30);

    private final Configuration given;
    private final Settings settings;
    private final JobMetrics intake;
    private final boolean webUi;
    private FiniteTasks finite = new FiniteTasks(Set.of(), Set.of());

    private EmbeddedCluster(Configuration given, Settings settings, JobMetrics intake, boolean webUi) {
        super(settings);
        this.given = given;
        this.settings = settings;
        this.intake = intake;
        this.webUi = webUi;
    }

    /** @param scratch where all temporary files go */
    static EmbeddedCluster start(Configuration given, Path scratch, JobMetrics intake, boolean webUi) throws Exception {
        Configuration settings = new Configuration()
                .set(CoreOptions.TMP_DIRS, scratch.toString())
                .set(WebOptions.TMP_DIR, scratch.toString())
                .set(WebOptions.SUBMIT_ENABLE, false)
                .set(JobManagerOptions.ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, webUi ? "8081-8180" : "0")
                .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MANAGED_MEMORY)
                .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, HEARTBEAT_TIMEOUT)
                .set(ResourceManagerOptions.REQUIREMENTS_CHECK_DELAY, Duration.ZERO);
        settings.addAll(given);
        EmbeddedCluster cluster = new EmbeddedCluster(given, new Settings(settings), intake, webUi);
        cluster.start();
        return cluster;
    }

    JobClient submit(StreamGraph graph) throws Exception {
        JobGraph job = graph.getJobGraph();
        finite = FiniteTasks.of(graph, job);
        int slots = Arrays.stream(job.getVerticesAsArray())
                .mapToInt(JobVertex::getParallelism)
                .max()
                .orElseThrow();
        settings.changeable.set(TaskManagerOptions.NUM_TASK_SLOTS, slots);
        if (!given.contains(TaskManagerOptions.NETWORK_MEMORY_MIN)
                && !given.contains(TaskManagerOptions.NETWORK_MEMORY_MAX)) {
            settings.changeable.addAll(NetworkMemory.settingsFor(job));
        }
        startTaskManager();
        submitJob(job).get();
        return new MiniClusterJobClient(
                job.getJobID(),
                this,
                EmbeddedCluster.class.getClassLoader(),
                MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
    }

    SavepointStop stopOf(JobClient job, CompletableFuture<?> end) {
        return new SavepointStop(this, job, end, finite, () -> intake.count(Parts.READING_METRIC));
    }

    @Override
    protected boolean useLocalCommunication() {
        return true;
    }

    @Override
    protected DispatcherResourceManagerComponentFactory createDispatcherResourceManagerComponentFactory() {
        return new DefaultDispatcherResourceManagerComponentFactory(
                DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
                StandaloneResourceManagerFactory.getInstance(),
                new Dashboard(webUi));
    }

    @Override
    protected MetricRegistryImpl createMetricRegistry(Configuration config, long largestMessage) {
        return new MetricRegistryImpl(
                MetricRegistryConfiguration.fromConfiguration(config, largestMessage),
                ReporterSetupBuilder.METRIC_SETUP_BUILDER.fromConfiguration(
                        config, DefaultReporterFilters::metricsFromConfiguration, null)) {
            @Override
            public void register(Metric metric, String name, AbstractMetricGroup<?> group) {
                intake.registered(name, metric);
                super.register(metric, name, group);
            }
        };
    }

    /** Starts no TaskManager, and stays open to changes for the one that is started later. */
    private static final class Settings extends MiniClusterConfiguration {
        private final Configuration changeable;

        Settings(Configuration settings) {
            super(settings, 0, RpcServiceSharing.SHARED, null, HaServices.CONFIGURED, null);
            changeable = new Configuration(super.getConfiguration());
        }

        @Override
        public UnmodifiableConfiguration getConfiguration() {
            return new UnmodifiableConfiguration(changeable);
        }
    }
}
