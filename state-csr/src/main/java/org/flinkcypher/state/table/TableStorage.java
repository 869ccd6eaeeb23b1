package org.flinkcypher.state.table;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.csr.CsrStorage.Header;
import org.flinkcypher.state.packed.Formats;
import org.flinkcypher.state.packed.PackedRows;

/**
 * The pages of one named table in a {@link PageStore}, each under the key {@code name/id}. An id is the page's suffix
 * behind a leading one, negated to tell it from that of a CSR's page. A base or delta is a version and {@link PackedRows}.
 */
final class TableStorage {
    private static final int VERSION = 1;
    private static final int MAX_DELTAS = 16;
    private static final int MIN_DELTA_ROWS = 8;

    final PageStore store;
    final ObjectCodec mutableCodec;
    private final String name;
    private final ObjectCodec cells;

    /** Takes the codecs of values and of mutable objects. */
    TableStorage(PageStore store, String name, EncodedState.Codec cells, ObjectCodec mutableCodec) {
        this.store = store;
        this.name = name;
        this.mutableCodec = mutableCodec;
        this.cells = new EncodedState.Codec(cells.values(), mutableCodec);
    }

    TablePage restore(Header header, int width) {
        if (header.width() != width) {
            throw new IllegalStateException(
                    "The state '" + name + "' was stored with " + header.width() + " columns, not " + width);
        }
        int depth = Long.SIZE - 1 - Long.numberOfLeadingZeros(-header.id());
        TablePage page = new TablePage(header.shard(), depth, (int) -header.id() - (1 << depth));
        long[] fields = header.fields();
        page.size = (int) fields[2];
        page.wholeSize = (int) fields[3];
        page.wholeBytes = fields[4];
        page.deltas = (int) fields[5];
        page.deltaRows = (int) fields[6];
        page.stored = true;
        return page;
    }

    /** Whether the next {@link #save} rewrites the page, which must then be whole. */
    boolean needsBase(TablePage page) {
        return !page.stored || page.deltas >= MAX_DELTAS;
    }

    /** Writes the rows that have changed or, once the deltas are many or large, all of them. */
    void save(TablePage page, int width) {
        IndexedRows rows = page.rows();
        if (store.keepsObjects()) {
            rows.replaceObjects(cell -> cell instanceof DecodedState decoded ? decoded.encode(mutableCodec) : cell);
            writeBase(page, new Encoding(rows.share(), cells));
            page.shared = true;
        } else {
            IndexedRows changed = needsBase(page) ? null : rows.select(row -> rows.has(row, IndexedRows.CHANGED));
            if (changed == null || (page.whole && page.deltaRows + changed.size() > MIN_DELTA_ROWS + page.size / 2)) {
                writeBase(page, encoded(rows));
            } else {
                store.appendDelta(page.shard, key(page), encoded(changed));
                page.deltas++;
                page.deltaRows += changed.size();
            }
            rows.keepFlags(~IndexedRows.CHANGED);
        }
        long[] header = {VERSION, width, page.size, page.wholeSize, page.wholeBytes, page.deltas, page.deltaRows};
        store.writeHeader(page.shard, key(page), header);
        page.dirty = false;
    }

    IndexedRows read(TablePage page, Formats formats, int keyWidth) {
        List<StoredPage> parts = store.readPage(page.shard, key(page));
        IndexedRows rows = decode(parts.get(0), formats, keyWidth).indexLiveRows();
        for (StoredPage delta : parts.subList(1, parts.size())) {
            rows.putAll(decode(delta, formats, keyWidth));
        }
        if (parts.size() > 1) {
            rows.keepFlags(IndexedRows.LIVE);
        }
        return rows;
    }

    /** Takes a page out of the store. Unless it is discarded, it must be whole, and is written again by the next save. */
    void delete(TablePage page) {
        if (page.stored) {
            store.deleteHeader(page.shard, key(page));
            store.deletePage(page.shard, key(page));
        }
        page.stored = false;
        page.shared = false;
        page.dirty = true;
    }

    private void writeBase(TablePage page, StoredPage base) {
        store.writePage(page.shard, key(page), base);
        page.stored = true;
        page.deltas = 0;
        page.deltaRows = 0;
    }

    private StoredPage encoded(PackedRows rows) {
        return new StoredPage.Bytes(new Encoding(rows, cells).bytes());
    }

    private IndexedRows decode(StoredPage part, Formats formats, int keyWidth) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(part.bytes()))) {
            int version = in.readByte();
            if (version != VERSION) {
                throw new IllegalStateException(
                        "The state has a page of format " + version + ", but this release reads format " + VERSION);
            }
            return new IndexedRows(formats, keyWidth, in, cells);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String key(TablePage page) {
        return name + '/' + -((1 << page.depth) | page.suffix);
    }

    private record Encoding(PackedRows rows, ObjectCodec cells) implements StoredPage {
        @Override
        public byte[] bytes() {
            UnsynchronizedByteArrayOutputStream bytes =
                    UnsynchronizedByteArrayOutputStream.builder().get();
            try (DataOutputStream out = new DataOutputStream(bytes)) {
                out.writeByte(VERSION);
                rows.write(out, cells);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return bytes.toByteArray();
        }
    }
}
