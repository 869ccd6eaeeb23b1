package org.flinkcypher.jobs.host;

import com.google.common.collect.Maps;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.cluster.ProgramConfig;
import org.flinkcypher.graph.change.QueryStatus;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Display;
import org.flinkcypher.jobs.terminal.RemoteDisplay;

/** The cluster that Flink's client submits to, under that cluster's own configuration. */
final class ClusterHost extends JobHost {
    /** Accumulators reach the JobManager only with heartbeats, so asking more often would show nothing new. */
    private static final long ASK_SECONDS = 5;

    private final Configuration given;
    private volatile long late;
    private List<QueryStatus> statuses = List.of();

    ClusterHost(Console console, Configuration given) {
        super(console, ofCluster());
        this.given = given;
        settings().addAll(given);
    }

    private static Configuration ofCluster() {
        return Configuration.fromMap(StreamExecutionEnvironment.getExecutionEnvironment()
                .getConfiguration()
                .toMap());
    }

    @Override
    public boolean recovers(Supplier<String> name) {
        return isInJobManager() && new RemoteCluster(settings()).isHighlyAvailable() && RecoveredJob.goesOn(name.get());
    }

    @Override
    public boolean isEmbedded() {
        return false;
    }

    @Override
    public boolean isDetached() {
        return isInJobManager() || !settings().get(DeploymentOptions.ATTACHED);
    }

    @Override
    public Destination feeding(Display display) {
        if (isDetached()) {
            throw new UsageException("A detached job has no standard output. Say where its results go, as with --out.");
        }
        return new RemoteDisplay(display);
    }

    @Override
    public Optional<JobClient> findRunning(String name) throws Exception {
        return isInJobManager() ? Optional.empty() : new RemoteCluster(settings()).findRunning(name);
    }

    @Override
    public String activity() {
        return "running on the cluster";
    }

    @Override
    List<QueryStatus> statuses() {
        return statuses;
    }

    @Override
    String moreMemory() {
        return " on the cluster. Raise its taskmanager.memory.process.size or the job's parallelism";
    }

    @Override
    StreamExecutionEnvironment createEnvironment() {
        Configuration cluster = ofCluster();
        ProgramConfig program = new ProgramConfig(cluster);
        // The JobManager may have a strategy that this client's configuration lacks.
        if (!takesCheckpoints()
                && (program.maySet(RestartStrategyOptions.RESTART_STRATEGY.key()) || restartsJobs(cluster))) {
            // A second attempt would start from nothing and repeat what the first has written.
            settings().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        }
        Map<String, String> before = cluster.toMap();
        Map<String, String> changes = Maps.filterEntries(
                settings().toMap(), setting -> !setting.getValue().equals(before.get(setting.getKey())));
        // What was given with -D may be a secret.
        program.checkMaySet(Maps.transformEntries(
                changes, (key, value) -> given.containsKey(key) ? "as on the command line" : value));
        return StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(changes));
    }

    private boolean restartsJobs(Configuration cluster) {
        return settings()
                .getOptional(RestartStrategyOptions.RESTART_STRATEGY)
                .map(strategy -> !Set.of("none", "off", "disable").contains(strategy.toLowerCase(Locale.ROOT)))
                .orElseGet(() -> cluster.contains(CheckpointingOptions.CHECKPOINTING_INTERVAL));
    }

    @Override
    JobClient submit(String name) throws Exception {
        PrintStream before = System.out;
        if (isDetached()) {
            // Scripts read the job's id from the line that Flink prints, and here no results share the stream.
            System.setOut(new PrintStream(console.out(), true, StandardCharsets.UTF_8));
        }
        try {
            return environment().executeAsync(name);
        } finally {
            System.setOut(before);
        }
    }

    @Override
    void await(JobClient job) throws Exception {
        CompletableFuture<JobExecutionResult> end = left.applyToEither(job.getJobExecutionResult(), result -> result);
        Thread onSignal = new Thread(() -> tellOfSignal(job));
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            Map<String, Object> accumulators = awaitTelling(job, end).getAllAccumulatorResults();
            noteNews(accumulators);
            notices.omissions(accumulators);
        } catch (InterruptedException e) {
            cancel(job, end);
            askForNews(job);
            throw e;
        } catch (ExecutionException e) {
            askForNews(job);
            throw e;
        } finally {
            removeShutdownHook(onSignal);
            notices.lateInAll(late);
        }
    }

    private static void removeShutdownHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, as it should.
        }
    }

    private JobExecutionResult awaitTelling(JobClient job, CompletableFuture<JobExecutionResult> end)
            throws InterruptedException, ExecutionException {
        while (true) {
            try {
                return end.get(ASK_SECONDS, TimeUnit.SECONDS);
            } catch (TimeoutException stillRunning) {
                askForNews(job);
                notices.lateSoFar(late, System.nanoTime());
                tellStatuses();
            }
        }
    }

    private void askForNews(JobClient job) throws InterruptedException {
        try {
            noteNews(job.getAccumulators().get(ASK_SECONDS, TimeUnit.SECONDS));
        } catch (ExecutionException | TimeoutException unanswered) {
            // The last count stands. A cluster that has gone also fails the wait for the job.
        }
    }

    private void noteNews(Map<String, Object> accumulators) {
        if (accumulators.get(Notices.LATE_CHANGES) instanceof Long count) {
            late = Math.max(late, count);
        }
        statuses = accumulators.values().stream()
                .filter(QueryStatus.class::isInstance)
                .map(QueryStatus.class::cast)
                .toList();
    }

    /** A signal ends Flink's client, which is not the job. */
    private void tellOfSignal(JobClient job) {
        notices.lateInAll(late);
        console.tell("No savepoint was taken, since only this client was stopped and not the job on the cluster."
                + " To stop that with a savepoint, run\n  flink stop " + job.getJobID());
    }

    @Override
    public void close() {}
}
