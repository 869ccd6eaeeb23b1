package org.flinkcypher.jobs.host;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.time.Duration;

/** Tells when the heap is as good as full: the JVM would go on collecting garbage for minutes before it said so. */
final class HeapWatch {
    private static final Duration WINDOW = Duration.ofSeconds(10);
    private static final double MOST_TIME_COLLECTING = 0.9;
    private static final double FULL_HEAP = 0.7;
    private static final int LEAST_COLLECTIONS = 5;

    /** The JVM clears this before it throws an {@link OutOfMemoryError}, in whichever thread. */
    private final SoftReference<Object> canary = new SoftReference<>(new Object());

    private long windowStart = System.nanoTime();
    private Collecting before = Collecting.soFar();

    private record Collecting(long count, long millis) {
        static Collecting soFar() {
            long count = 0;
            long millis = 0;
            for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
                count += collector.getCollectionCount();
                millis += collector.getCollectionTime();
            }
            return new Collecting(count, millis);
        }
    }

    /**
     * Whether the heap has run out at some time. A thread of Flink's may have swallowed that error, and lost its work. Only for a
     * job that keeps collecting garbage: after minutes without a collection this can be true in error.
     */
    boolean hasRunOut() {
        return canary.get() == null;
    }

    void check() {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - windowStart);
        Collecting now = Collecting.soFar();
        if (elapsed.compareTo(WINDOW) < 0) {
            return;
        }
        Runtime runtime = Runtime.getRuntime();
        boolean stalled = now.millis() - before.millis() > MOST_TIME_COLLECTING * elapsed.toMillis()
                && runtime.totalMemory() - runtime.freeMemory() > FULL_HEAP * runtime.maxMemory();
        if (!stalled) {
            windowStart = System.nanoTime();
            before = now;
        } else if (now.count() - before.count() >= LEAST_COLLECTIONS) {
            throw new OutOfMemoryError("Java heap space");
        }
    }
}
