package org.flinkcypher.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Lets a piece of work stop in its midst and go on later, while only one thread ever runs. Tests so stay repeatable. */
final class Turns {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());

    private final Semaphore own = new Semaphore(0);
    private final Semaphore callers = new Semaphore(0);
    private boolean isUnderWay;
    private Throwable failure;

    boolean isUnderWay() {
        return isUnderWay;
    }

    /** Goes on with the work that has stopped or, if there is none, starts this. Returns when it stops or ends. */
    void take(Runnable work) {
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
                isUnderWay = false;
                callers.release();
            });
        }
        callers.acquireUninterruptibly();
        if (failure != null) {
            Throwables.throwIfUnchecked(failure);
        }
    }

    /** Called by the work. */
    void stop() {
        assertThat(isUnderWay).as("work that may wait").isTrue();
        callers.release();
        own.acquireUninterruptibly();
    }
}
