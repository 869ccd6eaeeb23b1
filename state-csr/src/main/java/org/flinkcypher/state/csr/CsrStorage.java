package org.flinkcypher.state.csr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.ObjectCodec;

/**
 * The pages of one named CSR in a {@link PageStore}. Page {@code id} has the header {@code name/id}, the base
 * {@code name/id/0}, and the deltas {@code name/id/1} and up.
 */
public final class CsrStorage {
    private static final int VERSION = 1;
    private static final int MAX_DELTAS = 8;
    private static final int FIXED_HEADER_FIELDS = 8;

    /** A page's header, as found in the store. */
    public record Header(int shard, long id, long[] fields) {
        public int width() {
            return (int) fields[1];
        }
    }

    private final PageStore store;
    private final String name;
    private final int width;
    private final ObjectCodec objects;

    public CsrStorage(PageStore store, String name, int width, ObjectCodec objects) {
        this.store = store;
        this.name = name;
        this.width = width;
        this.objects = objects;
    }

    /** The headers in a store, by the name of their CSR. */
    public static Map<String, List<Header>> readHeaders(PageStore store) {
        Map<String, List<Header>> headers = new HashMap<>();
        for (int shard = 0; shard < store.shards().count(); shard++) {
            for (Map.Entry<String, long[]> entry : store.readHeaders(shard).entrySet()) {
                long[] fields = entry.getValue();
                if (fields[0] != VERSION) {
                    throw new IllegalStateException(
                            "The state has format " + fields[0] + ", but this release reads format " + VERSION);
                }
                int slash = entry.getKey().lastIndexOf('/');
                headers.computeIfAbsent(entry.getKey().substring(0, slash), unused -> new ArrayList<>())
                        .add(new Header(shard, Long.parseLong(entry.getKey().substring(slash + 1)), fields));
            }
        }
        return headers;
    }

    PageStore store() {
        return store;
    }

    Page restore(Header header) {
        if (header.width() != width) {
            throw new IllegalStateException(
                    "The state '" + name + "' was stored with " + header.width() + " columns, not " + width);
        }
        long[] fields = header.fields();
        long[] fenceRow = Arrays.copyOfRange(fields, FIXED_HEADER_FIELDS, fields.length);
        Page page = new Page(header.shard(), header.id(), fields[2], fenceRow);
        page.totalWeight = fields[3];
        page.baseRows = (int) fields[4];
        page.baseBytes = fields[5];
        page.deltas = (int) fields[6];
        page.deltaRows = (int) fields[7];
        page.baseStored = true;
        return page;
    }

    /** Writes the base if it is new, and what has changed in the overlay since the last time. */
    void save(Page page) {
        if (!page.baseStored) {
            write(page, 0, Objects.requireNonNull(page.segment));
            page.baseStored = true;
        }
        if (page.overlay != null) {
            SortedRows unsaved = page.overlay.takeUnsaved();
            if (unsaved.size() > 0) {
                writeDelta(page, Segment.of(unsaved));
            }
        }
        writeHeader(page);
        page.dirty = false;
    }

    /** Adds changes to an evicted page without reading it. The header follows when the page is next saved. */
    void writeDelta(Page page, Segment changes) {
        Segment delta = changes;
        if (page.deltas == MAX_DELTAS) {
            delta = Segment.of(readDeltas(page).plus(changes.toRows()));
            deleteDeltas(page);
        }
        write(page, ++page.deltas, delta);
        page.deltaRows += delta.size;
        page.dirty = true;
    }

    /** The sum of the stored base and deltas. */
    Segment read(Page page) {
        Segment base = read(page, 0);
        return page.deltas == 0 ? base : Segment.of(base.toRows().plus(readDeltas(page)));
    }

    void delete(Page page) {
        if (page.baseStored) {
            store.deleteHeader(page.shard, headerKey(page));
            store.deletePage(page.shard, pageKey(page, 0));
            deleteDeltas(page);
            page.baseStored = false;
        }
    }

    private SortedRows readDeltas(Page page) {
        // The first delta may be the sum of many, so it is merged last.
        SortedRows sum = read(page, page.deltas).toRows();
        for (int part = page.deltas - 1; part >= 1; part--) {
            sum = read(page, part).toRows().plus(sum);
        }
        return sum;
    }

    private void deleteDeltas(Page page) {
        for (; page.deltas > 0; page.deltas--) {
            store.deletePage(page.shard, pageKey(page, page.deltas));
        }
        page.deltaRows = 0;
    }

    private void writeHeader(Page page) {
        long[] fixed = {
            VERSION, width, page.fence, page.totalWeight, page.baseRows, page.baseBytes, page.deltas, page.deltaRows
        };
        long[] fields = Arrays.copyOf(fixed, FIXED_HEADER_FIELDS + page.fenceRow.length);
        System.arraycopy(page.fenceRow, 0, fields, FIXED_HEADER_FIELDS, page.fenceRow.length);
        store.writeHeader(page.shard, headerKey(page), fields);
    }

    private void write(Page page, int part, Segment segment) {
        store.writePage(page.shard, pageKey(page, part), new SegmentPage(segment, objects));
    }

    private Segment read(Page page, int part) {
        StoredPage stored = store.readPage(page.shard, pageKey(page, part));
        return stored instanceof SegmentPage kept ? kept.segment() : SegmentPage.decode(stored.bytes(), width, objects);
    }

    private String headerKey(Page page) {
        return name + '/' + page.id;
    }

    private String pageKey(Page page, int part) {
        return name + '/' + page.id + '/' + part;
    }
}
