package org.flinkcypher.state.csr;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/**
 * Weighted rows by key. Identical rows are one row, which is gone at weight 0. Negative weights are legal.
 *
 * <p>Rows are sorted by the {@linkplain Shards#position position} of their key and then by their columns, and are cut
 * into small pages. A page is an immutable segment under an overlay of recent changes, which is merged into it when it
 * passes a share of its size. A hub spans several pages, so no change costs more than a page.
 */
public final class Csr {
    private static final Column[] NO_COLUMNS = {};

    private final Pages pages;
    private final PageWriter writer;
    private final PendingRows pending;
    private long totalWeight;
    private boolean frozen;
    private long writes;

    /** A CSR that lives in memory alone. */
    public Csr(int width) {
        this(new Pages(width, PageCache.unbounded(), null));
    }

    /** A CSR that is kept in a store, which holds the pages with these headers already. */
    public Csr(int width, PageCache cache, CsrStorage storage, List<CsrStorage.Header> restored) {
        this(new Pages(width, cache, storage));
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

    public int width() {
        return pages.width;
    }

    /** Adds each row's weight under its key. The keys may be kept for a while, so the caller must not change them. */
    public void add(long[] keys, Batch rows) {
        if (frozen) {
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
        writes++;
        pending.add(keys, rows);
        pages.cache.relieve();
    }

    /** Sorts in the rows that have been added. Otherwise the next read does. */
    public void settle() {
        if (!pending.isEmpty()) {
            pending.spill();
        }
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
                if (list.get(i).totalWeight != 0 || pages.contents(list.get(i)).size > 0) {
                    return false;
                }
            }
        }
        return true;
    }

    public void clear() {
        writes++;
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
        writes++;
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
                Arrays.setAll(keys, row -> Shards.keyAt(rows.positions()[row]));
                consumer.accept(keys, new Batch(rows.columns(), rows.weights(), rows.size()));
            }
        }
    }

    /** The number of shards, which is 1 in memory. */
    public int shardCount() {
        return pages.shards.count();
    }

    /** Makes this CSR read-only. If it lives in memory alone, threads can then share it. */
    public void freeze() {
        settle();
        writer.mergeAll();
        frozen = true;
    }

    /** Writes what has changed to the store, if there is one. */
    public void flush() {
        settle();
        pages.save();
    }

    /** An estimate, which any thread may ask for. */
    public long sizeInBytes() {
        return pages.baseBytes() + pending.bufferedBytes();
    }

    /** It may be off by the changes that have not been merged. */
    public long estimatedRows() {
        return pages.baseRows() + pending.rows();
    }

    public Cursor cursor() {
        return new Cursor();
    }

    /**
     * Reads the rows of one key at a time, in ascending order of their first column's bits. It belongs to one thread.
     * After an add, seek again.
     */
    public final class Cursor {
        // The run of rows being handed out. Without weights of their own, they all have runWeight.
        private Column[] columns = NO_COLUMNS;
        private long @Nullable [] weights;
        private long runWeight;
        private int row;
        private int runEnd;

        // What was sought.
        private long position;
        private boolean narrowed;
        private long leastBits;
        private long greatestBits;

        // What is left of it in the current page, and the list if it goes on in the next.
        private @Nullable Segment segment;
        private int segmentStart;
        private int segmentRow;
        private int segmentEnd;
        private @Nullable Overlay overlay;
        private int entry;
        private int entryEnd;
        private @Nullable PageList unfinished;
        private int pageNumber;

        // What was found ahead, when, and which of those probes is the present one, or -1.
        private @Nullable Probes probes;
        private long writesWhenProbed = -1;
        private int probe = -1;

        private Cursor() {}

        /**
         * Speeds up seeks. Call it for each row of a batch in turn, before seeking that row's key. It has no other effect.
         *
         * @param firstColumn for {@link #seek(long, long)}, each row's bits if they are known
         */
        public void lookAhead(long[] keys, long @Nullable [] firstColumn, int index, int size) {
            probe = index % Probes.GROUP;
            if (probe > 0) {
                return;
            }
            writesWhenProbed = -1;
            if (size - index > 2) {
                pages.cache.relieve();
                settle();
                if (probes == null) {
                    probes = new Probes(pages);
                }
                probes.locate(keys, firstColumn, index, Math.min(Probes.GROUP, size - index));
                writesWhenProbed = writes;
            }
        }

        /** Moves before the key's first row. */
        public void seek(long key) {
            Probes found = writesWhenProbed == writes ? probes : null;
            int known = found == null ? -1 : found.listOf(probe, key);
            if (found != null && known >= 0) {
                reset();
                enter(found.segment(known), found.start(known), found.end(known));
                enter(found.overlay(known), found.run(known));
                return;
            }
            narrowed = false;
            PageList list = start(key);
            if (list != null) {
                enter(list, list.firstWith(position));
            }
        }

        /** Like {@link #seek(long)}, but for just the rows whose first column has these bits. */
        public void seek(long key, long bits) {
            leastBits = bits;
            greatestBits = bits;
            Probes found = writesWhenProbed == writes ? probes : null;
            int known = found == null ? -1 : found.listOf(probe, key, bits);
            if (found != null && known >= 0) {
                reset();
                enterNarrowed(found.segment(known), found.firstRowWith(probe, bits), found.end(known));
                enterNarrowed(found.overlay(known), found.run(known));
                return;
            }
            seek(key, bits, bits);
        }

        /** The same for a range of bits, both ends included. */
        public void seek(long key, long least, long greatest) {
            leastBits = least;
            greatestBits = greatest;
            narrowed = true;
            PageList list = start(key);
            if (list != null) {
                enter(list, list.firstWith(position, least));
            }
        }

        /** Right after a seek, about how many rows it has found, judged without reading them. */
        public long estimatedRows() {
            long rows = (long) Math.max(0, segmentEnd - segmentRow) + Math.max(0, entryEnd - entry);
            for (int number = pageNumber; unfinished != null && continuesAfter(unfinished, number); number++) {
                rows += unfinished.get(number + 1).baseRows;
            }
            return rows;
        }

        public boolean next() {
            return ++row < runEnd || ((entry < entryEnd || segmentRow < segmentEnd || unfinished != null) && nextRun());
        }

        /** The columns that hold the current row. They may differ from row to row. */
        public Column[] columns() {
            return columns;
        }

        public int row() {
            return row;
        }

        public long weight() {
            return weights == null ? runWeight : weights[row];
        }

        /**
         * Moves to the last of the rows that follow the current one without a gap in the same columns, and returns the
         * index after it. The caller reads the rows passed over from {@link #columns} and {@link #weightAt}.
         */
        public int skipRun() {
            row = runEnd - 1;
            return runEnd;
        }

        /** Whether more than so many rows may be left, judged without reading them. */
        public boolean mayExceed(int count) {
            return unfinished != null
                    || runEnd - row + Math.max(0, segmentEnd - segmentRow) + Math.max(0, entryEnd - entry) > count;
        }

        /** The weight of a row of the current run. */
        public long weightAt(int index) {
            return weights == null ? runWeight : weights[index];
        }

        private @Nullable PageList start(long key) {
            settle();
            pages.cache.relieve();
            position = Shards.position(key);
            reset();
            return pages.list(pages.shards.at(position));
        }

        private void reset() {
            row = -1;
            runEnd = 0;
            segmentEnd = 0;
            entryEnd = 0;
            unfinished = null;
        }

        private boolean continuesAfter(PageList list, int number) {
            return narrowed
                    ? list.continuesAfter(number, position, greatestBits)
                    : list.continuesAfter(number, position);
        }

        private void enter(PageList list, int number) {
            Page page = list.get(number);
            pageNumber = number;
            unfinished = continuesAfter(list, number) ? list : null;
            if (page.filter != null && !page.filter.mayContain(position)) {
                return;
            }
            Segment base = pages.segment(page);
            int key = base.find(position);
            int from = key < 0 ? 0 : base.firstRow(key);
            int to = key < 0 ? 0 : base.firstRow(key + 1);
            long run = page.overlay == null ? Overlay.NO_RUN : page.overlay.run(position);
            if (narrowed) {
                enterNarrowed(base, RowOrder.lowerBound(base.columns[0], from, to, leastBits), to);
                enterNarrowed(page.overlay, run);
            } else {
                enter(base, from, to);
                enter(page.overlay, run);
            }
        }

        private void enter(Segment base, int from, int to) {
            segment = base;
            segmentStart = from;
            segmentRow = from;
            segmentEnd = to;
        }

        private void enterNarrowed(Segment base, int from, int to) {
            enter(base, from, RowOrder.endOfRun(base.columns[0], from, to, greatestBits));
        }

        private void enter(@Nullable Overlay changes, long run) {
            if (run != Overlay.NO_RUN) {
                overlay = changes;
                entry = Overlay.start(run);
                entryEnd = Overlay.end(run);
            }
        }

        private void enterNarrowed(@Nullable Overlay changes, long run) {
            if (changes != null) {
                enter(changes, changes.narrow(run, leastBits, greatestBits));
            }
        }

        private boolean nextRun() {
            while (true) {
                if (entry < entryEnd) {
                    if (merge(Objects.requireNonNull(segment), Objects.requireNonNull(overlay))) {
                        return true;
                    }
                } else if (segmentRow < segmentEnd) {
                    return startRun(Objects.requireNonNull(segment), segmentEnd);
                } else if (unfinished != null) {
                    pages.cache.evict();
                    enter(unfinished, pageNumber + 1);
                } else {
                    return false;
                }
            }
        }

        /** Takes one step through the segment and the overlay together. False if that brings no row. */
        private boolean merge(Segment base, Overlay changes) {
            int changed = changes.row(entry);
            int stop = base.firstRowNotBefore(segmentRow, segmentEnd, changes.columns, changed);
            if (stop > segmentRow) {
                return startRun(base, stop);
            }
            if (stop < segmentEnd && RowOrder.compare(base.columns, stop, changes.columns, changed) == 0) {
                int twin = changes.twin(entry, entryEnd, base.columns, stop);
                segmentRow++;
                return startRow(base.columns, stop, base.weight(stop) + (twin < 0 ? 0 : changes.weight(twin)));
            }
            entry++;
            for (int i = stop - 1;
                    i >= segmentStart && RowOrder.compare(base.columns, i, changes.columns, changed) == 0;
                    i--) {
                if (RowOrder.same(base.columns, i, changes.columns, changed)) {
                    return false;
                }
            }
            return startRow(changes.columns, changed, changes.weight(changed));
        }

        private boolean startRun(Segment base, int end) {
            columns = base.columns;
            weights = base.weights;
            runWeight = 1;
            row = segmentRow;
            runEnd = end;
            segmentRow = end;
            return true;
        }

        private boolean startRow(Column[] source, int index, long weight) {
            columns = source;
            weights = null;
            runWeight = weight;
            row = index;
            runEnd = index + 1;
            return weight != 0;
        }
    }
}
