package org.flinkcypher.state.arrow;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.column.PackedDecimal;

/** Lays out the arrays of a record batch, in the order of its fields. */
final class BodyWriter {
    private static final byte[] ALL_VALID = {};

    record Node(int length, int nulls) {}

    private final ObjectCodec objects;
    private final List<Node> nodes = new ArrayList<>();
    private final List<byte[]> buffers = new ArrayList<>();
    private int length;

    BodyWriter(ObjectCodec objects) {
        this.objects = objects;
    }

    List<Node> nodes() {
        return nodes;
    }

    List<byte[]> buffers() {
        return buffers;
    }

    int length() {
        return length;
    }

    /** Adds the keys, the list and the struct whose children the columns are. */
    void addGroups(ArrowRows.Groups groups, int rows) {
        int count = groups.keys().length;
        addColumn(Column.ofLongs(groups.keys(), count), ArrowKind.INT64);
        nodes.add(new Node(count, 0));
        addBuffer(ALL_VALID);
        addOffsets(groups.offsets());
        nodes.add(new Node(rows, 0));
        addBuffer(ALL_VALID);
    }

    void addColumn(Column column, ArrowKind kind) {
        int size = column.size();
        int nulls = countNulls(column);
        nodes.add(new Node(size, nulls));
        addBuffer(nulls == 0 ? ALL_VALID : bitmap(size, row -> !column.isNull(row)));
        switch (kind) {
            case INT64, FLOAT64 -> {
                byte[] values = new byte[size * Long.BYTES];
                ArrowWriter.wrap(values).asLongBuffer().put(column.bits(), 0, size);
                addBuffer(values);
            }
            case DECIMAL128 -> {
                byte[] bytes = new byte[size * 2 * Long.BYTES];
                ByteBuffer values = ArrowWriter.wrap(bytes);
                for (int row = 0; row < size; row++) {
                    long unscaled = PackedDecimal.unscaled(column.bits(row));
                    values.putLong(unscaled).putLong(unscaled >> 63);
                }
                addBuffer(bytes);
            }
            case BOOL -> addBuffer(bitmap(size, column::isTrue));
            case UTF8, ENCODED -> addVariableWidth(column, kind);
        }
    }

    private void addVariableWidth(Column column, ArrowKind kind) {
        int[] offsets = new int[column.size() + 1];
        UnsynchronizedByteArrayOutputStream bytes =
                UnsynchronizedByteArrayOutputStream.builder().get();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (int row = 0; row < column.size(); row++) {
                if (kind == ArrowKind.UTF8 && column.object(row) instanceof String text) {
                    out.write(text.getBytes(StandardCharsets.UTF_8));
                } else if (column.tag(row) == Column.OBJECT) {
                    out.writeByte(Column.OBJECT);
                    objects.write(Objects.requireNonNull(column.object(row)), out);
                } else if (!column.isNull(row)) {
                    out.writeByte(column.tag(row));
                    out.writeLong(column.bits(row));
                }
                offsets[row + 1] = out.size();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        addOffsets(offsets);
        addBuffer(bytes.toByteArray());
    }

    private void addOffsets(int[] offsets) {
        byte[] bytes = new byte[offsets.length * Integer.BYTES];
        ArrowWriter.wrap(bytes).asIntBuffer().put(offsets);
        addBuffer(bytes);
    }

    private void addBuffer(byte[] buffer) {
        buffers.add(buffer);
        length = Math.addExact(length, ArrowWriter.padded(buffer.length));
    }

    private static int countNulls(Column column) {
        if (column.isPlain()) {
            return column.isAll(Column.NULL) ? column.size() : 0;
        }
        int nulls = 0;
        for (int row = 0; row < column.size(); row++) {
            nulls += column.isNull(row) ? 1 : 0;
        }
        return nulls;
    }

    private static byte[] bitmap(int size, IntPredicate isSet) {
        byte[] bitmap = new byte[(size + 7) / 8];
        for (int row = 0; row < size; row++) {
            if (isSet.test(row)) {
                bitmap[row >> 3] |= (byte) (1 << (row & 7));
            }
        }
        return bitmap;
    }
}
