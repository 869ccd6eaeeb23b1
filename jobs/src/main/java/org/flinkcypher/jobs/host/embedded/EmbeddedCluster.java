package org.flinkcypher.jobs.host.embedded;

import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.Reference;

/**
 * A {@link MiniCluster} on loopback for one job. It starts before that job is known, with room for a usual one, and starts
 * again for a larger one.
 */
public final class EmbeddedCluster {
    private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();
    /** RocksDB's caches and write buffers. Nothing is allocated for heap state. */
    private static final MemorySize MANAGED_MEMORY = MemorySize.ofMebiBytes(512);
    /** Parts of one process cannot lose each other, but a long collection or a laptop's sleep would look so. */
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofDays(30);

    private static final long SECONDS_TO_CLOSE = 15;

    private final Configuration settings;
    private final String listener;
    /** Loading it is most of a start, so a second start keeps it. */
    private final RpcSystem rpc;

    private final TaskManagerSize usualSize;
    private MiniCluster cluster;
    private FiniteTasks finite = new FiniteTasks(Set.of(), Set.of());

    /**
     * @param scratch where all temporary files go
     * @param metrics hears of each metric, with its name
     */
    public EmbeddedCluster(Configuration given, Path scratch, BiConsumer<String, Metric> metrics, boolean dashboard)
            throws Exception {
        settings = new Configuration()
                .set(CoreOptions.TMP_DIRS, scratch.toString())
                .set(WebOptions.TMP_DIR, scratch.toString())
                .set(WebOptions.SUBMIT_ENABLE, false)
                .set(JobManagerOptions.ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, dashboard ? "8081-8180" : "0")
                .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MANAGED_MEMORY)
                .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, HEARTBEAT_TIMEOUT)
                .set(ResourceManagerOptions.REQUIREMENTS_CHECK_DELAY, Duration.ZERO);
        settings.addAll(given);
        settings.set(RestFilter.DASHBOARD, dashboard);
        listener = MetricListeners.add(settings, metrics);
        rpc = RpcSystem.load(settings);
        usualSize = TaskManagerSize.usual(Math.max(1, settings.get(CoreOptions.DEFAULT_PARALLELISM)));
        cluster = start(usualSize.addedTo(settings), rpc);
    }

    private static MiniCluster start(Configuration settings, RpcSystem rpc) throws Exception {
        MiniCluster started = new MiniCluster(
                new MiniClusterConfiguration.Builder()
                        .setConfiguration(settings)
                        .setNumSlotsPerTaskManager(settings.get(TaskManagerOptions.NUM_TASK_SLOTS))
                        .build(),
                () -> Reference.borrowed(rpc));
        started.start();
        return started;
    }

    public URI restAddress() {
        return cluster.getRestAddress().join();
    }

    /** @param jars of connectors */
    public JobClient submit(StreamExecutionEnvironment environment, String name, List<URL> jars) throws Exception {
        StreamGraph graph = environment.getStreamGraph();
        graph.setJobName(name);
        graph.setClasspath(jars);
        JobGraph job = graph.getJobGraph();
        finite = FiniteTasks.of(graph, job);
        TaskManagerSize needed = TaskManagerSize.neededBy(job);
        if (!usualSize.covers(needed)) {
            if (settings.get(RestFilter.DASHBOARD)) {
                // The user has been told this one.
                settings.set(
                        RestOptions.BIND_PORT, Integer.toString(restAddress().getPort()));
            }
            cluster.closeAsync().join();
            cluster = start(needed.addedTo(settings), rpc);
        }
        cluster.submitJob(job).get();
        return new MiniClusterJobClient(
                job.getJobID(),
                cluster,
                EmbeddedCluster.class.getClassLoader(),
                MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
    }

    /**
     * @param reading how many subtasks of finite sources have not reached their end
     * @return the savepoint, or nothing if the job has reached its own end first
     * @throws ExecutionException if the job fails, or no savepoint can be taken
     */
    public Optional<String> stopWithSavepoint(
            JobClient job, CompletableFuture<?> end, LongSupplier reading, String folder)
            throws InterruptedException, ExecutionException {
        return new SavepointStop(cluster, job, end, finite, reading).into(folder);
    }

    /** The job has ended, so a task that Flink has failed to stop is left to the end of the process. */
    public void close() {
        try (rpc) {
            cluster.closeAsync()
                    .copy()
                    .completeOnTimeout(null, SECONDS_TO_CLOSE, TimeUnit.SECONDS)
                    .join();
        } finally {
            MetricListeners.remove(listener);
        }
    }
}
