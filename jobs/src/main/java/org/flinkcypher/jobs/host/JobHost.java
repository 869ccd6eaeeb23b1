package org.flinkcypher.jobs.host;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.Savepoint;
import org.flinkcypher.cluster.Causes;
import org.flinkcypher.cluster.ProgramConfig;
import org.flinkcypher.graph.change.QueryStatus;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.source.DeadLetters;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Display;
import org.jspecify.annotations.Nullable;

/** Where one job runs. Change its {@link #settings}, build the job on its {@link #environment}, then {@link #run} it. */
public abstract sealed class JobHost implements AutoCloseable permits EmbeddedHost, ClusterHost {
    final Console console;
    final Notices notices;
    final CompletableFuture<JobExecutionResult> left = new CompletableFuture<>();
    private final Configuration settings;
    private final Map<Disks.Use, String> folders = new EnumMap<>(Disks.Use.class);
    private boolean oneSnapshot;
    private Afterwards afterwards = Afterwards.RESUME_OPTION;
    private @Nullable StreamExecutionEnvironment environment;

    /** How a user goes on from a job that was stopped. */
    public enum Afterwards {
        RESUME_OPTION,
        /** The command finds its newest checkpoint by itself. */
        SAME_COMMAND,
        /** Its checkpoints go with the process, so it needs no savepoint. */
        NOTHING
    }

    JobHost(Console console, Configuration settings) {
        this.console = console;
        this.settings = settings;
        notices = new Notices(console);
    }

    /**
     * @param given the Flink settings on the command line, which win over all others
     * @param webUi whether an embedded cluster serves Flink's dashboard
     */
    public static JobHost open(Console console, Configuration given, boolean webUi) throws IOException {
        return isUnderFlinkClient() ? new ClusterHost(console, given) : new EmbeddedHost(console, given, webUi);
    }

    /** Whether Flink has called the main method, from {@code flink run} or in a JobManager. */
    public static boolean isUnderFlinkClient() {
        return isCalledBy("org.apache.flink.client.program.PackagedProgram");
    }

    /** Whether this process is a JobManager, which a command must not end. */
    public static boolean isInJobManager() {
        return isUnderFlinkClient() && !isCalledBy("org.apache.flink.client.cli.CliFrontend");
    }

    /** Goes on from "Out of memory" for this process, and has no full stop. */
    public static String moreHeap() {
        return " with a heap of about " + (Runtime.getRuntime().maxMemory() >> 20)
                + " MB. Give Java more, as with FLINK_CYPHER_OPTS=-Xmx"
                + Math.max(8, 2 * (Runtime.getRuntime().maxMemory() >> 30)) + "g";
    }

    private static boolean isCalledBy(String className) {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(className)));
    }

    /** The job's settings. They are fixed by the first call of {@link #environment}. */
    public final Configuration settings() {
        return settings;
    }

    /** Sets an option that the job can do without, unless the user or the cluster has, or the cluster forbids it. */
    public final <T> void setDefault(ConfigOption<T> option, T value) {
        if (!settings.contains(option) && maySet(option)) {
            settings.set(option, value);
        }
    }

    private boolean maySet(ConfigOption<?> option) {
        return new ProgramConfig(settings).maySet(option.key());
    }

    /** After a refusal: whether Flink has called the main method again for a job that it recovers, and that now goes on. */
    public boolean recovers(Supplier<String> name) {
        return false;
    }

    /** For a job of one snapshot, which keeps no state for later and so takes no checkpoints. */
    public final void setOneSnapshot() {
        oneSnapshot = true;
        settings.removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);
    }

    public final void stopsFor(Afterwards next) {
        afterwards = next;
    }

    final Afterwards afterwards() {
        return afterwards;
    }

    /** A job of this name that has outlived the process that started it. */
    public Optional<JobClient> findRunning(String name) throws Exception {
        return Optional.empty();
    }

    final boolean isOneSnapshot() {
        return oneSnapshot;
    }

    /** Notes a folder or topic that the job writes to, for messages. */
    public final void writesTo(Disks.Use use, String place) {
        folders.put(use, place);
    }

    /** Such as "in letters", or empty if that is not known. */
    final String placeOfDeadLetters() {
        String given = folders.get(Disks.Use.DEAD_LETTERS);
        if (given != null) {
            return "in " + (isTopic(given) ? given : Paths.shown(Paths.of(given)));
        }
        return settings.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                .map(folder -> "in " + Paths.shown(Paths.of(folder + "/" + DeadLetters.USUAL_FOLDER)))
                .orElse("");
    }

    private static boolean isTopic(String place) {
        return place.startsWith("kafka://");
    }

    public final boolean takesCheckpoints() {
        return settings.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                .filter(interval -> !interval.isZero())
                .isPresent();
    }

    public final StreamExecutionEnvironment environment() {
        if (environment == null) {
            String savepoint = settings.get(StateRecoveryOptions.SAVEPOINT_PATH);
            if (savepoint != null) {
                ResumePoint point = new ResumePoint(savepoint);
                point.read().backend().ifPresent(written -> useBackendOf(point, written));
                if (maySet(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE)) {
                    // Every operator of this job is ours, and those that hold the graph check what they restore.
                    settings.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
                }
            }
            environment = createEnvironment();
        }
        return environment;
    }

    /** Only a savepoint can go from one backend to the other. */
    private void useBackendOf(ResumePoint checkpoint, Savepoint.Backend written) {
        boolean ofRocksDb = written == Savepoint.Backend.ROCKSDB;
        if (ofRocksDb && !settings.contains(StateBackendOptions.STATE_BACKEND)) {
            settings.set(StateBackendOptions.STATE_BACKEND, "rocksdb");
        }
        if (ofRocksDb ? keepsStateOnHeap() : usesRocksDb()) {
            String before = ofRocksDb ? "rocksdb" : "heap";
            String now = ofRocksDb ? "heap" : "rocksdb";
            throw new UsageException("The checkpoint " + Paths.shown(Paths.of(checkpoint.path()))
                    + " was written with --state " + before + ", and cannot be read with --state " + now
                    + ". Resume with --state " + before
                    + ". To change the backend, then stop that job with a savepoint,"
                    + " and resume from the savepoint with --state " + now + ".");
        }
    }

    private boolean usesRocksDb() {
        return backend().contains("rocksdb");
    }

    final boolean keepsStateOnHeap() {
        return backend().contains("hashmap");
    }

    /** A short name, or that of a class. */
    private String backend() {
        return settings.get(StateBackendOptions.STATE_BACKEND).toLowerCase(Locale.ROOT);
    }

    /**
     * Runs the job, whose sinks are attached already, and waits for its end unless it is detached. Interrupting the
     * thread stops it.
     *
     * @throws JobFailure also if the job has ended well, but with a query that is still failing
     * @throws InterruptedException if it was stopped before it had its result or a savepoint
     */
    public final void run(String name, Destination destination) throws Exception {
        run(() -> submit(name), job -> destination.started(), destination);
    }

    /** The same for a job that keeps its results to itself, and may be running already. */
    public final void runOrJoin(String name, Optional<JobClient> running, Consumer<JobClient> started)
            throws Exception {
        run(() -> running.isPresent() ? running.get() : submit(name), started, outputs -> {});
    }

    /** Stops waiting for the job, which goes on, and fails the command with this message. Any thread may call it. */
    public final void leave(String reason) {
        left.completeExceptionally(new JobFailure(reason, null));
    }

    private void run(Callable<JobClient> start, Consumer<JobClient> started, Destination destination) throws Exception {
        try {
            JobClient job = start.call();
            if (isDetached()) {
                return;
            }
            started.accept(job);
            await(job);
        } catch (Exception | OutOfMemoryError e) {
            // Before the destination removes its files, which may be what fills the disk.
            Optional<String> explained = explain(Causes.of(e));
            try {
                destination.failed();
            } catch (IOException suppressed) {
                e.addSuppressed(suppressed);
            }
            if (explained.isPresent()) {
                throw new JobFailure(explained.get(), e);
            }
            throw e;
        } finally {
            console.endProgress();
        }
        List<QueryStatus> failing = new ArrayList<>();
        for (QueryStatus status : statuses()) {
            if (status.failing()) {
                failing.add(status);
                destination.leftFailing(status.query());
            } else {
                notices.status(status, System.nanoTime());
            }
        }
        destination.succeeded();
        if (!failing.isEmpty()) {
            throw new JobFailure(
                    failing.stream()
                            .sorted(Comparator.comparing(QueryStatus::query))
                            .map(status -> String.valueOf(status.error()))
                            .collect(Collectors.joining("\nerror: ")),
                    null);
        }
    }

    /** A job of one snapshot tells of its errors only at its end. */
    final void tellStatuses() {
        if (!oneSnapshot) {
            statuses().forEach(status -> notices.status(status, System.nanoTime()));
        }
    }

    /** The latest that is known of each query, in a job that goes on while one fails. */
    abstract List<QueryStatus> statuses();

    private Optional<String> explain(List<Throwable> causes) {
        return causes.stream()
                .filter(OutOfMemoryError.class::isInstance)
                .findFirst()
                .map(lack -> outOfMemory(String.valueOf(lack.getMessage())))
                .or(() -> disks().explain(causes));
    }

    final String outOfMemory(String kind) {
        return "Out of memory (" + kind + ")" + moreMemory()
                + (keepsStateOnHeap() ? ", or keep the state on disk with --state rocksdb." : ".");
    }

    private Disks disks() {
        Disks disks = new Disks(isEmbedded() ? Disks::freeOnLocalDisk : path -> Long.MAX_VALUE);
        Map<Disks.Use, String> all = new EnumMap<>(folders);
        if (takesCheckpoints()) {
            settings.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                    .ifPresent(folder -> all.put(Disks.Use.CHECKPOINTS, folder));
            settings.getOptional(CheckpointingOptions.SAVEPOINT_DIRECTORY)
                    .ifPresent(folder -> all.put(Disks.Use.SAVEPOINTS, folder));
        }
        if (usesRocksDb()) {
            all.compute(
                    Disks.Use.ROCKSDB,
                    (use, none) -> settings.toMap()
                            .getOrDefault("state.backend.rocksdb.localdir", folders.get(Disks.Use.TEMPORARY)));
        }
        all.values().removeIf(JobHost::isTopic);
        all.forEach(disks::add);
        return disks;
    }

    /** Cancels a job and waits until it has let go of its files. */
    static void cancel(JobClient job, CompletableFuture<?> end) {
        CompletableFuture.allOf(job.cancel(), end)
                .exceptionally(cancelled -> null)
                .join();
    }

    public abstract boolean isEmbedded();

    /** Whether the command returns as soon as the job is submitted. */
    public abstract boolean isDetached();

    /** Brings results from the job to a display in this process. */
    public abstract Destination feeding(Display display);

    /** One line on what the job is doing. */
    public abstract String activity();

    /** Goes on from "Out of memory" with the advice of this kind of host, and has no full stop. */
    abstract String moreMemory();

    abstract StreamExecutionEnvironment createEnvironment();

    abstract JobClient submit(String name) throws Exception;

    abstract void await(JobClient job) throws Exception;

    @Override
    public abstract void close();
}
