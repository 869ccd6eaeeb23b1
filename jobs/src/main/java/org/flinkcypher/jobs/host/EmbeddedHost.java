package org.flinkcypher.jobs.host;

import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.cluster.Causes;
import org.flinkcypher.graph.change.QueryStatus;
import org.flinkcypher.jobs.host.embedded.EmbeddedCluster;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.source.DeadLetters;
import org.flinkcypher.jobs.source.reader.Parts;
import org.flinkcypher.jobs.table.ConnectorJars;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Display;
import org.flinkcypher.jobs.terminal.EmbeddedDisplay;

/** A cluster inside this process. It starts while the graph is opened and the queries are planned. */
final class EmbeddedHost extends JobHost {
    /** Network buffers grow with the square of the parallelism. */
    private static final int MOST_DEFAULT_PARALLELISM = 8;

    private static final long CHECK_MILLIS = 500;

    private final Path scratch = Files.createTempDirectory("flink-cypher-");
    private final JobMetrics intake = new JobMetrics();
    private final FutureTask<EmbeddedCluster> cluster;
    private final ProcessGuard guard = new ProcessGuard();
    private final boolean webUi;
    private volatile boolean submitted;
    private boolean outOfMemory;
    private String lastWords = "";

    EmbeddedHost(Console console, Configuration given, boolean webUi) throws IOException {
        super(console, new Configuration(given));
        this.webUi = webUi;
        writesTo(Disks.Use.TEMPORARY, given.getOptional(CoreOptions.TMP_DIRS).orElse(scratch.toString()));
        int cores = Runtime.getRuntime().availableProcessors();
        setDefault(CoreOptions.DEFAULT_PARALLELISM, Math.min(cores, MOST_DEFAULT_PARALLELISM));
        Configuration clusterSettings = new Configuration(settings());
        cluster = new FutureTask<>(() -> new EmbeddedCluster(clusterSettings, scratch, intake::registered, webUi));
        Thread starter = new Thread(cluster, "Cluster start");
        starter.setDaemon(true);
        starter.start();
        if (console.isOfProcess()) {
            guard.install(() -> {
                FileUtils.deleteQuietly(scratch.toFile());
                console.tell("error: Flink has ended the process, most likely for this reason: "
                        + outOfMemory("in one of its own threads"));
            });
        }
        console.showProgress(this::activity);
    }

    private EmbeddedCluster startedCluster() {
        return Objects.requireNonNull(Futures.getUnchecked(cluster));
    }

    @Override
    public boolean isEmbedded() {
        return true;
    }

    @Override
    public boolean isDetached() {
        return false;
    }

    @Override
    public Destination feeding(Display display) {
        return new EmbeddedDisplay(display);
    }

    @Override
    public String activity() {
        return submitted ? intake.describe() : "opening the graph";
    }

    @Override
    List<QueryStatus> statuses() {
        return intake.statuses();
    }

    @Override
    String moreMemory() {
        return moreHeap();
    }

    @Override
    StreamExecutionEnvironment createEnvironment() {
        // One process has no other machine to move to, and a restart would print rows twice.
        setDefault(RestartStrategyOptions.RESTART_STRATEGY, "none");
        if (webUi) {
            // Said now, before a live view takes over the terminal.
            console.tell("Flink's dashboard is at " + startedCluster().restAddress());
        }
        return new StreamExecutionEnvironment(settings());
    }

    @Override
    JobClient submit(String name) throws Exception {
        JobClient job = startedCluster().submit(environment(), name, ConnectorJars.of(settings()));
        submitted = true;
        return job;
    }

    @Override
    void await(JobClient job) throws Exception {
        CompletableFuture<JobExecutionResult> end = job.getJobExecutionResult();
        try {
            awaitWhileMemoryLasts(end);
            notices.omissions(end.get().getAllAccumulatorResults());
        } catch (InterruptedException e) {
            stop(job, end, e);
        } catch (ExecutionException | OutOfMemoryError e) {
            outOfMemory = e instanceof OutOfMemoryError
                    || (console.isOfProcess() && Causes.of(e).stream().anyMatch(OutOfMemoryError.class::isInstance));
            noteLatestCheckpoint(job);
            throw e;
        }
    }

    private void awaitWhileMemoryLasts(CompletableFuture<?> end) throws InterruptedException, ExecutionException {
        HeapWatch heap = new HeapWatch();
        while (true) {
            try {
                end.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                heap.check();
                if (console.isOfProcess() && isOneSnapshot() && heap.hasRunOut()) {
                    throw new OutOfMemoryError("Java heap space");
                }
                notices.lateSoFar(intake.count(Notices.LATE_CHANGES), System.nanoTime());
                notices.stalledFiles(intake.stalledFiles());
                tellStatuses();
            }
        }
    }

    /** Takes a savepoint, or says why there is none. */
    private void stop(JobClient job, CompletableFuture<?> end, InterruptedException signal)
            throws InterruptedException, ExecutionException, IOException {
        if (afterwards() == Afterwards.NOTHING) {
            cancel(job, end);
            return;
        } else if (!takesCheckpoints()) {
            cancel(job, end);
            lastWords = isOneSnapshot()
                    ? ""
                    : "No savepoint was taken, since the job takes no checkpoints. With --checkpoints it does.";
            throw signal;
        }
        String folder = settings()
                .getOptional(CheckpointingOptions.SAVEPOINT_DIRECTORY)
                .orElse(settings().get(CheckpointingOptions.CHECKPOINTS_DIRECTORY));
        try {
            lastWords = startedCluster()
                    .stopWithSavepoint(job, end, () -> intake.count(Parts.READING_METRIC), folder)
                    .map(savepoint -> howToResume("Stopped with a savepoint.", savepoint))
                    .orElse(
                            "No savepoint was taken, since the job reached the end of its input first. Its output is whole.");
        } catch (InterruptedException | ExecutionException failed) {
            cancel(job, end);
            lastWords = failed instanceof InterruptedException
                    ? "No savepoint was taken, since a second signal cancelled the job. "
                    : "No savepoint could be taken, because of the error below. ";
            noteLatestCheckpoint(job);
            throw failed;
        }
    }

    private void noteLatestCheckpoint(JobClient job) throws IOException {
        if (takesCheckpoints() && afterwards() != Afterwards.NOTHING) {
            String folder = settings().get(CheckpointingOptions.CHECKPOINTS_DIRECTORY) + "/" + job.getJobID();
            lastWords += ResumePoint.latestIn(folder)
                    .map(point -> howToResume("The last checkpoint is kept.", point.path()))
                    .orElse("");
        }
    }

    private String howToResume(String lead, String path) {
        if (afterwards() == Afterwards.SAME_COMMAND) {
            return lead + " The same command goes on from there.";
        }
        String plain = path.replaceFirst("^file:/+", "/");
        String quoted = plain.matches("[\\w/.:+-]+") ? plain : "'" + plain.replace("'", "'\\''") + "'";
        return lead + " To go on from there, run the same command with\n  --resume " + quoted;
    }

    @Override
    public void close() {
        console.endProgress();
        notices.lateInAll(intake.count(Notices.LATE_CHANGES));
        notices.deadLetters(intake.count(DeadLetters.METRIC), placeOfDeadLetters());
        if (!submitted && guard.wasSignalled() && !isOneSnapshot()) {
            lastWords = "No savepoint was taken, since the job had not started yet.";
        }
        if (!lastWords.isEmpty()) {
            console.tell(lastWords.strip());
        }
        try {
            // With no heap left the cluster would take minutes to close, and never would if the error has hit one of
            // its threads.
            if (!outOfMemory) {
                startedCluster().close();
            }
        } finally {
            guard.release();
            FileUtils.deleteQuietly(scratch.toFile());
        }
    }
}
