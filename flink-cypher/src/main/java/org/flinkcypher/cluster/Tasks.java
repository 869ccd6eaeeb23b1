package org.flinkcypher.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.io.AvailabilityProvider;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** What an operator needs of the task that runs it. */
public final class Tasks {
    private Tasks() {}

    public static MailboxExecutor mailboxOf(AbstractStreamOperator<?> operator) {
        return operator.getContainingTask()
                .getMailboxExecutorFactory()
                .createExecutor(operator.getOperatorConfig().getChainIndex());
    }

    /** Where the operator may put files that do not outlive it. */
    public static Path scratchFolder(AbstractStreamOperator<?> operator) {
        return operator.getContainingTask()
                .getEnvironment()
                .getIOManager()
                .getSpillingDirectories()[0]
                .toPath();
    }

    /** An object that is the same for all operators in one TaskManager, and for no others. */
    public static Object taskManagerOf(AbstractStreamOperator<?> operator) {
        return operator.getContainingTask().getEnvironment().getIOManager();
    }

    /** Whether some output has no room, so that the task reads no input. */
    public static boolean isBackPressured(AbstractStreamOperator<?> operator) {
        return !Arrays.stream(operator.getContainingTask().getEnvironment().getAllWriters())
                .allMatch(AvailabilityProvider::isAvailable);
    }

    public static BooleanSupplier isCancelled(AbstractStreamOperator<?> operator) {
        return operator.getContainingTask()::isCanceled;
    }

    /** Thrown, it ends a task that is being cancelled, and does not count as a failure. */
    public static RuntimeException cancellation() {
        return new CancelTaskException();
    }

    /** Thrown, it fails the job whatever its restart strategy. */
    public static RuntimeException withoutRestart(Throwable cause) {
        return new SuppressRestartsException(cause);
    }

    /** Cancels a checkpoint here and downstream, in a way that does not count among the failed ones. */
    public static void cancelCheckpoint(AbstractStreamOperator<?> operator, long id) throws IOException {
        operator.getContainingTask()
                .abortCheckpointOnBarrier(
                        id,
                        new CheckpointException(CheckpointFailureReason.CHECKPOINT_DECLINED_ON_CANCELLATION_BARRIER));
    }

    /** Whether the job stops with this checkpoint. */
    public static boolean stopsAt(CheckpointOptions checkpoint) {
        return checkpoint.getCheckpointType() instanceof SavepointType savepoint && savepoint.isSynchronous();
    }
}
