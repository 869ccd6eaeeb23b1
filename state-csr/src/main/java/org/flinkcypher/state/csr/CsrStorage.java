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
 * The pages of one named CSR in a {@link PageStore}, each under the key {@code name/id}.
 */
public final class CsrStorage {
    private static final int VERSION = 1;
    private static final int MAX_DELTAS = 16;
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
    private List<Header> tablePages = List.of();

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

    public PageStore store() {
        return store;
    }

    public String name() {
        return name;
    }

    public ObjectCodec objects() {
        return objects;
    }

    /** The restored pages under this name that are a table's. They are deleted with the CSR unless they are claimed. */
    public List<Header> claimTablePages() {
        List<Header> claimed = tablePages;
        tablePages = List.of();
        return claimed;
    }

    /** Returns those of the CSR. */
    List<Header> setTablePagesAside(List<Header> restored) {
        tablePages = restored.stream().filter(header -> header.id() < 0).toList();
        return restored.stream().filter(header -> header.id() >= 0).toList();
    }

    void deleteTablePages() {
        for (Header header : claimTablePages()) {
            store.deleteHeader(header.shard(), name + '/' + header.id());
            store.deletePage(header.shard(), name + '/' + header.id());
        }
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

    /** Writes the base if it is new, and else what has changed since the last time. */
    void save(Page page) {
        boolean writesBase = !page.isEvicted() && (!page.baseStored || page.deltas >= MAX_DELTAS);
        GappedSegment gapped = page.gapped;
        if (gapped != null && (writesBase || store.keepsObjects())) {
            writeBase(page, new GappedPage(gapped, objects), gapped.size());
            page.log = null;
        } else if (writesBase) {
            writeBase(page, Objects.requireNonNull(page.segment));
        }
        SortedRows changes = page.log == null ? null : page.log.takeUnsaved(writesBase);
        if (changes != null && changes.size() > 0) {
            writeDelta(page, Segment.of(changes));
        }
        // Only a segment still lacks them. An evicted page will read them among the deltas.
        page.log = page.segment == null ? null : page.log;
        writeHeader(page);
        page.dirty = false;
    }

    /** Adds changes to a stored page, as a rule without reading it. The header follows when the page is next saved. */
    void writeDelta(Page page, Segment changes) {
        if (page.deltas >= MAX_DELTAS) {
            writeBase(page, read(page));
        }
        store.appendDelta(page.shard, key(page), new SegmentPage(changes, objects));
        page.deltas++;
        page.deltaRows += changes.size;
        page.dirty = true;
    }

    /** The sum of the stored base and deltas. */
    Segment read(Page page) {
        List<StoredPage> parts = store.readPage(page.shard, key(page));
        Segment base = decode(parts.get(0));
        return parts.size() == 1
                ? base
                : base.plus(sum(parts.subList(1, parts.size())).toRows());
    }

    void delete(Page page) {
        if (page.baseStored) {
            store.deleteHeader(page.shard, key(page));
            store.deletePage(page.shard, key(page));
            page.baseStored = false;
            page.deltas = 0;
            page.deltaRows = 0;
        }
    }

    private Segment sum(List<StoredPage> parts) {
        int half = parts.size() / 2;
        return half == 0
                ? decode(parts.get(0))
                : sum(parts.subList(0, half))
                        .plus(sum(parts.subList(half, parts.size())).toRows());
    }

    private void writeBase(Page page, Segment base) {
        writeBase(page, new SegmentPage(base, objects), base.size);
    }

    private void writeBase(Page page, StoredPage base, int rows) {
        store.writePage(page.shard, key(page), base);
        page.baseStored = true;
        page.deltas = 0;
        // What the base has gained still counts towards the merge that may split the page.
        page.deltaRows = Math.abs(rows - page.baseRows);
    }

    private void writeHeader(Page page) {
        long[] fixed = {
            VERSION, width, page.fence, page.totalWeight, page.baseRows, page.baseBytes, page.deltas, page.deltaRows
        };
        long[] fields = Arrays.copyOf(fixed, FIXED_HEADER_FIELDS + page.fenceRow.length);
        System.arraycopy(page.fenceRow, 0, fields, FIXED_HEADER_FIELDS, page.fenceRow.length);
        store.writeHeader(page.shard, key(page), fields);
    }

    private Segment decode(StoredPage stored) {
        return stored instanceof SegmentPage kept ? kept.segment() : SegmentPage.decode(stored.bytes(), width, objects);
    }

    private String key(Page page) {
        return name + '/' + page.id;
    }

    /** Only the heap's store keeps this. The checkpoint's own thread then does the work. */
    private record GappedPage(GappedSegment rows, ObjectCodec objects) implements StoredPage {
        @Override
        public byte[] bytes() {
            return new SegmentPage(rows.compacted(), objects).bytes();
        }
    }
}
