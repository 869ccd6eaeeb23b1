package org.flinkcypher.flink;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A Flink cluster in this JVM, for the tests of one class. Checkpoints are taken only when a test asks for one. */
public final class TestCluster implements BeforeAllCallback, AfterAllCallback, AutoCloseable {
    public static final String HEAP = "hashmap";
    static final String ROCKSDB = "rocksdb";

    private static final long PATIENCE_SECONDS = 120;

    private final Multimap<String, Metric> metrics = Multimaps.synchronizedMultimap(ArrayListMultimap.create());
    private MiniCluster cluster;
    private Path folder;

    /** One with settings of its own, which the caller closes. */
    static TestCluster with(Configuration settings) throws Exception {
        TestCluster own = new TestCluster();
        own.open(settings);
        return own;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        open(new Configuration());
    }

    private void open(Configuration given) throws Exception {
        folder = Files.createTempDirectory("flink-cypher-test");
        Configuration configuration =
                new Configuration(given).set(RestOptions.BIND_PORT, "0").set(RestOptions.BIND_ADDRESS, "127.0.0.1");
        configuration.setString("jobmanager.bind-host", "127.0.0.1");
        configuration.setString("taskmanager.bind-host", "127.0.0.1");
        // Then some peers have a shortcut, and others serialize their messages.
        configuration.setString("taskmanager.load-balance.mode", "SLOTS");
        configuration.setString("taskmanager.memory.network.min", "128m");
        configuration.setString("taskmanager.memory.network.max", "128m");
        cluster =
                new MiniCluster(new MiniClusterConfiguration.Builder()
                        .setConfiguration(configuration)
                        .setNumTaskManagers(2)
                        .setNumSlotsPerTaskManager(4)
                        .build()) {
                    @Override
                    protected MetricRegistryImpl createMetricRegistry(Configuration settings, long largestMessage) {
                        return new MetricRegistryImpl(
                                MetricRegistryConfiguration.fromConfiguration(settings, largestMessage)) {
                            @Override
                            public void register(Metric metric, String name, AbstractMetricGroup<?> group) {
                                metrics.put(name, metric);
                            }
                        };
                    }
                };
        cluster.start();
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        close();
    }

    @Override
    public void close() throws IOException {
        cluster.closeAsync().join();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    public Configuration plain(int parallelism, String backend) {
        return new Configuration()
                .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
                .set(StateBackendOptions.STATE_BACKEND, backend);
    }

    /** Asks for unaligned checkpoints, as a cluster's defaults might. */
    public Configuration durable(int parallelism, String backend) {
        return plain(parallelism, backend)
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofDays(1))
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString())
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                .set(CheckpointingOptions.ENABLE_UNALIGNED, true)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 2)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO);
    }

    public Configuration resuming(String savepoint, int parallelism, String backend) {
        return durable(parallelism, backend).set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }

    public Job start(Configuration configuration, Graph graph, String query, JobOptions options, Transcript transcript)
            throws Exception {
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(configuration);
        transcript.attach(CypherJob.plan(graph, Map.of("query", query), options)
                .addTo(environment)
                .get(0));
        return start(environment, transcript);
    }

    /** A job that goes on while some of its queries fail. */
    Job start(Configuration configuration, CypherJob job, Map<String, Transcript> transcripts) throws Exception {
        StreamExecutionEnvironment environment = new StreamExecutionEnvironment(configuration);
        job.isolatingFailures()
                .addTo(environment)
                .forEach(output -> transcripts.get(output.schema().name()).attach(output));
        return start(environment, transcripts.values().iterator().next());
    }

    public Job start(StreamExecutionEnvironment environment) throws Exception {
        return start(environment, new Transcript());
    }

    public Job start(JobGraph job) throws Exception {
        return start(job, new Transcript());
    }

    private Job start(StreamExecutionEnvironment environment, Transcript transcript) throws Exception {
        return start(environment.getStreamGraph().getJobGraph(), transcript);
    }

    private Job start(JobGraph job, Transcript transcript) throws Exception {
        metrics.clear();
        cluster.submitJob(job).get();
        return new Job(job.getJobID(), transcript);
    }

    public final class Job implements AutoCloseable {
        private final JobID id;
        private final Transcript transcript;
        private final CompletableFuture<JobResult> result;

        private Job(JobID id, Transcript transcript) {
            this.id = id;
            this.transcript = transcript;
            result = cluster.requestJobResult(id);
        }

        void awaitSnapshot(long time) throws Exception {
            await(() -> transcript.isCompleteThrough(time));
        }

        void await(BooleanSupplier condition) throws Exception {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
            for (boolean over = false; !condition.getAsBoolean(); Thread.sleep(5)) {
                if (over) {
                    awaitEnd();
                }
                if (over || System.nanoTime() > deadline) {
                    throw new AssertionError("Waited in vain, after " + transcript.messages());
                }
                over = result.isDone();
            }
        }

        /** Throws what the job failed with. */
        public void awaitEnd() throws Exception {
            result.get(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .toJobExecutionResult(getClass().getClassLoader());
        }

        /** A counter or gauge, summed over all subtasks. */
        long metric(String name) {
            return List.copyOf(metrics.get(name)).stream()
                    .mapToLong(metric -> metric instanceof Counter counter
                            ? counter.getCount()
                            : (Long) ((Gauge<?>) metric).getValue())
                    .sum();
        }

        /** Takes a checkpoint, and gives its sizes. */
        CompletedCheckpointStats checkpoint() throws Exception {
            await(this::isRunning);
            String path = cluster.triggerCheckpoint(id).get();
            await(() ->
                    latestCheckpoint() != null && path.equals(latestCheckpoint().getExternalPath()));
            return latestCheckpoint();
        }

        public String stopWithSavepoint() throws Exception {
            await(this::isRunning);
            String path = cluster.stopWithSavepoint(id, folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
                    .get();
            awaitEnd();
            return path;
        }

        private CompletedCheckpointStats latestCheckpoint() {
            return cluster.getArchivedExecutionGraph(id)
                    .join()
                    .getCheckpointStatsSnapshot()
                    .getHistory()
                    .getLatestCompletedCheckpoint();
        }

        private boolean isRunning() {
            // In this order: a job that is still starting lists no tasks.
            return cluster.getJobStatus(id).join() == JobStatus.RUNNING
                    && Set.of(ExecutionState.RUNNING, ExecutionState.FINISHED).containsAll(taskStates());
        }

        private List<ExecutionState> taskStates() {
            return Streams.stream(cluster.getArchivedExecutionGraph(id).join().getAllExecutionVertices())
                    .map(AccessExecutionVertex::getExecutionState)
                    .toList();
        }

        /** Checkpoints until the sources that have ended are gone, which they are only after a checkpoint. */
        void awaitFinishedSources(int tasks) throws Exception {
            await(this::isRunning);
            while (Collections.frequency(taskStates(), ExecutionState.FINISHED) < tasks) {
                cluster.triggerCheckpoint(id).exceptionally(declined -> "").get();
            }
        }

        @Override
        public void close() {
            if (!result.isDone()) {
                var unused = cluster.cancelJob(id);
                result.join();
            }
        }
    }
}
