package org.flinkcypher.cluster;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.util.SerializedThrowable;

/** Unwraps the failure of a job. */
public final class Causes {
    /** Flink fails a job with one of these words, and leaves out the exception behind them. */
    private static final List<String> UNWRITTEN_CHECKPOINT = Stream.of(
                    CheckpointFailureReason.CHECKPOINT_ASYNC_EXCEPTION,
                    CheckpointFailureReason.FINALIZE_CHECKPOINT_FAILURE,
                    CheckpointFailureReason.IO_EXCEPTION)
            .map(CheckpointFailureReason::message)
            .toList();

    private Causes() {}

    /** From the outermost to the root, with the exceptions that Flink has serialized in their own classes again. */
    public static List<Throwable> of(Throwable thrown) {
        return Throwables.getCausalChain(thrown).stream()
                .map(cause -> SerializedThrowable.get(cause, Causes.class.getClassLoader()))
                .flatMap(cause -> Throwables.getCausalChain(cause).stream())
                .toList();
    }

    public static boolean isCancellation(Throwable cause) {
        return cause instanceof JobCancellationException;
    }

    public static boolean isUnwrittenCheckpoint(Throwable cause) {
        return UNWRITTEN_CHECKPOINT.stream().anyMatch(String.valueOf(cause.getMessage())::contains);
    }
}
