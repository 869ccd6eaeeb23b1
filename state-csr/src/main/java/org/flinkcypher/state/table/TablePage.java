package org.flinkcypher.state.table;

import java.util.Objects;
import org.flinkcypher.state.cache.KeyFilter;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one shard whose hashes end in the same {@link #depth} bits.
 *
 * <p>In the store they are a base and a few deltas, of which the last to name a key holds its row. In memory a page is
 * whole or, once evicted, has just some rows that are in use. Those override the store's.
 */
final class TablePage {
    final int shard;
    final int depth;
    final int suffix;

    @Nullable
    IndexedRows rows;

    boolean whole;

    /** The hashes of an evicted page's rows. */
    @Nullable
    KeyFilter filter;

    /** The live rows, in memory or not. */
    int size;

    // As of the last time that it was whole.
    int wholeSize;
    long wholeBytes;

    long chargedBytes;
    boolean recentlyUsed = true;
    boolean dirty;

    boolean stored;

    /** Whether the heap's store holds the very arrays of {@link #rows}, which a checkpoint may be reading. */
    boolean shared;

    int deltas;
    int deltaRows;

    TablePage(int shard, int depth, int suffix) {
        this.shard = shard;
        this.depth = depth;
        this.suffix = suffix;
    }

    IndexedRows rows() {
        return Objects.requireNonNull(rows);
    }

    /** Whether the store may have a row with this hash that memory lacks. */
    boolean mayLack(long hash) {
        return !whole && (filter == null || filter.mayContain(hash));
    }
}
