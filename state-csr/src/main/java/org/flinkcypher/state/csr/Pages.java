package org.flinkcypher.state.csr;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.flinkcypher.state.cache.KeyFilter;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/** All pages of a CSR: which there are, which of them are in memory, and what they add up to. */
final class Pages implements PageCache.Evictor {
    private static final Shards UNSHARDED = new Shards(1);
    private static final PageList[] NO_LISTS = {};
    private static final Comparator<Page> BY_FENCE =
            Comparator.<Page>comparingLong(page -> page.fence).thenComparing(page -> page.fenceRow, Arrays::compare);

    // These three are in rows copied. A page opens gaps once reading past its log has cost more than the log has saved.
    private static final int COST_OF_A_STAND_IN = 300;
    private static final int SAVED_BY_LOGGING = 40;
    private static final int COST_OF_A_LONE_SEEK = 150;

    final int width;
    final Shards shards;
    final PageCache cache;

    final @Nullable CsrStorage storage;
    private @Nullable PageList[] lists = NO_LISTS;

    /** Raised by every change, so that what was found before it is known to be stale. */
    long writes;

    private final boolean inKeyOrder;
    private long nextId;
    private int count;
    private long baseRows;
    private long growth;
    private long baseBytes;

    Pages(int width, PageCache cache, @Nullable CsrStorage storage, boolean inKeyOrder) {
        this.inKeyOrder = inKeyOrder;
        this.width = width;
        this.cache = cache;
        this.storage = storage;
        shards = storage == null ? UNSHARDED : storage.store().shards();
    }

    /** What a key's rows are sorted by. */
    long position(long key) {
        return inKeyOrder ? key : Shards.position(key);
    }

    long keyAt(long position) {
        return inKeyOrder ? position : Shards.keyAt(position);
    }

    void restore(List<CsrStorage.Header> headers) {
        headers.stream()
                .map(Objects.requireNonNull(storage)::restore)
                .sorted(BY_FENCE)
                .collect(Collectors.groupingBy(page -> page.shard))
                .forEach((shard, sorted) -> setList(shard, new PageList(sorted)));
        forEach(page -> {
            nextId = Math.max(nextId, page.id + 1);
            count(page, 1);
        });
    }

    int count() {
        return count;
    }

    /** An estimate, since it is not known what the changes in a log come to. */
    long rows() {
        return Math.max(0, baseRows + growth);
    }

    long bytes() {
        return Math.max(0, baseBytes + growth * Long.BYTES * Math.max(1, width));
    }

    @Nullable
    PageList list(int shard) {
        return shard < lists.length ? lists[shard] : null;
    }

    PageList listForWriting(int shard) {
        PageList list = list(shard);
        if (list == null) {
            list = new PageList(List.of(create(shard, Long.MIN_VALUE, Page.WHOLE_KEY, Segment.empty(width))));
            setList(shard, list);
        }
        return list;
    }

    /** Gives a CSR in memory that has no rows yet all of them as one page. */
    void setOnly(Segment rows) {
        setList(0, new PageList(List.of(create(0, Long.MIN_VALUE, Page.WHOLE_KEY, rows))));
    }

    void forEach(Consumer<Page> action) {
        for (PageList list : lists) {
            for (int i = 0; list != null && i < list.size(); i++) {
                action.accept(list.get(i));
            }
        }
    }

    Page create(int shard, long fence, long[] fenceRow, Segment segment) {
        Page page = new Page(shard, nextId++, fence, fenceRow);
        page.totalWeight = segment.totalWeight();
        setBase(page, segment);
        count(page, 1);
        return page;
    }

    /** Forgets a page that the caller takes off its list. */
    void discard(Page page) {
        if (storage != null) {
            storage.delete(page);
        }
        count(page, -1);
        dropFilter(page);
        unload(page);
    }

    void dropList(int shard) {
        lists[shard] = null;
    }

    void clear() {
        forEach(this::discard);
        lists = NO_LISTS;
    }

    void add(Page page, long position, Column[] columns, int row, long weight) {
        if (page.gapped != null) {
            GappedSegment rows = unshared(page, page.gapped);
            rows.add(position, columns, row, weight);
            setRows(page, rows.size());
        } else {
            setRows(page, page.baseRows + page.growth + Long.signum(weight));
        }
        if (page.gapped == null || page.baseStored) {
            if (page.log == null) {
                page.log = page.spareLog != null ? page.spareLog : new PageLog(width);
                page.spareLog = null;
            }
            page.log.add(position, columns, row, weight);
        }
        if (page.filter != null) {
            page.filter.add(position);
        }
        page.totalWeight += weight;
        page.dirty = true;
        page.recentlyUsed = true;
        recharge(page);
    }

    /** Adds a range of rows to an evicted page, straight into the store. */
    void addAsDelta(Page page, SortedRows rows, int from, int to) {
        Segment delta = Segment.of(rows, from, to);
        Objects.requireNonNull(storage).writeDelta(page, delta);
        page.totalWeight += rows.sumOfWeights(from, to);
        if (page.filter != null) {
            Arrays.stream(delta.positions).forEach(page.filter::add);
        }
    }

    /** Reads a page if it is evicted. */
    Page use(Page page) {
        // Threads share the pages of a frozen CSR, so the flag is written only if it changes.
        if (!page.recentlyUsed) {
            page.recentlyUsed = true;
        }
        if (page.isEvicted()) {
            load(page);
        }
        return page;
    }

    /**
     * A page in which those rows of a key whose first column is in a range can be read. It is this one unless its log has some
     * of them, and else a stand-in.
     */
    Page forReading(Page page, long position, long least, long greatest) {
        if (use(page).isCurrent()) {
            return page;
        }
        Segment base = Objects.requireNonNull(page.segment);
        PageLog log = Objects.requireNonNull(page.log);
        if (log.readingCost > base.size + (long) SAVED_BY_LOGGING * log.size()) {
            openGaps(page);
            return page;
        }
        log.readingCost += COST_OF_A_LONE_SEEK;
        SortedRows changes = log.of(position, least, greatest);
        if (changes == null) {
            return page;
        }
        Page standIn = new Page(page.shard, page.id, page.fence, page.fenceRow);
        standIn.segment = base.only(position, least, greatest).plus(changes);
        log.readingCost += COST_OF_A_STAND_IN + 2L * standIn.segment.size;
        return standIn;
    }

    /** All of a page's rows. */
    Segment contents(Page page) {
        return use(page).contents();
    }

    boolean isEmpty(Page page) {
        return page.totalWeight == 0
                && (use(page).gapped == null ? page.contents().size : page.baseRows + page.growth) == 0;
    }

    void save() {
        if (storage != null) {
            forEach(this::save);
        }
    }

    @Override
    public void sweep(int shard) {
        PageList list = list(shard);
        for (int i = 0; list != null && i < list.size(); i++) {
            Page page = list.get(i);
            if (page.recentlyUsed) {
                page.recentlyUsed = false;
            } else if (page.chargedBytes > 0) {
                save(page);
                addFilter(page);
                unload(page);
            }
        }
    }

    private void save(Page page) {
        if (page.dirty) {
            Objects.requireNonNull(storage).save(page);
            recharge(page);
        }
    }

    private void openGaps(Page page) {
        Segment rows = page.contents();
        if (page.baseStored && Objects.requireNonNull(storage).store().keepsObjects()) {
            storage.delete(page);
            page.dirty = true;
        }
        page.segment = null;
        page.gapped = new GappedSegment(rows);
        page.log = page.baseStored ? page.log : null;
        setRows(page, rows.size);
        recharge(page);
    }

    /** A checkpoint may be reading what the heap's store holds. */
    private GappedSegment unshared(Page page, GappedSegment rows) {
        if (!page.baseStored || !Objects.requireNonNull(storage).store().keepsObjects()) {
            return rows;
        }
        storage.delete(page);
        page.gapped = rows.copy();
        return page.gapped;
    }

    private void setRows(Page page, int rows) {
        growth += rows - page.baseRows - page.growth;
        page.growth = rows - page.baseRows;
    }

    private void load(Page page) {
        CsrStorage source = Objects.requireNonNull(storage);
        Segment segment = source.read(page);
        page.segment = segment;
        if (source.store().keepsObjects()) {
            // The restored bytes give way to the segment itself, so that the heap holds the rows once.
            source.delete(page);
            count(page, -1);
            setBase(page, segment);
            count(page, 1);
        }
        setRows(page, segment.size);
        dropFilter(page);
        recharge(page);
    }

    private void unload(Page page) {
        page.segment = null;
        page.gapped = null;
        page.log = null;
        recharge(page);
    }

    private void setBase(Page page, Segment segment) {
        page.segment = segment;
        page.baseRows = segment.size;
        page.baseBytes = segment.retainedBytes;
        page.dirty = true;
        recharge(page);
    }

    private void addFilter(Page page) {
        if (page.isEvicted()) {
            return;
        }
        long[] positions = page.gapped != null ? page.gapped.positions() : page.contents().positions;
        KeyFilter filter = new KeyFilter(positions.length);
        if (cache.tryChargeFilter(filter.retainedBytes())) {
            Arrays.stream(positions).forEach(filter::add);
            page.filter = filter;
        }
    }

    private void dropFilter(Page page) {
        if (page.filter != null) {
            cache.tryChargeFilter(-page.filter.retainedBytes());
            page.filter = null;
        }
    }

    private void recharge(Page page) {
        if (cache.isBounded()) {
            long bytes = page.retainedBytes();
            cache.chargePages(bytes - page.chargedBytes);
            page.chargedBytes = bytes;
        }
    }

    private void count(Page page, int sign) {
        count += sign;
        baseRows += sign * (long) page.baseRows;
        growth += sign * (long) page.growth;
        baseBytes += sign * page.baseBytes;
    }

    private void setList(int shard, PageList list) {
        if (lists.length == 0) {
            lists = new PageList[shards.count()];
        }
        lists[shard] = list;
    }
}
