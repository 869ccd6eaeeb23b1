package org.flinkcypher.jobs.cli;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.flinkcypher.cluster.Causes;
import org.flinkcypher.error.CypherException;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.IdCollisionException;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.host.Disks;
import org.flinkcypher.jobs.host.JobFailure;
import org.flinkcypher.jobs.host.JobHost;
import org.flinkcypher.jobs.kafka.TopicException;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.bolt.BoltClient;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.terminal.ClosedOutputException;
import org.flinkcypher.jobs.terminal.Console;

/** What a command's end by an exception means to its user: an exit status and a message with no stack trace. */
record Failure(int status, String message, Throwable thrown) {
    static final int NONE = 0;
    static final int WHILE_RUNNING = 1;
    static final int WRONG_CALL = 2;
    static final int INTERRUPTED = 130;

    static Failure of(Throwable thrown) {
        // An interrupt closes the file that is being read, which would pass for bad data.
        if (!(thrown instanceof ExecutionException) && Thread.interrupted()) {
            return interrupted(thrown);
        }
        List<Throwable> causes = Causes.of(thrown);
        return causes.stream()
                .flatMap(cause -> known(cause, thrown).stream())
                .findFirst()
                .or(() -> Disks.noSpace(causes)
                        .map(words -> new Failure(
                                WHILE_RUNNING, "error: A disk is full (" + words + "). Free some space.", thrown)))
                .orElseGet(() -> unknown(causes.get(causes.size() - 1), thrown));
    }

    private static Optional<Failure> known(Throwable cause, Throwable thrown) {
        String message = "error: " + (cause instanceof CypherException coded ? coded.error() : cause.getMessage());
        if (cause instanceof UsageException
                || cause instanceof QueryException
                || cause instanceof RestoreException
                || cause instanceof DefinitionException
                || cause instanceof IllegalConfigurationException) {
            return Optional.of(new Failure(WRONG_CALL, message, thrown));
        } else if (cause instanceof JobFailure
                || cause instanceof BadDataException
                || cause instanceof TopicException
                || cause instanceof EvaluationException
                || cause instanceof IdCollisionException) {
            return Optional.of(new Failure(WHILE_RUNNING, message, thrown));
        } else if (cause instanceof BoltClient.RefusedException refused) {
            return Optional.of(new Failure(refused.isWrongCall() ? WRONG_CALL : WHILE_RUNNING, message, thrown));
        } else if (cause instanceof ClosedOutputException) {
            return Optional.of(new Failure(NONE, "", thrown));
        } else if (Causes.isCancellation(cause)) {
            return Optional.of(new Failure(WHILE_RUNNING, "error: The job was cancelled.", thrown));
        } else if (cause instanceof OutOfMemoryError) {
            return Optional.of(new Failure(
                    WHILE_RUNNING,
                    "error: Out of memory (" + cause.getMessage() + ")" + JobHost.moreHeap() + ".",
                    thrown));
        }
        return Optional.empty();
    }

    private static Failure unknown(Throwable root, Throwable thrown) {
        boolean inJob = thrown instanceof ExecutionException;
        if (!inJob
                && (root instanceof InterruptedException
                        || root instanceof CancellationException
                        || root instanceof ClosedByInterruptException)) {
            return interrupted(thrown);
        }
        // The library API and Flink's settings refuse arguments in this way.
        if (thrown.getClass() == IllegalArgumentException.class && thrown.getMessage() != null) {
            return new Failure(WRONG_CALL, "error: " + thrown.getMessage(), thrown);
        }
        boolean speaksForItself =
                root instanceof IOException && !(root instanceof FileSystemException) && root.getMessage() != null;
        return new Failure(
                WHILE_RUNNING,
                speaksForItself
                        ? "error: " + root.getMessage()
                        : "error: " + root + "\nRun the command with --debug to see where this was raised.",
                thrown);
    }

    private static Failure interrupted(Throwable thrown) {
        return new Failure(INTERRUPTED, "Stopped before the end.", thrown);
    }

    int report(Console console, boolean debug) {
        if (!message.isEmpty()) {
            console.tell(message);
        }
        if (debug) {
            console.tell(Throwables.getStackTraceAsString(thrown));
        }
        return status;
    }
}
