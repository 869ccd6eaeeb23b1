package org.flinkcypher.state.csr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.flinkcypher.state.arrow.ArrowReader;
import org.flinkcypher.state.arrow.ArrowRows;
import org.flinkcypher.state.arrow.ArrowWriter;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.packed.StoredBatches;

/**
 * A segment at rest: an Arrow stream of {@code key} and {@code rows: list<struct<c0, c1, ..., weight>>}. One of a few
 * rows would be mostly Arrow's schema, so it is a packed batch instead, with each row's key as its first column.
 */
record SegmentPage(Segment segment, ObjectCodec objects) implements StoredPage {
    private static final String VERSION_KEY = "state-csr";
    private static final String VERSION = "1";

    private static final int MOST_ROWS_TO_PACK = 128;
    private static final byte FIRST_BYTE_OF_ARROW = (byte) 0xFF;

    static Segment decode(byte[] bytes, int width, ObjectCodec objects) {
        return bytes[0] == FIRST_BYTE_OF_ARROW ? fromArrow(bytes, width, objects) : unpack(bytes, objects);
    }

    @Override
    public byte[] bytes() {
        return segment.size > 0 && segment.size <= MOST_ROWS_TO_PACK ? pack() : toArrow();
    }

    private static Segment unpack(byte[] bytes, ObjectCodec objects) {
        KeyedRows keyed = KeyedRows.ofKeyColumn(new StoredBatches(objects).decode(bytes));
        Batch rows = keyed.rows();
        long[] positions = new long[rows.size()];
        Arrays.setAll(positions, row -> Shards.position(keyed.keys()[row]));
        return Segment.of(new SortedRows(positions, rows.columns(), rows.weights(), rows.size()));
    }

    private byte[] pack() {
        SortedRows rows = segment.toRows();
        long[] keys = new long[rows.size()];
        Arrays.setAll(keys, row -> Shards.keyAt(rows.positions()[row]));
        Batch batch = new Batch(rows.columns(), rows.weights(), rows.size());
        return new StoredBatches(objects).encode(new KeyedRows(keys, batch).withKeyColumn());
    }

    private static Segment fromArrow(byte[] bytes, int width, ObjectCodec objects) {

        ArrowReader reader = new ArrowReader(bytes, objects);
        String version = reader.metadata(VERSION_KEY);
        if (!VERSION.equals(version)) {
            throw new IllegalStateException(
                    "The state has a page of format " + version + ", but this release reads format " + VERSION);
        }
        ArrowRows.Groups groups = reader.groups();
        long[] positions = groups.keys();
        Arrays.setAll(positions, key -> Shards.position(positions[key]));
        Column[] columns = new Column[width];
        Arrays.setAll(columns, reader::column);
        long[] weights = reader.width() > width ? reader.column(width).bits() : null;
        return new Segment(positions, groups.offsets(), columns, weights);
    }

    private byte[] toArrow() {
        long[] keys = new long[segment.positions.length];
        Arrays.setAll(keys, key -> Shards.keyAt(segment.positions[key]));
        int[] offsets = new int[keys.length + 1];
        Arrays.setAll(offsets, segment::firstRow);
        List<Column> columns = new ArrayList<>(Arrays.asList(segment.columns));
        List<String> names = new ArrayList<>();
        for (int c = 0; c < columns.size(); c++) {
            names.add("c" + c);
        }
        if (segment.weights != null) {
            columns.add(Column.ofLongs(segment.weights, segment.size));
            names.add("weight");
        }
        ArrowRows rows =
                new ArrowRows(names, columns.toArray(new Column[0]), segment.size, new ArrowRows.Groups(keys, offsets));
        return new ArrowWriter(rows, Map.of(VERSION_KEY, VERSION), objects).toStream();
    }
}
