package org.flinkcypher.state.csr;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** Batches that have been added but not yet read. Letting them gather turns a bulk load into a few large sorts. */
final class PendingRows implements PageCache.Buffer {
    private static final int MIN_ROWS_TO_SORT_UNASKED = 1 << 17;
    private static final int MAX_ROWS = 1 << 21;
    private static final int SMALL_BATCH = Batch.MAX_ROWS / 4;
    private static final int MAX_SMALL_BATCHES = 128;
    private static final int ROWS_PER_PAGE_TO_SORT = 8;

    /** What sorting takes for each row, beyond a second copy of it. */
    private static final int SORT_BYTES = 32;

    private final Pages pages;
    private final PageWriter writer;
    private final List<long[]> keys = new ArrayList<>();
    private final List<Batch> batches = new ArrayList<>();
    private int rows;
    private int smallBatches;
    private long bytes;

    PendingRows(Pages pages, PageWriter writer) {
        this.pages = pages;
        this.writer = writer;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    int rows() {
        return rows;
    }

    void add(long[] batchKeys, Batch batch) {
        keys.add(batchKeys);
        batches.add(batch);
        rows += batch.size();
        smallBatches += batch.size() < SMALL_BATCH ? 1 : 0;
        long added = (16L + SORT_BYTES) * batch.size();
        for (Column column : batch.columns()) {
            // Weighing objects reads them, which only a budget is worth.
            added += pages.cache.isBounded() ? column.retainedBytes() : (long) Long.BYTES * batch.size();
        }
        bytes += added;
        pages.cache.chargeBuffers(added);
        // Waiting for as many rows as there are makes the merges add up to a constant for each row. Small batches come
        // from a stream, which a long pause would hurt.
        if (rows >= Math.min(MAX_ROWS, Math.max(MIN_ROWS_TO_SORT_UNASKED, pages.rows()))
                || smallBatches >= MAX_SMALL_BATCHES) {
            spill();
        }
    }

    @Override
    public long bufferedBytes() {
        return bytes;
    }

    @Override
    public void spill() {
        if (!isWorthSorting()) {
            for (int i = 0; i < batches.size(); i++) {
                writer.writeEach(keys.get(i), batches.get(i));
            }
            clear();
        } else {
            writer.writeSorted(takeSorted());
        }
    }

    void clear() {
        keys.clear();
        batches.clear();
        rows = 0;
        smallBatches = 0;
        pages.cache.chargeBuffers(-bytes);
        bytes = 0;
    }

    /** Sorted rows visit each page once, which matters where it may have to be read, and can be merged into it. */
    private boolean isWorthSorting() {
        return rows > ROWS_PER_PAGE_TO_SORT * (pages.count() + 2L)
                && (pages.cache.isBounded() || PageWriter.isWorthMerging(rows, pages.rows()));
    }

    private SortedRows takeSorted() {
        long[] positions = new long[rows];
        int filled = 0;
        for (int i = 0; i < batches.size(); i++) {
            long[] batchKeys = keys.get(i);
            for (int row = 0, size = batches.get(i).size(); row < size; row++) {
                positions[filled++] = pages.position(batchKeys[row]);
            }
        }
        Batch all = Batch.concat(batches);
        clear();
        return SortedRows.of(positions, all);
    }
}
