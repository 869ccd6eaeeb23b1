package org.flinkcypher.state.csr;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/**
 * Weighted rows by key. Identical rows are one row, which is gone at weight 0. Negative weights are legal.
 *
 * <p>Rows are sorted by the {@linkplain Shards#position position} of their key and then by their columns, and are cut
 * into small pages. A {@link Page} logs its changes or makes them in place, whichever is cheaper. A hub spans several pages, so no change costs more than a page.
 */
public final class Csr {

    private final Pages pages;
    private final PageWriter writer;
    private final PendingRows pending;
    private long totalWeight;
    private @Nullable FrozenRows frozen;

    /** A CSR that lives in memory alone. */
    public Csr(int width) {
        this(new Pages(width, PageCache.unbounded(), null, false));
    }

    /** A CSR that is kept in a store, which holds the pages with these headers already. */
    public Csr(int width, PageCache cache, CsrStorage storage, List<CsrStorage.Header> restored) {
        this(new Pages(width, cache, storage, false));
        cache.addBuffer(pending);
        cache.addEvictor(pages);
        if (!restored.isEmpty()) {
            pages.restore(storage.setTablePagesAside(restored));
            pages.forEach(page -> totalWeight += page.totalWeight);
        }
    }

    private Csr(Pages pages) {
        this.pages = pages;
        writer = new PageWriter(pages);
        pending = new PendingRows(pages, writer);
    }

    /** A read-only CSR that threads can share. */
    public Csr(KeyedRows rows) {
        this(new FrozenRows(rows));
    }

    private Csr(FrozenRows rows) {
        this(new Pages(rows.segment.columns.length, PageCache.unbounded(), null, rows.inKeyOrder));
        pages.setOnly(rows.segment);
        totalWeight = rows.segment.totalWeight();
        frozen = rows;
    }

    /** Null unless it is read-only. */
    public @Nullable FrozenRows frozen() {
        return frozen;
    }

    public int width() {
        return pages.width;
    }

    /** Adds each row's weight under its key. The keys may be kept for a while, so the caller must not change them. */
    public void add(long[] keys, Batch rows) {
        if (frozen != null) {
            throw new IllegalStateException("The CSR is frozen");
        }
        if (rows.isEmpty()) {
            return;
        }
        if (rows.width() != pages.width) {
            throw new IllegalArgumentException("Expected " + pages.width + " columns, not " + rows.width());
        }
        for (int row = 0; row < rows.size(); row++) {
            totalWeight += rows.weight(row);
        }
        pages.writes++;
        pending.add(keys, rows);
        pages.cache.relieve();
    }

    /** Sorts in the rows that have been added. Otherwise the next read does. */
    public void settle() {
        if (!pending.isEmpty()) {
            pending.spill();
        }
    }

    /** Gives the rows their smallest form, at the cost of copying them. It is for the end of a load. */
    public void compact() {
        settle();
        pages.writes++;
        writer.mergeLogs();
    }

    /** The sum of all weights. */
    public long totalWeight() {
        return totalWeight;
    }

    public boolean isEmpty() {
        if (totalWeight != 0) {
            return false;
        }
        settle();
        for (int shard = 0; pages.count() > 0 && shard < pages.shards.count(); shard++) {
            PageList list = pages.list(shard);
            for (int i = 0; list != null && i < list.size(); i++) {
                if (!pages.isEmpty(list.get(i))) {
                    return false;
                }
            }
        }
        return true;
    }

    public void clear() {
        pages.writes++;
        pending.clear();
        pages.clear();
        totalWeight = 0;
    }

    /** Empties this CSR for good, so that the cache can forget it. */
    public void discard() {
        clear();
        pages.cache.removeBuffer(pending);
        pages.cache.removeEvictor(pages);
        if (pages.storage != null) {
            pages.storage.deleteTablePages();
        }
    }

    /** Only for a CSR that is kept in a store. */
    public CsrStorage storage() {
        return Objects.requireNonNull(pages.storage);
    }

    /** Removes the rows of one shard. */
    public void clear(int shard) {
        settle();
        pages.writes++;
        PageList list = pages.list(shard);
        if (list != null) {
            for (int number = 0; number < list.size(); number++) {
                totalWeight -= list.get(number).totalWeight;
                pages.discard(list.get(number));
            }
            pages.dropList(shard);
        }
    }

    /** Hands over all rows with their keys, in bounded batches. The consumer must not change this CSR. */
    public void scan(BiConsumer<long[], Batch> consumer) {
        for (int shard = 0; shard < shardCount(); shard++) {
            scan(shard, consumer);
        }
    }

    /** Like {@link #scan(BiConsumer)} for one shard. */
    public void scan(int shard, BiConsumer<long[], Batch> consumer) {
        settle();
        PageList list = pages.list(shard);
        for (int number = 0; list != null && number < list.size(); number++) {
            pages.cache.relieve();
            SortedRows rows = pages.contents(list.get(number)).toRows();
            if (rows.size() > 0) {
                long[] keys = new long[rows.size()];
                Arrays.setAll(keys, row -> pages.keyAt(rows.positions()[row]));
                consumer.accept(keys, new Batch(rows.columns(), rows.weights(), rows.size()));
            }
        }
    }

    /** The number of shards, which is 1 in memory. */
    public int shardCount() {
        return pages.shards.count();
    }

    /** Writes what has changed to the store, if there is one. */
    public void flush() {
        settle();
        pages.save();
    }

    /** An estimate, which any thread may ask for. */
    public long sizeInBytes() {
        return pages.bytes() + pending.bufferedBytes();
    }

    /** It may be off by the changes that no page has taken in. */
    public long estimatedRows() {
        return pages.rows() + pending.rows();
    }

    public CsrCursor cursor() {
        return new CsrCursor(this, pages);
    }
}
