package org.flinkcypher.state.packed;

import java.util.Objects;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** One row, unpacked. A field holds what a {@link Column} does: a tag, 64 bits and perhaps an object. */
public final class Fields {
    final byte[] tags;
    final long[] bits;

    /** Left stale where the tag calls for none. */
    final @Nullable Object[] objects;

    public Fields(int width) {
        tags = new byte[width];
        bits = new long[width];
        objects = new Object[width];
    }

    public byte tag(int field) {
        return tags[field];
    }

    public long bits(int field) {
        return bits[field];
    }

    public @Nullable Object object(int field) {
        return tags[field] == Column.OBJECT ? objects[field] : null;
    }

    public void set(int field, byte tag, long value, @Nullable Object object) {
        tags[field] = tag;
        bits[field] = value;
        if (tag == Column.OBJECT) {
            objects[field] = object;
        }
    }

    public void set(int field, Column source, int row) {
        byte tag = source.tag(row);
        set(field, tag, source.bits(row), tag == Column.OBJECT ? source.object(row) : null);
    }

    /** Makes a field null, and all after it. */
    public void clearFrom(int first) {
        for (int field = first; field < tags.length; field++) {
            tags[field] = Column.NULL;
            bits[field] = 0;
        }
    }

    public boolean same(int field, Column other, int row) {
        return bits[field] == other.bits(row)
                && tags[field] == other.tag(row)
                && (tags[field] != Column.OBJECT || Objects.equals(objects[field], other.object(row)));
    }

    public boolean same(int field, Fields other) {
        return bits[field] == other.bits[field]
                && tags[field] == other.tags[field]
                && Objects.equals(object(field), other.object(field));
    }
}
