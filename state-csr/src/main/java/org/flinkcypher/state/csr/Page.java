package org.flinkcypher.state.csr;

import org.flinkcypher.state.cache.KeyFilter;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one shard from a fence up to the next page's fence.
 *
 * <p>In memory they are the segment plus the overlay. In the store they are a base plus a few deltas, each delta being
 * what had changed when the page was saved. An evicted page has no segment, but may gather a new overlay.
 */
final class Page {
    static final long[] WHOLE_KEY = {};

    final int shard;
    final long id;

    /** The least position. */
    final long fence;

    /** For a page that starts amid the rows of a hub, the bits of the least row. Otherwise {@link #WHOLE_KEY}. */
    final long[] fenceRow;

    @Nullable
    Segment segment;

    @Nullable
    Overlay overlay;

    @Nullable
    KeyFilter filter;

    boolean recentlyUsed = true;
    boolean dirty;
    long chargedBytes;
    long totalWeight;
    int baseRows;
    long baseBytes;
    boolean baseStored;
    int deltas;
    int deltaRows;

    Page(int shard, long id, long fence, long[] fenceRow) {
        this.shard = shard;
        this.id = id;
        this.fence = fence;
        this.fenceRow = fenceRow;
    }

    int overlaySize() {
        return overlay == null ? 0 : overlay.size();
    }

    long retainedBytes() {
        return (segment == null ? 0 : segment.retainedBytes) + (overlay == null ? 0 : overlay.retainedBytes());
    }

    boolean startsAfter(long position, Column[] columns, int row) {
        if (fence != position) {
            return fence > position;
        }
        for (int c = 0; c < fenceRow.length; c++) {
            if (fenceRow[c] != columns[c].bits(row)) {
                return fenceRow[c] > columns[c].bits(row);
            }
        }
        return false;
    }
}
