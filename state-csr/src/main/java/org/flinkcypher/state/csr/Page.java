package org.flinkcypher.state.csr;

import java.util.Objects;
import org.flinkcypher.state.cache.KeyFilter;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one shard from a fence up to the next page's fence.
 *
 * <p>In memory they are a segment and a log of changes, which is merged into it when it has grown long. That is the cheapest way
 * to write. A page that is also read a lot takes the form with gaps instead, and changes in place.
 *
 * <p>In the store they are a base plus a few deltas, each delta being what had changed when the page was saved. An evicted page
 * has no segment, but may gather a new log.
 */
final class Page {
    static final long[] WHOLE_KEY = {};

    final int shard;
    final long id;

    /** The least position. */
    final long fence;

    /** For a page that starts amid the rows of a hub, the bits of the least row. Otherwise {@link #WHOLE_KEY}. */
    final long[] fenceRow;

    // An evicted page has neither of these, and any other has one.
    @Nullable
    Segment segment;

    @Nullable
    GappedSegment gapped;

    /** Beside the form with gaps, which has these changes already, it is only for the store. */
    @Nullable
    PageLog log;

    /** An empty one, left by the page that this one replaces. */
    @Nullable
    PageLog spareLog;

    @Nullable
    KeyFilter filter;

    boolean recentlyUsed = true;
    boolean dirty;
    long chargedBytes;
    long totalWeight;

    /** As of when the page was made. */
    int baseRows;

    long baseBytes;

    /** The rows that it has gained since, as far as is known. */
    int growth;

    boolean baseStored;
    int deltas;
    int deltaRows;

    Page(int shard, long id, long fence, long[] fenceRow) {
        this.shard = shard;
        this.id = id;
        this.fence = fence;
        this.fenceRow = fenceRow;
    }

    boolean isEvicted() {
        return segment == null && gapped == null;
    }

    /** Whether its rows can be read where they are. */
    boolean isCurrent() {
        return gapped != null || (segment != null && log == null);
    }

    long retainedBytes() {
        return (segment == null ? 0 : segment.retainedBytes)
                + (gapped == null ? 0 : gapped.retainedBytes())
                + (log == null ? 0 : log.retainedBytes());
    }

    // The next four leave out the log of a segment.
    Column[] columns() {
        return gapped != null ? gapped.columns() : Objects.requireNonNull(segment).columns;
    }

    @Nullable
    Column weights() {
        return gapped != null ? gapped.arena.rows.weights() : Objects.requireNonNull(segment).weightColumn;
    }

    /** A key's rows, or {@link Run#SEVERAL} if they are in {@link #blocks}. */
    long run(long position) {
        return gapped != null
                ? gapped.run(position)
                : Objects.requireNonNull(segment).run(position);
    }

    Blocks blocks(long position) {
        return Objects.requireNonNull(gapped).blocks(position);
    }

    /** All rows of a page that is not evicted. */
    Segment contents() {
        if (gapped != null) {
            return gapped.compacted();
        }
        Segment base = Objects.requireNonNull(segment);
        return log == null ? base : base.plus(log.all());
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
