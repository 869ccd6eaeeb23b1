package org.flinkcypher.state.csr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;

/** Puts changes into pages, and decides when pages merge their overlays, split and join. */
final class PageWriter {
    /** Pages that may be evicted are smaller, since a miss reads a whole one. */
    private static final int EVICTABLE_PAGE_BYTES = 32 << 10;

    private static final int RESIDENT_PAGE_BYTES = 192 << 10;
    private static final int MIN_ROWS_AT_SPLIT = 16;
    private static final int MIN_OVERLAY_ROWS = 8;
    private static final int SEGMENT_ROWS_PER_OVERLAY_ROW = 16;
    private static final int MIN_DELTA_ROWS = 4;

    private final Pages pages;
    private final int pageBytes;

    PageWriter(Pages pages) {
        this.pages = pages;
        pageBytes = pages.cache.isBounded() ? EVICTABLE_PAGE_BYTES : RESIDENT_PAGE_BYTES;
    }

    /** For changes that are few next to the pages, so that sorting them would not pay. */
    void writeEach(long[] keys, Batch rows) {
        Column[] columns = rows.columns();
        Prefetcher prefetcher = pages.baseRows() < Prefetcher.MIN_ROWS ? null : new Prefetcher(pages);
        for (int row = 0; row < rows.size(); row++) {
            if (prefetcher != null && row % Prefetcher.GROUP == 0) {
                prefetcher.forWriting(keys, row, Math.min(Prefetcher.GROUP, rows.size() - row));
            }
            long position = Shards.position(keys[row]);
            PageList list = pages.listForWriting(pages.shards.at(position));
            int number = list.pageOf(position, columns, row);
            Page page = list.get(number);
            pages.addToOverlay(page, position, columns, row, rows.weight(row));
            if (isDueForMerge(page, 0)) {
                rewrite(list, number, pages.contents(page));
            }
            pages.cache.evict();
        }
    }

    void writeSorted(SortedRows rows) {
        for (int from = 0, to; from < rows.size(); from = to) {
            long position = rows.positions()[from];
            PageList list = pages.listForWriting(pages.shards.at(position));
            int number = list.pageOf(position, rows.columns(), from);
            Page page = list.get(number);
            to = endOfPage(list, number, rows, from);
            if (isDueForMerge(page, to - from)) {
                rewrite(list, number, pages.contents(page).plus(rows, from, to));
            } else if (page.segment == null && to - from >= MIN_DELTA_ROWS) {
                pages.addAsDelta(page, rows, from, to);
            } else {
                for (int row = from; row < to; row++) {
                    pages.addToOverlay(page, rows.positions()[row], rows.columns(), row, rows.weights()[row]);
                }
            }
            pages.cache.evict();
        }
    }

    /** Merges every overlay, and builds the directories that would otherwise be built while reading. */
    void mergeAll() {
        for (int shard = 0; shard < pages.shards.count(); shard++) {
            PageList list = pages.list(shard);
            if (list == null) {
                continue;
            }
            for (int number = list.size() - 1; number >= 0; number--) {
                if (list.get(number).overlay != null) {
                    rewrite(list, number, pages.contents(list.get(number)));
                }
            }
            list.buildIndex();
        }
    }

    private static boolean isDueForMerge(Page page, int moreChanges) {
        int inMemory = page.overlaySize() + moreChanges;
        // Merging into an evicted page costs a read and a write, so it waits longer.
        return inMemory + page.deltaRows > MIN_OVERLAY_ROWS + page.baseRows / 2
                || (page.segment != null && inMemory > MIN_OVERLAY_ROWS + page.baseRows / SEGMENT_ROWS_PER_OVERLAY_ROW);
    }

    /** The first row, after one that belongs to the page, that does not. */
    private int endOfPage(PageList list, int number, SortedRows rows, int from) {
        int shard = list.get(number).shard;
        Page next = number + 1 < list.size() ? list.get(number + 1) : null;
        int low = from + 1;
        for (int high = rows.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            long position = rows.positions()[middle];
            if (next == null
                    ? pages.shards.at(position) == shard
                    : next.startsAfter(position, rows.columns(), middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Gives a page new contents, taking in a neighbour if they are few and splitting if they are many. */
    private void rewrite(PageList list, int number, SortedRows contents) {
        int first = number;
        int count = 1;
        SortedRows rows = contents;
        if (list.size() > 1 && rows.size() < maxRows(rows) / 4) {
            int neighbour = number + 1 < list.size() ? number + 1 : number - 1;
            rows = rows.plus(pages.contents(list.get(neighbour)));
            first = Math.min(number, neighbour);
            count = 2;
        }
        Page old = list.get(first);
        for (int i = first; i < first + count; i++) {
            pages.discard(list.get(i));
        }
        if (rows.size() == 0 && list.size() == count) {
            pages.dropList(old.shard);
        } else {
            list.replace(first, count, split(old, rows));
        }
    }

    private List<Page> split(Page old, SortedRows rows) {
        int maxRows = maxRows(rows);
        List<Page> pieces = new ArrayList<>();
        int from = 0;
        do {
            int left = rows.size() - from;
            int to = left <= maxRows ? rows.size() : cut(rows, from, from + left / (left / maxRows + 1));
            long fence = from == 0 ? old.fence : rows.positions()[from];
            long[] fenceRow = from == 0 ? old.fenceRow : fenceRow(rows, from);
            pieces.add(
                    pages.create(old.shard, fence, fenceRow, Segment.of(rows, from, to), rows.sumOfWeights(from, to)));
            from = to;
        } while (from < rows.size());
        return pieces;
    }

    /** Where to cut near the ideal row: before its key, or for a hub wherever a fence can tell two rows apart. */
    private static int cut(SortedRows rows, int from, int ideal) {
        long[] positions = rows.positions();
        int startOfKey = RowOrder.lowerBound(positions, from, ideal, positions[ideal]);
        if (startOfKey > (from + ideal) >>> 1) {
            return startOfKey;
        }
        int row = ideal;
        while (row < rows.size()
                && positions[row] == positions[row - 1]
                && RowOrder.compareBits(rows.columns(), row, rows.columns(), row - 1) == 0) {
            row++;
        }
        return row;
    }

    private static long[] fenceRow(SortedRows rows, int row) {
        if (rows.positions()[row] != rows.positions()[row - 1]) {
            return Page.WHOLE_KEY;
        }
        return Arrays.stream(rows.columns())
                .mapToLong(column -> column.bits(row))
                .toArray();
    }

    private int maxRows(SortedRows rows) {
        long rowBytes = rows.columns().length == 0 ? 16 : 8;
        for (Column column : rows.columns()) {
            rowBytes += column.isPlain() ? 8 : column.retainedBytes() / Math.max(1, column.size());
        }
        return (int) Math.max(MIN_ROWS_AT_SPLIT, pageBytes / rowBytes);
    }
}
