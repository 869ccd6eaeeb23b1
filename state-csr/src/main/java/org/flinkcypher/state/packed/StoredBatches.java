package org.flinkcypher.state.packed;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;

/**
 * Encodes batches for keyed state: a version, the width and the number of rows, and then each column and the weights. A
 * column is its {@link FieldFormat}, its packed values and its objects.
 */
public final class StoredBatches {
    private static final int VERSION = 2;

    private final ObjectCodec objects;

    public StoredBatches(ObjectCodec objects) {
        this.objects = objects;
    }

    /** The batch must have rows. */
    public byte[] encode(Batch batch) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(3 * batch.size() * batch.width());
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeInt(batch.width());
            out.writeInt(batch.size());
            for (Column column : batch.columns()) {
                write(column, batch.size(), out);
            }
            write(Column.ofLongs(batch.weights(), batch.size()), batch.size(), out);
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
            Column[] columns = new Column[in.readInt()];
            int size = in.readInt();
            for (int c = 0; c < columns.length; c++) {
                columns[c] = read(size, in);
            }
            return new Batch(columns, read(size, in).bits(), size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(Column column, int size, DataOutputStream out) throws IOException {
        FieldFormat format = FieldFormat.of(column);
        format.write(out);
        byte[] packed = new byte[size * format.width + FieldFormat.SPARE_BYTES];
        if (format.isPlain()) {
            // The high bytes of each value are written over by the next.
            long[] bits = column.bits();
            for (int row = 0; format.width > 0 && row < size; row++) {
                FieldFormat.setWord(packed, row * format.width, bits[row]);
            }
        } else {
            for (int row = 0; row < size; row++) {
                format.write(packed, row * format.width, column.tag(row), column.bits(row));
            }
        }
        out.write(packed, 0, size * format.width);
        for (int row = 0; !column.isPlain() && row < size; row++) {
            if (column.tag(row) == Column.OBJECT) {
                objects.write(Objects.requireNonNull(column.object(row)), out);
            }
        }
    }

    private Column read(int size, DataInputStream in) throws IOException {
        FieldFormat format = FieldFormat.read(in);
        byte[] packed = new byte[size * format.width + FieldFormat.SPARE_BYTES];
        in.readFully(packed, 0, size * format.width);
        if (format.isPlain()) {
            long[] bits = new long[size];
            for (int row = 0; row < size; row++) {
                bits[row] = format.bits(0, FieldFormat.word(packed, row * format.width));
            }
            return Column.ofBits(format.tag(0), bits, size);
        }
        Column column = new Column(size);
        for (int row = 0; row < size; row++) {
            long word = FieldFormat.word(packed, row * format.width);
            int frame = format.frame(packed, row * format.width, word);
            byte tag = format.tag(frame);
            column.addTagged(tag, format.bits(frame, word), tag == Column.OBJECT ? objects.read(in) : null);
        }
        return column;
    }
}
