package org.flinkcypher.state.cache;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that the caches of all subtasks may take together.
 *
 * <p>Only its own thread can shrink a cache. So caches above an equal share start to shrink before the budget is used
 * up, which leaves the others room to grow into even while a large one is idle.
 */
public final class CacheBudget {
    private static final CacheBudget SHARED =
            new CacheBudget(Runtime.getRuntime().maxMemory() / 5 * 2);

    private final long limit;
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong usedByFilters = new AtomicLong();
    private final AtomicInteger caches = new AtomicInteger();

    public CacheBudget(long limit) {
        this.limit = limit;
    }

    /** The budget of this JVM: two fifths of its heap. */
    public static CacheBudget shared() {
        return SHARED;
    }

    public long limit() {
        return limit;
    }

    public long used() {
        return used.get() + usedByFilters.get();
    }

    /** What each cache may take if all want more. */
    long share() {
        return limit / Math.max(1, caches.get());
    }

    void join() {
        caches.incrementAndGet();
    }

    void leave(long bytes, long filterBytes) {
        used.addAndGet(-bytes);
        usedByFilters.addAndGet(-filterBytes);
        caches.decrementAndGet();
    }

    void charge(long bytes) {
        used.addAndGet(bytes);
    }

    /** Filters are not evicted, since each saves many reads. They get half of the budget at most. */
    boolean tryChargeFilter(long bytes) {
        if (bytes > 0 && usedByFilters.get() + bytes > limit / 2) {
            return false;
        }
        usedByFilters.addAndGet(bytes);
        return true;
    }

    boolean mustShrink(long cacheBytes) {
        long room = limit - usedByFilters.get();
        long share = room / Math.max(1, caches.get());
        return cacheBytes > share / 8 && used.get() > (cacheBytes > share ? room / 8 * 7 : room);
    }
}
