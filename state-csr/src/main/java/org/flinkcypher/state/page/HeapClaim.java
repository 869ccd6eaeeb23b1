package org.flinkcypher.state.page;

import java.util.function.Supplier;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** The part of the memory budget that one working structure takes, such as a hash table that lasts for a snapshot. */
public final class HeapClaim {
    /** Spilling less than this would cost more than it frees. */
    private static final long LEAST_BYTES_TO_SPILL = 256 << 10;

    private static final int SLOT_BYTES = 32;

    private final StateSpace state;
    private final Supplier<String> owner;
    private final PageCache cache;
    private long bytes;

    /** @param owner a name of state, with which {@link StateSpace#drop} also releases this claim */
    public HeapClaim(StateSpace state, Supplier<String> owner) {
        this.state = state;
        this.owner = owner;
        cache = state.cache();
    }

    /** About what one row of a batch takes, with its weight. */
    public static long bytesPerRow(Batch rows) {
        long sum = Long.BYTES;
        for (Column column : rows.columns()) {
            sum += column.isPlain() ? Long.BYTES : column.retainedBytes() / Math.max(1, column.size());
        }
        return sum;
    }

    /** The same in a hash table, whose columns double as they grow. */
    public static long bytesPerNettedRow(Batch rows) {
        return SLOT_BYTES + bytesPerRow(rows) * 3 / 2;
    }

    /** False where state stays on the heap, so that there is no point in measuring or spilling. */
    public boolean isBounded() {
        return cache.isBounded();
    }

    public void set(long total) {
        add(total - bytes);
    }

    public void add(long more) {
        if (more != 0 && cache.isBounded()) {
            if (bytes == 0) {
                state.claims().add(this);
            }
            bytes += more;
            cache.chargeWaitingRows(more);
            if (bytes == 0) {
                state.claims().remove(this);
            }
        }
    }

    /** Whether the holder should now move what it has into state, or pass it on. */
    public boolean mustSpill() {
        return bytes >= LEAST_BYTES_TO_SPILL && !cache.hasRoomForWaitingRows();
    }

    public void release() {
        set(0);
    }

    String owner() {
        return owner.get();
    }
}
