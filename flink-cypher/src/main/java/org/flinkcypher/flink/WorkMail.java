package org.flinkcypher.flink;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.io.AvailabilityProvider;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.util.function.RunnableWithException;
import org.flinkcypher.cluster.Tasks;

/**
 * Runs a piece of work from a task's mailbox whenever any thread asks. Flink reads just one element of input between two
 * mails, and none under back pressure. So the work gives way to both, or a barrier would wait behind a whole backlog.
 */
final class WorkMail {
    private static final long MOST_NANOS_GIVEN_WAY = 2_000_000;

    private final MailboxExecutor mailbox;
    private final Environment environment;
    private final RunnableWithException work;
    private final AtomicBoolean isPosted = new AtomicBoolean();
    private boolean isGivingWay;
    private long givingWaySince;

    WorkMail(AbstractStreamOperator<?> operator, RunnableWithException work) {
        this.work = work;
        environment = operator.getContainingTask().getEnvironment();
        mailbox = Tasks.mailboxOf(operator);
    }

    void request() {
        if (isPosted.compareAndSet(false, true)) {
            post();
        }
    }

    private void post() {
        try {
            // Deferrable, or a task that stops for a savepoint would first work off its whole backlog.
            mailbox.execute(MailboxExecutor.MailOptions.deferrable(), this::deliver, "Work");
        } catch (RejectedExecutionException closed) {
            // The task has ended, and wants nothing more.
        }
    }

    private void deliver() throws Exception {
        for (AvailabilityProvider writer : environment.getAllWriters()) {
            if (!writer.isAvailable()) {
                CompletableFuture<?> unused = writer.getAvailableFuture().thenRun(this::post);
                return;
            }
        }
        if (givesWayToInput()) {
            post();
        } else {
            isPosted.set(false);
            work.run();
        }
    }

    private boolean givesWayToInput() {
        // The gate from a source that has ended stays available for good.
        boolean hasInput = Arrays.stream(environment.getAllInputGates())
                .anyMatch(gate -> gate.isAvailable() && !gate.isFinished());
        long now = System.nanoTime();
        givingWaySince = isGivingWay ? givingWaySince : now;
        isGivingWay = hasInput && now - givingWaySince < MOST_NANOS_GIVEN_WAY;
        return isGivingWay;
    }
}
