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

    final int width;
    final Shards shards;
    final PageCache cache;

    final @Nullable CsrStorage storage;
    private @Nullable PageList[] lists = NO_LISTS;
    private long nextId;
    private int count;
    private long baseRows;
    private long baseBytes;

    Pages(int width, PageCache cache, @Nullable CsrStorage storage) {
        this.width = width;
        this.cache = cache;
        this.storage = storage;
        shards = storage == null ? UNSHARDED : storage.store().shards();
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

    /** The rows in segments, which leaves out the few in overlays. */
    long baseRows() {
        return baseRows;
    }

    long baseBytes() {
        return baseBytes;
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

    void addToOverlay(Page page, long position, Column[] columns, int row, long weight) {
        if (page.overlay == null) {
            page.overlay = new Overlay(width);
        }
        page.overlay.add(position, columns, row, weight);
        page.totalWeight += weight;
        page.dirty = true;
        page.recentlyUsed = true;
        if (page.filter != null) {
            page.filter.add(position);
        }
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

    /** The page's segment, which is read if it is not in memory. */
    Segment segment(Page page) {
        // Threads share the pages of a frozen CSR, so the flag is written only if it changes.
        if (!page.recentlyUsed) {
            page.recentlyUsed = true;
        }
        return page.segment != null ? page.segment : load(page);
    }

    /** All of a page's rows. */
    Segment contents(Page page) {
        Segment base = segment(page);
        return page.overlay == null ? base : base.plus(page.overlay.toRows());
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
            if (page.segment == null) {
                // The overlay is now among the deltas, and would count twice once they are read.
                unload(page);
            }
        }
    }

    private Segment load(Page page) {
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
        dropFilter(page);
        recharge(page);
        return segment;
    }

    private void unload(Page page) {
        page.segment = null;
        page.overlay = null;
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
        if (page.segment == null) {
            return;
        }
        KeyFilter filter = new KeyFilter(page.segment.positions.length + page.overlaySize());
        if (cache.tryChargeFilter(filter.retainedBytes())) {
            Arrays.stream(page.segment.positions).forEach(filter::add);
            if (page.overlay != null) {
                Arrays.stream(page.overlay.positions()).forEach(filter::add);
            }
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
        baseBytes += sign * page.baseBytes;
    }

    private void setList(int shard, PageList list) {
        if (lists.length == 0) {
            lists = new PageList[shards.count()];
        }
        lists[shard] = list;
    }
}
