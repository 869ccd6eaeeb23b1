package org.flinkcypher.state.packed;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.ObjectCodec;
import org.jspecify.annotations.Nullable;

/**
 * Mutable rows that take only the bits that their values need. A field holds what a {@link Column} does: a tag, 64 bits and
 * perhaps an object. Each row also has three flag bits for its owner.
 */
public class PackedRows {
    private static final int FLAG_MASK = (1 << RowFormat.FLAG_BITS) - 1;
    private static final int OVERHEAD_BYTES = 96;
    private static final int MIN_GROWTH = 4;

    protected final Formats formats;
    private RowFormat format;
    private long[] words;

    /** By field and row. Null until an object is stored. */
    private @Nullable Object @Nullable [] @Nullable [] objects;

    private int size;
    private int capacity;
    private long objectBytes;

    public PackedRows(Formats formats, int capacity) {
        this(formats, formats.newest(), capacity);
    }

    /** No rows, in a format into which those of another are copied quickly. */
    protected PackedRows(PackedRows like, int capacity) {
        this(like.formats, like.format, capacity);
    }

    /** Reads what {@link #write} wrote. */
    public PackedRows(Formats formats, DataInput in, ObjectCodec codec) throws IOException {
        this(formats, formats.read(in), in.readInt());
        size = capacity;
        byte[] bytes = new byte[usedWords() * Long.BYTES];
        in.readFully(bytes);
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words, 0, usedWords());
        for (int field = in.readInt(); field >= 0; field = in.readInt()) {
            for (int row = 0; row < size; row++) {
                if (tag(row, field) == Column.OBJECT) {
                    setObject(row, field, codec.read(in));
                }
            }
        }
    }

    private PackedRows(Formats formats, RowFormat format, int capacity) {
        this.formats = formats;
        this.format = format;
        this.capacity = capacity;
        words = new long[Bits.wordsFor((long) capacity * format.rowBits)];
    }

    public final int size() {
        return size;
    }

    public long retainedBytes() {
        return OVERHEAD_BYTES + (long) Long.BYTES * words.length + objectBytes;
    }

    public final int flags(int row) {
        return (int) Bits.get(words, start(row)) & FLAG_MASK;
    }

    public final void setFlags(int row, int flags) {
        Bits.set(words, start(row), FLAG_MASK, flags);
    }

    /** Reads the memory of a row without depending on what it holds. */
    public final long touch(int row) {
        return words[(int) (start(row) >>> 6)] + words[(int) (start(row + 1) >>> 6)];
    }

    public final byte tag(int row, int field) {
        return format.fields[field].tag(words, start(row) + format.offsets[field]);
    }

    public final long bits(int row, int field) {
        return format.fields[field].bits(words, start(row) + format.offsets[field]);
    }

    public final @Nullable Object object(int row, int field) {
        @Nullable Object[] ofField = objects == null ? null : objects[field];
        return ofField == null ? null : ofField[row];
    }

    public final boolean same(int row, int field, byte tag, long bits, @Nullable Object object) {
        return bits(row, field) == bits
                && tag(row, field) == tag
                && (tag != Column.OBJECT || Objects.equals(object(row, field), object));
    }

    /** The object is null unless the tag calls for one. */
    public final void set(int row, int field, byte tag, long bits, @Nullable Object object) {
        while (!format.fields[field].set(words, start(row) + format.offsets[field], tag, bits)) {
            repack(formats.widen(format, field, tag, bits));
        }
        if (object != null || objects != null) {
            setObject(row, field, object);
        }
    }

    /** Makes a field null, and all after it. */
    public final void clearFrom(int row, int firstField) {
        for (int field = firstField; field < format.fields.length; field++) {
            format.fields[field].set(words, start(row) + format.offsets[field], Column.NULL, 0);
            if (objects != null) {
                setObject(row, field, null);
            }
        }
    }

    /** Appends a row of nulls without flags, and returns its number. */
    public final int add() {
        if (size == capacity) {
            grow();
        }
        return size++;
    }

    /** Overwrites a row, flags included. */
    public final void copy(PackedRows source, int from, int row) {
        if (source.format != format) {
            setFlags(row, source.flags(from));
            for (int field = 0; field < formats.width(); field++) {
                set(row, field, source.tag(from, field), source.bits(from, field), source.object(from, field));
            }
            return;
        }
        Bits.copy(source.words, source.start(from), words, start(row), format.rowBits);
        for (int field = 0; (objects != null || source.objects != null) && field < formats.width(); field++) {
            setObject(row, field, source.object(from, field));
        }
    }

    public final void replaceObjects(UnaryOperator<Object> replacement) {
        for (int field = 0; objects != null && field < formats.width(); field++) {
            @Nullable Object[] ofField = Objects.requireNonNull(objects)[field];
            for (int row = 0; ofField != null && row < size; row++) {
                Object object = ofField[row];
                if (object != null) {
                    setObject(row, field, replacement.apply(object));
                }
            }
        }
    }

    /** A view for another thread to read. Call {@link #unshare} before the next change. */
    public final PackedRows share() {
        PackedRows view = new PackedRows(this, 0);
        view.words = words;
        view.objects = objects;
        view.size = size;
        return view;
    }

    public final void unshare() {
        resize(capacity);
    }

    /** The format, the number of rows, their bits, and then the objects field by field. This is stored, so must not change. */
    public final void write(DataOutput out, ObjectCodec codec) throws IOException {
        Formats.write(format, out);
        out.writeInt(size);
        byte[] bytes = new byte[usedWords() * Long.BYTES];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(words, 0, usedWords());
        out.write(bytes);
        for (int field = 0; objects != null && field < format.fields.length; field++) {
            @Nullable Object[] ofField = Objects.requireNonNull(objects)[field];
            if (ofField != null) {
                out.writeInt(field);
                for (Object object : ofField) {
                    if (object != null) {
                        codec.write(object, out);
                    }
                }
            }
        }
        out.writeInt(-1);
    }

    private long start(int row) {
        return (long) row * format.rowBits;
    }

    private int usedWords() {
        return (int) ((start(size) + Long.SIZE - 1) >>> 6);
    }

    private void setObject(int row, int field, @Nullable Object object) {
        Object old = object(row, field);
        if (old == object) {
            return;
        }
        if (objects == null) {
            objects = new Object[formats.width()][];
        }
        @Nullable Object[] ofField = objects[field];
        if (ofField == null) {
            ofField = new Object[capacity];
            objects[field] = ofField;
        }
        ofField[row] = object;
        objectBytes += footprint(object) - footprint(old);
    }

    private static long footprint(@Nullable Object object) {
        return object == null ? 0 : Integer.BYTES + Footprint.of(object);
    }

    private void grow() {
        resize(capacity + Math.max(MIN_GROWTH, capacity / 4));
    }

    /** Leaves the old arrays as they are. */
    private void resize(int rows) {
        capacity = rows;
        words = Arrays.copyOf(words, Bits.wordsFor(start(rows)));
        if (objects != null) {
            objects = objects.clone();
            for (int field = 0; field < objects.length; field++) {
                @Nullable Object[] ofField = objects[field];
                objects[field] = ofField == null ? null : Arrays.copyOf(ofField, rows);
            }
        }
    }

    private void repack(RowFormat wider) {
        if (!wider.reads(format)) {
            long[] packed = new long[Bits.wordsFor((long) capacity * wider.rowBits)];
            // Neighbours that have not changed are copied as one run of bits.
            int from = 0;
            int to = 0;
            for (int field = 0; field < wider.fields.length; field++) {
                if (!wider.fields[field].reads(format.fields[field])) {
                    copyBits(from, format.offsets[field], wider, packed, to);
                    convert(field, wider, packed);
                    from = format.offsets[field] + format.fields[field].width;
                    to = wider.offsets[field] + wider.fields[field].width;
                }
            }
            copyBits(from, format.rowBits, wider, packed, to);
            words = packed;
        }
        format = wider;
    }

    private void copyBits(int from, int end, RowFormat wider, long[] packed, int to) {
        for (int row = 0; from < end && row < size; row++) {
            Bits.copy(words, start(row) + from, packed, (long) row * wider.rowBits + to, end - from);
        }
    }

    private void convert(int field, RowFormat wider, long[] packed) {
        for (int row = 0; row < size; row++) {
            long at = (long) row * wider.rowBits + wider.offsets[field];
            wider.fields[field].set(packed, at, tag(row, field), bits(row, field));
        }
    }
}
