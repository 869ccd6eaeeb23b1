package org.flinkcypher.jobs.host;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.Display;
import org.jspecify.annotations.Nullable;

/** Where one job runs. Change its {@link #settings}, build the job on its {@link #environment}, then {@link #run} it. */
public abstract sealed class JobHost implements AutoCloseable permits EmbeddedHost, ClusterHost {
    /** What a user can do who has run out of memory. */
    public static final String MORE_MEMORY = "Give Java more, as with FLINK_CYPHER_OPTS=-Xmx8g, "
            + "or keep the state of a watch on disk with --state rocksdb.";

    final Console console;
    private final Configuration settings;
    private @Nullable StreamExecutionEnvironment environment;

    JobHost(Console console, Configuration settings) {
        this.console = console;
        this.settings = settings;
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

    private static boolean isCalledBy(String className) {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(className)));
    }

    /** The job's settings. They are fixed by the first call of {@link #environment}. */
    public final Configuration settings() {
        return settings;
    }

    /** Sets an option unless the user or the cluster has. */
    public final <T> void setDefault(ConfigOption<T> option, T value) {
        if (!settings.contains(option)) {
            settings.set(option, value);
        }
    }

    public final boolean takesCheckpoints() {
        return settings.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                .filter(interval -> !interval.isZero())
                .isPresent();
    }

    public final StreamExecutionEnvironment environment() {
        if (environment == null) {
            environment = createEnvironment();
        }
        return environment;
    }

    /**
     * Runs the job, whose sinks are attached already, and waits for its end unless it is detached. Interrupting the
     * thread stops it.
     *
     * @throws InterruptedException if it was stopped before it had its result or a savepoint
     */
    public final void run(String name, Destination destination) throws Exception {
        try {
            JobClient job = submit(name);
            if (isDetached()) {
                return;
            }
            destination.started();
            await(job);
        } catch (Exception | OutOfMemoryError e) {
            try {
                destination.failed();
            } catch (IOException suppressed) {
                e.addSuppressed(suppressed);
            }
            throw e;
        } finally {
            console.endProgress();
        }
        destination.succeeded();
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

    abstract StreamExecutionEnvironment createEnvironment();

    abstract JobClient submit(String name) throws Exception;

    abstract void await(JobClient job) throws Exception;

    @Override
    public abstract void close();
}
