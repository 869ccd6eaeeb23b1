package org.flinkcypher.state.cache;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one subtask holds in memory and, when the budget says so, writes out buffered changes and evicts pages.
 * Eviction is by the clock algorithm, with a hand that moves from shard to shard.
 */
public final class PageCache {
    /** Changes that wait in memory to be put into pages. */
    public interface Buffer {
        long bufferedBytes();

        void spill();
    }

    /** The holder of pages. */
    public interface Evictor {
        /** Evicts the shard's pages that have not been used since the last call. */
        void sweep(int shard);
    }

    private final @Nullable CacheBudget budget;
    private final int shardCount;
    private final long reportingStep;
    private final List<Buffer> buffers = new ArrayList<>();
    private final List<Evictor> evictors = new ArrayList<>();
    private long pageBytes;
    private long bufferBytes;
    private long waitingBytes;
    private long filterBytes;
    private long reportedBytes;
    private boolean underPressure;
    private boolean spilling;
    private int hand;

    public PageCache(CacheBudget budget, int shardCount) {
        this.budget = budget;
        this.shardCount = shardCount;
        reportingStep = Math.min(1 << 16, budget.limit() / 64);
        budget.join();
    }

    private PageCache() {
        budget = null;
        shardCount = 1;
        reportingStep = Long.MAX_VALUE;
    }

    /** A cache that keeps everything. */
    public static PageCache unbounded() {
        return new PageCache();
    }

    public boolean isBounded() {
        return budget != null;
    }

    public void addBuffer(Buffer buffer) {
        buffers.add(buffer);
    }

    public void addEvictor(Evictor evictor) {
        evictors.add(evictor);
    }

    public void removeBuffer(Buffer buffer) {
        buffers.remove(buffer);
    }

    public void removeEvictor(Evictor evictor) {
        evictors.remove(evictor);
    }

    /** Counts rows that wait on the heap for the end of a snapshot. Their holder asks {@link #hasRoomForWaitingRows}. */
    public void chargeWaitingRows(long bytes) {
        waitingBytes += bytes;
        reportNowAndThen();
    }

    public long waitingBytes() {
        return waitingBytes;
    }

    public boolean hasRoomForWaitingRows() {
        return budget == null || waitingBytes <= budget.share() / 4;
    }

    public void chargePages(long bytes) {
        pageBytes += bytes;
        reportNowAndThen();
    }

    public void chargeBuffers(long bytes) {
        bufferBytes += bytes;
        reportNowAndThen();
    }

    /** Asks for room for a filter, or with a negative number gives it back. */
    public boolean tryChargeFilter(long bytes) {
        boolean granted = budget != null && budget.tryChargeFilter(bytes);
        filterBytes += granted ? bytes : 0;
        return granted;
    }

    /** Makes room if need be. Call it only where no structure is half changed. */
    public void relieve() {
        if (underPressure && !spilling) {
            spillLargestBuffer();
            evict();
        }
    }

    /** Like {@link #relieve}, but leaves buffers alone, so it is safe between the pages of a write. */
    public void evict() {
        if (!underPressure) {
            return;
        }
        long target = pageBytes - (pageBytes + bufferBytes) / 16;
        for (int step = 0; step < 2 * shardCount && pageBytes > Math.max(0, target); step++) {
            hand = (hand + 1) % shardCount;
            for (Evictor evictor : evictors) {
                evictor.sweep(hand);
            }
        }
        report();
    }

    /** Gives up room to other caches that have grown since this one was last used. */
    public void yieldRoom() {
        report();
        for (long before = Long.MAX_VALUE; underPressure && reportedBytes < before; ) {
            before = reportedBytes;
            relieve();
        }
    }

    /** Returns everything to the budget. Call it once, last. */
    public void close() {
        if (budget != null) {
            budget.leave(reportedBytes, filterBytes);
        }
    }

    private void spillLargestBuffer() {
        if (bufferBytes <= pageBytes) {
            return;
        }
        Buffer largest = buffers.get(0);
        for (Buffer buffer : buffers) {
            if (buffer.bufferedBytes() > largest.bufferedBytes()) {
                largest = buffer;
            }
        }
        spilling = true;
        largest.spill();
        spilling = false;
        report();
    }

    private void reportNowAndThen() {
        if (Math.abs(pageBytes + bufferBytes + waitingBytes - reportedBytes) > reportingStep) {
            report();
        }
    }

    private void report() {
        if (budget != null) {
            long bytes = pageBytes + bufferBytes + waitingBytes;
            budget.charge(bytes - reportedBytes);
            reportedBytes = bytes;
            underPressure = budget.mustShrink(bytes);
        }
    }
}
