package org.flinkcypher.jobs.host;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jline.utils.Signals;

/** Keeps a process with an embedded cluster from ending in the middle of its job without a word. */
final class ProcessGuard {
    /** The first asks for a savepoint, the second cancels the job, the third waits for nothing. */
    private static final int SIGNALS_TO_HALT = 3;

    private static final int STATUS_FAILED = 1;
    private static final int STATUS_INTERRUPTED = 130;

    private final AtomicInteger received = new AtomicInteger();
    private volatile boolean released;

    /**
     * Turns signals into interrupts of the calling thread. Under the JVM's own handlers, Flink's shutdown hooks would
     * remove a running job's files.
     *
     * @param lastWords runs if Flink ends the process, as it does when one of its own threads dies
     */
    void install(Runnable lastWords) {
        Thread command = Thread.currentThread();
        for (String signal : List.of("INT", "TERM", "HUP")) {
            Signals.register(signal, () -> {
                if (received.incrementAndGet() >= SIGNALS_TO_HALT) {
                    Runtime.getRuntime().halt(STATUS_INTERRUPTED);
                }
                command.interrupt();
            });
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!released) {
                try {
                    lastWords.run();
                } finally {
                    Runtime.getRuntime().halt(STATUS_FAILED);
                }
            }
        }));
    }

    boolean wasSignalled() {
        return received.get() > 0;
    }

    void release() {
        released = true;
    }
}
