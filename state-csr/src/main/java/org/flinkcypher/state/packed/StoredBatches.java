package org.flinkcypher.state.packed;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;

/**
 * Encodes batches for keyed state: a version, the width, and {@link PackedRows} whose last field is the weight. It learns
 * the range of each column, so give each kind of batch its own. It belongs to one thread.
 */
public final class StoredBatches {
    private static final int VERSION = 2;

    private final ObjectCodec objects;
    private final Map<Integer, Formats> formatsByWidth = new HashMap<>();

    public StoredBatches(ObjectCodec objects) {
        this.objects = objects;
    }

    public byte[] encode(Batch batch) {
        PackedRows rows = new PackedRows(formats(batch.width()), batch.size());
        Column[] columns = batch.columns();
        for (int row = 0; row < batch.size(); row++) {
            rows.add();
            for (int c = 0; c < columns.length; c++) {
                rows.set(row, c, columns[c].tag(row), columns[c].bits(row), columns[c].object(row));
            }
            rows.set(row, columns.length, Column.INTEGER, batch.weight(row), null);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeInt(batch.width());
            rows.write(out, objects);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public Batch decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            // Format 1 has no version, and starts with the high byte of its width.
            if (bytes[0] == 0) {
                return FormatOneBatches.read(in, objects);
            }
            int version = in.readByte();
            if (version != VERSION) {
                throw new IllegalStateException(
                        "The state has rows of format " + version + ", but this release reads up to format " + VERSION);
            }
            int width = in.readInt();
            return toBatch(new PackedRows(formats(width), in, objects), width);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Batch toBatch(PackedRows rows, int width) {
        Column[] columns = new Column[width + 1];
        for (int c = 0; c <= width; c++) {
            columns[c] = new Column(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                columns[c].addTagged(rows.tag(row, c), rows.bits(row, c), rows.object(row, c));
            }
        }
        return new Batch(Arrays.copyOf(columns, width), columns[width].bits(), rows.size());
    }

    private Formats formats(int width) {
        return formatsByWidth.computeIfAbsent(width, unused -> new Formats(width + 1));
    }
}
