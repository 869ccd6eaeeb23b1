package org.flinkcypher.state.column;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Objects;

/** Writes batches as raw arrays, for the network. It holds no state, so threads may share it. */
public final class BatchCodec {
    private static final byte TAG_FOR_EACH_ROW = -1;
    private static final long[] ZEROS = filled(0, Batch.MAX_ROWS);
    private static final long[] ONES = filled(1, Batch.MAX_ROWS);

    private final ObjectCodec objects;

    public BatchCodec(ObjectCodec objects) {
        this.objects = objects;
    }

    public void write(Batch batch, DataOutput out) throws IOException {
        int size = batch.size();
        out.writeInt(batch.width());
        out.writeInt(size);
        if (size == 0) {
            return;
        }
        byte[] scratch = new byte[size * Long.BYTES];
        writeLongs(batch.weights(), size, scratch, out);
        for (Column column : batch.columns()) {
            out.writeByte(column.isPlain() ? column.tag(0) : TAG_FOR_EACH_ROW);
            writeLongs(column.bits(), size, scratch, out);
            if (!column.isPlain()) {
                for (int i = 0; i < size; i++) {
                    out.writeByte(column.tag(i));
                    if (column.tag(i) == Column.OBJECT) {
                        objects.write(Objects.requireNonNull(column.object(i)), out);
                    }
                }
            }
        }
    }

    public Batch read(DataInput in) throws IOException {
        int width = in.readInt();
        int size = in.readInt();
        if (size == 0) {
            return Batch.empty(width);
        }
        byte[] scratch = new byte[size * Long.BYTES];
        long[] weights = readLongs(size, scratch, in);
        Column[] columns = new Column[width];
        for (int c = 0; c < width; c++) {
            byte commonTag = in.readByte();
            long[] bits = readLongs(size, scratch, in);
            columns[c] =
                    commonTag == TAG_FOR_EACH_ROW ? readTagged(bits, size, in) : Column.ofBits(commonTag, bits, size);
        }
        return new Batch(columns, weights, size);
    }

    private Column readTagged(long[] bits, int size, DataInput in) throws IOException {
        Column column = new Column(size);
        for (int row = 0; row < size; row++) {
            byte tag = in.readByte();
            column.addTagged(tag, bits[row], tag == Column.OBJECT ? objects.read(in) : null);
        }
        return column;
    }

    private static LongBuffer longsIn(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    private static void writeLongs(long[] values, int size, byte[] scratch, DataOutput out) throws IOException {
        boolean constant = Arrays.equals(values, 0, size - 1, values, 1, size);
        out.writeBoolean(constant);
        if (constant) {
            out.writeLong(values[0]);
        } else {
            longsIn(scratch).put(values, 0, size);
            out.write(scratch);
        }
    }

    private static long[] readLongs(int size, byte[] scratch, DataInput in) throws IOException {
        if (in.readBoolean()) {
            return repeated(in.readLong(), size);
        }
        long[] values = new long[size];
        in.readFully(scratch);
        longsIn(scratch).get(values);
        return values;
    }

    /** Large batches share their commonest constants. A small one would be charged for the whole shared array. */
    private static long[] repeated(long value, int size) {
        boolean shares = (value == 0 || value == 1) && size > Batch.MAX_ROWS / 4 && size <= Batch.MAX_ROWS;
        return shares ? (value == 0 ? ZEROS : ONES) : filled(value, size);
    }

    private static long[] filled(long value, int size) {
        long[] values = new long[size];
        Arrays.fill(values, value);
        return values;
    }
}
