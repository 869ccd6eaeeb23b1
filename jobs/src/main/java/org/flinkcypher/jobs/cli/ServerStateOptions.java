package org.flinkcypher.jobs.cli;

import com.google.common.io.Closer;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.host.ResumePoint;
import org.flinkcypher.jobs.output.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The folder in which {@code serve} keeps its checkpoints and its queries, and from which it goes on by itself. */
final class ServerStateOptions {
    /** As text, since its enum has another name in Flink 1.20. */
    private static final ConfigOption<String> CLAIM_MODE = ConfigOptions.key(StateRecoveryOptions.RESTORE_MODE.key())
            .stringType()
            .noDefaultValue();

    @Option(
            names = "--checkpoints",
            paramLabel = "DIR",
            description =
                    "Keep checkpoints and queries in this folder, and go on from the newest there. Default: nothing outlasts the process.")
    @Nullable
    String folder;

    @Option(
            names = "--checkpoint-every",
            paramLabel = "D",
            converter = Converters.Interval.class,
            description = CheckpointOptions.INTERVAL)
    @Nullable
    Duration interval;

    boolean isKept() {
        return folder != null;
    }

    /** Returns the server's folder. */
    String open(JobHost host, Closer closer) throws IOException {
        if (folder == null && !host.isEmbedded()) {
            throw new UsageException(
                    "On a cluster, serve needs --checkpoints: a folder that this machine and all of the cluster's can reach.");
        }
        String place = Folders.created(folder == null ? temporaryFolder(closer).toString() : folder, "checkpoints")
                .toString();
        URI uri = Paths.of(place).toUri();
        if (host.isEmbedded() && uri.getScheme().equals("file")) {
            // On a cluster the job has one server by itself.
            FileChannel lock = closer.register(FileChannel.open(
                    Path.of(uri.getPath(), ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            if (!takes(lock)) {
                throw new UsageException("Another server is using " + folder + ". Stop it, or choose another folder.");
            }
        }

        host.stopsFor(folder == null ? JobHost.Afterwards.NOTHING : JobHost.Afterwards.SAME_COMMAND);
        return place;
    }

    /** @param isAwaited whether a source or an output commits at checkpoints, which are otherwise only of use for a restart */
    void takeCheckpoints(JobHost host, String place, boolean isAwaited) {
        if (isAwaited || folder != null || interval != null || host.takesCheckpoints()) {
            CheckpointOptions.turnOn(host, interval);
            host.settings().set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, place);
        }
    }

    /** The newest checkpoint or savepoint in the folder, unless Flink's own setting names another. */
    Optional<ResumePoint> resumePoint(JobHost host, String place) throws IOException {
        if (!host.settings().contains(StateRecoveryOptions.SAVEPOINT_PATH)) {
            ResumePoint.latestIn(place).ifPresent(point -> {
                host.settings().set(StateRecoveryOptions.SAVEPOINT_PATH, point.path());
                // Flink then deletes it once it has a newer one, so that restarts do not fill the folder.
                host.setDefault(CLAIM_MODE, "CLAIM");
            });
        }
        return host.settings().getOptional(StateRecoveryOptions.SAVEPOINT_PATH).map(ResumePoint::new);
    }

    private static boolean takes(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    static Path temporaryFolder(Closer closer) throws IOException {
        Path made = Files.createTempDirectory("flink-cypher-serve-");
        closer.register(() -> FileUtils.deleteQuietly(made.toFile()));
        return made;
    }
}
