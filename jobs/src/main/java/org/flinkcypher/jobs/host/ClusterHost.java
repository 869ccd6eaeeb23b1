package org.flinkcypher.jobs.host;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.Destination;
import org.flinkcypher.jobs.output.Display;
import org.flinkcypher.jobs.output.RemoteDisplay;
import org.flinkcypher.jobs.output.UsageException;

/** The cluster that Flink's client submits to, under that cluster's own configuration. */
final class ClusterHost extends JobHost {
    ClusterHost(Console console, Configuration given) {
        super(console, withClusterSettings(given));
    }

    private static Configuration withClusterSettings(Configuration given) {
        Configuration settings = Configuration.fromMap(StreamExecutionEnvironment.getExecutionEnvironment()
                .getConfiguration()
                .toMap());
        settings.addAll(given);
        return settings;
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
    public String activity() {
        return "running on the cluster";
    }

    @Override
    StreamExecutionEnvironment createEnvironment() {
        if (!takesCheckpoints()) {
            // A second attempt would start from nothing and repeat what the first has written.
            settings().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        }
        return StreamExecutionEnvironment.getExecutionEnvironment(settings());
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
        CompletableFuture<?> end = job.getJobExecutionResult();
        try {
            end.get();
        } catch (InterruptedException e) {
            cancel(job, end);
            throw e;
        }
    }

    @Override
    public void close() {}
}
