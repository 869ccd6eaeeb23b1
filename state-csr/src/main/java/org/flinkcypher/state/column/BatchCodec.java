package org.flinkcypher.state.column;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * Writes batches as arrays, for the network and for temporary files. Nothing that outlives a job uses it, so it has no
 * version. Threads may share it.
 */
public final class BatchCodec {
    private static final byte TAG_FOR_EACH_ROW = -1;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Holds a batch's worth of values, and the spare bytes that the last one's whole word takes. */
    private static final ThreadLocal<byte[]> SCRATCH =
            ThreadLocal.withInitial(() -> new byte[(Batch.MAX_ROWS + 1) * Long.BYTES]);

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
        byte[] scratch = SCRATCH.get();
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
        byte[] scratch = SCRATCH.get();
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

    /** The high bytes that all values share are written once. */
    private static void writeLongs(long[] values, int size, byte[] scratch, DataOutput out) throws IOException {
        long first = values[0];
        long differing = 0;
        for (int i = 1; i < size; i++) {
            differing |= values[i] ^ first;
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(differing) / Byte.SIZE;
        out.writeByte(width);
        out.writeLong(first);
        for (int from = 0; width > 0 && from < size; from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, size - from);
            for (int i = 0; i < count; i++) {
                LONGS.set(scratch, i * width, values[from + i]);
            }
            out.write(scratch, 0, count * width);
        }
    }

    private static long[] readLongs(int size, byte[] scratch, DataInput in) throws IOException {
        int width = in.readByte();
        long first = in.readLong();
        if (width == 0) {
            return repeated(first, size);
        }
        long lowBytes = -1L >>> (Long.SIZE - width * Byte.SIZE);
        long shared = first & ~lowBytes;
        long[] values = new long[size];
        for (int from = 0; from < size; from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, size - from);
            in.readFully(scratch, 0, count * width);
            for (int i = 0; i < count; i++) {
                values[from + i] = shared | ((long) LONGS.get(scratch, i * width) & lowBytes);
            }
        }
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
