package org.flinkcypher.jobs.cli;

import com.google.common.base.Throwables;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.host.ResumePoint;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether, where and how often {@code watch} takes checkpoints, and where it resumes from. */
final class CheckpointOptions {
    static final String INTERVAL = "The time between checkpoints. Default: 10s.";
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(10);
    private static final int NAME_DIGITS = 16;

    @Option(
            names = "--checkpoints",
            paramLabel = "DIR",
            description = "Take checkpoints into this folder. A job whose sources do not end always takes them, "
                    + "by default into a folder of its own under%n~/.local/state/flink-cypher.")
    @Nullable
    String folder;

    @Option(
            names = "--checkpoint-every",
            paramLabel = "D",
            converter = Converters.Interval.class,
            description = INTERVAL)
    @Nullable
    Duration interval;

    @Option(
            names = "--resume",
            paramLabel = "PATH",
            description = "Go on from a checkpoint or savepoint, or from the newest one in a folder.")
    @Nullable
    String resume;

    /**
     * @param endless whether any of the job's sources goes on for ever
     * @param identity all that tells this watch from others; it names the default folder
     */
    void applyTo(JobHost host, Console console, boolean endless, List<String> identity) {
        Configuration settings = host.settings();
        if (!endless
                && folder == null
                && interval == null
                && !settings.contains(StateRecoveryOptions.SAVEPOINT_PATH)
                && !host.takesCheckpoints()) {
            return;
        }
        turnOn(host, interval);
        if (folder != null) {
            settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, created(folder));
        } else if (host.takesCheckpoints() && !settings.contains(CheckpointingOptions.CHECKPOINTS_DIRECTORY)) {
            String usual = usualFolder(host, identity);
            settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, created(usual));
            console.tell("Checkpoints go to " + usual);
        }
    }

    /** @param interval null for that of Flink's settings, or else the usual one */
    static void turnOn(JobHost host, @Nullable Duration interval) {
        if (interval != null || !host.settings().contains(CheckpointingOptions.CHECKPOINTING_INTERVAL)) {
            host.settings()
                    .set(
                            CheckpointingOptions.CHECKPOINTING_INTERVAL,
                            Objects.requireNonNullElse(interval, USUAL_INTERVAL));
        }

        host.setDefault(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
        host.setDefault(
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    }

    /** What the job goes on from, by {@code --resume} or by Flink's own setting, which this fills in. */
    Optional<ResumePoint> resumePoint(JobHost host) throws IOException {
        if (resume != null) {
            ResumePoint point = ResumePoint.latestIn(resume)
                    .orElseThrow(() -> new UsageException("There is no checkpoint or savepoint in " + resume + "."));
            host.settings().set(StateRecoveryOptions.SAVEPOINT_PATH, point.path());
        }
        return host.settings().getOptional(StateRecoveryOptions.SAVEPOINT_PATH).map(ResumePoint::new);
    }

    /** A running job deletes each checkpoint when it has taken the next, so one that resumes beside it often finds none. */
    static Exception explain(Exception failure, JobHost host) throws IOException {
        String from = host.settings().get(StateRecoveryOptions.SAVEPOINT_PATH);
        boolean isMissed = from != null
                && Throwables.getStackTraceAsString(failure)
                        .contains(new Path(from).getParent().getPath())
                && new Path(from).getName().startsWith("chk-")
                && ResumePoint.latestIn(from).isEmpty();
        return isMissed
                ? new UsageException("The checkpoint " + from + " is gone, as happens while its job still runs. "
                        + "Stop that job, and resume from the folder of its checkpoints.")
                : failure;
    }

    private static String created(String folder) {
        return Folders.created(folder, "checkpoints").toString();
    }

    private static String usualFolder(JobHost host, List<String> identity) {
        if (!host.isEmbedded()) {
            throw new UsageException("The cluster names no folder for checkpoints. "
                    + "Give --checkpoints one that all its machines can reach.");
        }
        return StateFolder.create().resolve(folderName(identity)).toString();
    }

    static String folderName(List<String> identity) {
        Hasher hasher = Hashing.sha256().newHasher();
        identity.forEach(part -> hasher.putInt(part.length()).putUnencodedChars(part));
        return "watch-" + hasher.hash().toString().substring(0, NAME_DIGITS);
    }
}
