package org.flinkcypher.state.arrow;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.column.PackedDecimal;
import org.jspecify.annotations.Nullable;

/** Reads a stream or file that {@link ArrowWriter} wrote. Only the columns asked for are decoded. */
public final class ArrowReader {
    /** The nodes and buffers of the key, the list and the struct, which precede the columns of grouped rows. */
    private static final int GROUP_NODES = 3;

    private static final int GROUP_BUFFERS = 5;

    private final byte[] bytes;
    private final ObjectCodec objects;
    private final Schema schema = new Schema();
    private final RecordBatch batch = new RecordBatch();
    private final int bodyStart;
    private final boolean grouped;
    private final ArrowKind[] kinds;
    private final int[] scales;
    private final int[] firstBuffers;

    public ArrowReader(byte[] bytes, ObjectCodec objects) {
        this.bytes = bytes;
        this.objects = objects;
        int magic = ArrowWriter.FILE_MAGIC.length;
        ByteBuffer in = ArrowWriter.wrap(bytes);
        in.position(Arrays.equals(bytes, 0, magic, ArrowWriter.FILE_MAGIC, 0, magic) ? 8 : 0);
        nextMessage(in).header(schema);
        nextMessage(in).header(batch);
        bodyStart = in.position();
        grouped = schema.fieldsLength() == 2 && schema.fields(1).typeType() == Type.List;
        Field struct = grouped ? schema.fields(1).children(0) : null;
        kinds = new ArrowKind[struct != null ? struct.childrenLength() : schema.fieldsLength()];
        scales = new int[kinds.length];
        firstBuffers = new int[kinds.length];
        int buffer = grouped ? GROUP_BUFFERS : 0;
        for (int c = 0; c < kinds.length; c++) {
            Field field = struct != null ? struct.children(c) : schema.fields(c);
            kinds[c] = ArrowKind.ofTypeId(field.typeType());
            scales[c] = kinds[c] == ArrowKind.DECIMAL128 ? ((Decimal) field.type(new Decimal())).scale() : 0;
            firstBuffers[c] = buffer;
            buffer += kinds[c].bufferCount();
        }
    }

    public @Nullable String metadata(String key) {
        for (int i = 0; i < schema.customMetadataLength(); i++) {
            KeyValue entry = schema.customMetadata(i);
            if (key.equals(entry.key())) {
                return entry.value();
            }
        }
        return null;
    }

    public int width() {
        return kinds.length;
    }

    /** The number of rows, in all groups together. */
    public int size() {
        return Math.toIntExact(grouped ? batch.nodes(GROUP_NODES - 1).length() : batch.length());
    }

    public ArrowRows.Groups groups() {
        if (!grouped) {
            throw new IllegalStateException("The rows are not grouped by key");
        }
        int count = Math.toIntExact(batch.length());
        return new ArrowRows.Groups(longs(1, count), ints(3, count + 1));
    }

    public Column column(int index) {
        int first = firstBuffers[index];
        int size = size();
        ByteBuffer validity = buffer(first);
        return switch (kinds[index]) {
            case INT64 -> withNulls(Column.INTEGER, longs(first + 1, size), validity);
            case FLOAT64 -> withNulls(Column.FLOAT, longs(first + 1, size), validity);
            case DECIMAL128 -> {
                ByteBuffer values = buffer(first + 1);
                long[] bits = new long[size];
                Arrays.setAll(
                        bits,
                        row -> isValid(validity, row)
                                ? PackedDecimal.of(values.getLong(row * 2 * Long.BYTES), scales[index])
                                : 0);
                yield withNulls(Column.DECIMAL, bits, validity);
            }
            case BOOL -> {
                ByteBuffer truths = buffer(first + 1);
                long[] bits = new long[size];
                Arrays.setAll(bits, row -> isSet(truths, row) ? 1 : 0);
                yield withNulls(Column.BOOLEAN, bits, validity);
            }
            case UTF8 -> strings(ints(first + 1, size + 1), buffer(first + 2), validity);
            case ENCODED -> decoded(size, buffer(first + 2), validity);
        };
    }

    private static Column withNulls(byte tag, long[] bits, ByteBuffer validity) {
        if (!validity.hasRemaining()) {
            return Column.ofBits(tag, bits, bits.length);
        }
        Column column = new Column(bits.length);
        for (int row = 0; row < bits.length; row++) {
            column.addTagged(isSet(validity, row) ? tag : Column.NULL, bits[row], null);
        }
        return column;
    }

    private Column strings(int[] offsets, ByteBuffer values, ByteBuffer validity) {
        Column column = new Column(offsets.length - 1);
        for (int row = 0; row < offsets.length - 1; row++) {
            int start = values.arrayOffset() + offsets[row];
            int length = offsets[row + 1] - offsets[row];
            column.add(isValid(validity, row) ? new String(bytes, start, length, StandardCharsets.UTF_8) : null);
        }
        return column;
    }

    private Column decoded(int size, ByteBuffer values, ByteBuffer validity) {
        Column column = new Column(size);
        try (DataInputStream in =
                new DataInputStream(new ByteArrayInputStream(bytes, values.arrayOffset(), values.remaining()))) {
            for (int row = 0; row < size; row++) {
                byte tag = isValid(validity, row) ? in.readByte() : Column.NULL;
                if (tag == Column.OBJECT) {
                    column.add(objects.read(in));
                } else {
                    column.addTagged(tag, tag == Column.NULL ? 0 : in.readLong(), null);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return column;
    }

    private static boolean isValid(ByteBuffer validity, int row) {
        return !validity.hasRemaining() || isSet(validity, row);
    }

    private static boolean isSet(ByteBuffer bitmap, int row) {
        return (bitmap.get(row >> 3) >> (row & 7) & 1) != 0;
    }

    private long[] longs(int buffer, int count) {
        long[] values = new long[count];
        buffer(buffer).asLongBuffer().get(values);
        return values;
    }

    private int[] ints(int buffer, int count) {
        int[] values = new int[count];
        buffer(buffer).asIntBuffer().get(values);
        return values;
    }

    private ByteBuffer buffer(int index) {
        Buffer buffer = batch.buffers(index);
        return ByteBuffer.wrap(bytes, bodyStart + (int) buffer.offset(), (int) buffer.length())
                .slice()
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private static Message nextMessage(ByteBuffer in) {
        if (in.getInt() != ArrowWriter.CONTINUATION) {
            throw new IllegalArgumentException("Not an Arrow IPC message");
        }
        int length = in.getInt();
        Message message = Message.getRootAsMessage(in.slice(in.position(), length));
        in.position(in.position() + length);
        return message;
    }
}
