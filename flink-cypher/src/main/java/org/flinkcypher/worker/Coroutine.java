package org.flinkcypher.worker;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.flinkcypher.expression.PausableThread;
import org.jspecify.annotations.Nullable;

/**
 * Lets a piece of work stop in its midst and go on later. The work has a thread for its stack, but runs only while its caller
 * waits for it, so the two share state without locks.
 */
public final class Coroutine {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setThreadFactory(PausableThread::new)
            .setDaemon(true)
            .setNameFormat("flink-cypher-plan-%d")
            .build());

    private final Semaphore own = new Semaphore(0);
    private final Semaphore callers = new Semaphore(0);
    private boolean isUnderWay;
    private @Nullable Throwable failure;

    /** Whether some work has begun and not ended. */
    public boolean isUnderWay() {
        return isUnderWay;
    }

    /** Goes on with the work that has paused or, if there is none, starts this. Returns when it pauses or ends. */
    public void run(Runnable work) {
        if (isUnderWay) {
            own.release();
        } else {
            isUnderWay = true;
            THREADS.execute(() -> {
                try {
                    work.run();
                } catch (RuntimeException | Error e) {
                    failure = e;
                }
                PausableThread.onOffer(() -> {});
                isUnderWay = false;
                callers.release();
            });
        }
        callers.acquireUninterruptibly();
        Throwable thrown = failure;
        failure = null;
        if (thrown != null) {
            Throwables.throwIfUnchecked(thrown);
        }
    }

    /** Called by the work. */
    public void pause() {
        Preconditions.checkState(isUnderWay, "Only work that is under way can pause");
        callers.release();
        own.acquireUninterruptibly();
    }
}
