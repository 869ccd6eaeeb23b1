package org.flinkcypher.state.packed;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.flinkcypher.state.column.Column;

/**
 * How one field is packed into whole bytes: the low bits of its value and, above them, the number of a <em>frame</em>,
 * which holds the value's tag and its high bits. A constant takes no bytes. Times that are either the least long or within
 * an hour of each other take three: 22 low bits, and two that pick a frame.
 *
 * <p>It reads and writes whole words, so an array needs {@link #SPARE_BYTES} after its last field, and a write spoils as
 * many after its own.
 */
final class FieldFormat {
    static final int SPARE_BYTES = Long.BYTES;

    /** Holds no value at all. */
    static final FieldFormat NONE = new FieldFormat(0, 0, new byte[0], new long[0]);

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** A field of 64 low bits has its frame in a ninth byte. */
    private static final int MAX_WIDTH = Long.BYTES + 1;

    /** In bytes. */
    final int width;

    private final int lowBits;
    private final long lowMask;
    private final int frameMask;
    private final byte[] tags;
    private final long[] highs;

    // The newest frame, which is the likeliest.
    private final int lastFrame;
    private final int lastTag;
    private final long lastHigh;

    private FieldFormat(int width, int lowBits, byte[] tags, long[] highs) {
        this.width = width;
        this.lowBits = lowBits;
        this.tags = tags;
        this.highs = highs;
        lastFrame = tags.length - 1;
        lastTag = lastFrame < 0 ? -1 : tags[lastFrame];
        lastHigh = lastFrame < 0 ? 0 : highs[lastFrame];
        lowMask = mask(lowBits);
        frameMask = (1 << (width * Byte.SIZE - lowBits)) - 1;
    }

    /** A format for all values of a column that is not empty. */
    static FieldFormat of(Column column) {
        if (!column.isPlain()) {
            FieldFormat format = NONE;
            for (int row = 0; row < column.size(); row++) {
                format = format.with(column.tag(row), column.bits(row));
            }
            return format;
        }
        long[] bits = column.bits();
        long differing = 0;
        for (int row = 1; row < column.size(); row++) {
            differing |= bits[row] ^ bits[0];
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(differing) / Byte.SIZE;
        return NONE.merged(width, width * Byte.SIZE, new byte[] {column.tag(0)}, new long[] {bits[0]});
    }

    static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    static void setWord(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    int frame(byte[] bytes, int at, long word) {
        return width == MAX_WIDTH ? bytes[at + Long.BYTES] : ((int) (word >>> lowBits) & frameMask);
    }

    byte tag(int frame) {
        return tags[frame];
    }

    long bits(int frame, long word) {
        return highs[frame] | (word & lowMask);
    }

    /** If the value does not fit, writes some other and returns false. */
    boolean write(byte[] bytes, int at, byte tag, long bits) {
        int found = frameOf(tag, bits);
        int frame = Math.max(0, found);
        if (width == MAX_WIDTH) {
            setWord(bytes, at, bits);
            bytes[at + Long.BYTES] = (byte) frame;
        } else {
            setWord(bytes, at, ((long) frame << lowBits) | (bits & lowMask));
        }
        return found >= 0;
    }

    /** Writes some rows of a column, each so many bytes after the one before it. Returns a row that does not fit, or -1. */
    int writeAll(Column column, int[] rows, int count, byte[] bytes, int first, int stride) {
        if (width < MAX_WIDTH && column.isPlain() && column.tag(0) == lastTag) {
            long[] bits = column.bits();
            long frame = (long) lastFrame << lowBits;
            long differing = 0;
            for (int i = 0; i < count; i++) {
                long value = bits[rows[i]];
                differing |= value ^ lastHigh;
                setWord(bytes, first + rows[i] * stride, frame | (value & lowMask));
            }
            if ((differing & ~lowMask) == 0) {
                return -1;
            }
        }
        for (int i = 0; i < count; i++) {
            if (!write(bytes, first + rows[i] * stride, column.tag(rows[i]), column.bits(rows[i]))) {
                return rows[i];
            }
        }
        return -1;
    }

    /** Whether there is one frame, and it needs no object. */
    boolean isPlain() {
        return tags.length == 1 && !holdsObjects();
    }

    boolean holdsObjects() {
        for (byte tag : tags) {
            if (tag == Column.OBJECT) {
                return true;
            }
        }
        return false;
    }

    /** Whether what the other format has written means the same in this one. */
    boolean reads(FieldFormat other) {
        int frames = other.tags.length;
        return lowBits == other.lowBits
                && width == other.width
                && frames <= tags.length
                && Arrays.equals(tags, 0, frames, other.tags, 0, frames)
                && Arrays.equals(highs, 0, frames, other.highs, 0, frames);
    }

    /** A format for this one's values and one more. */
    FieldFormat with(byte tag, long bits) {
        return frameOf(tag, bits) >= 0 ? this : narrowest(lowBits, new byte[] {tag}, new long[] {bits});
    }

    /** A format for the values of both. */
    FieldFormat with(FieldFormat other) {
        boolean holdsAll = lowBits >= other.lowBits;
        for (int frame = 0; holdsAll && frame < other.tags.length; frame++) {
            holdsAll = frameOf(other.tags[frame], other.highs[frame]) >= 0;
        }
        return holdsAll ? this : narrowest(Math.max(lowBits, other.lowBits), other.tags, other.highs);
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(width);
        out.writeByte(lowBits);
        out.writeByte(tags.length);
        for (int frame = 0; frame < tags.length; frame++) {
            out.writeByte(tags[frame]);
            out.writeLong(highs[frame]);
        }
    }

    static FieldFormat read(DataInput in) throws IOException {
        int width = in.readByte();
        int lowBits = in.readByte();
        byte[] tags = new byte[in.readByte()];
        long[] highs = new long[tags.length];
        for (int frame = 0; frame < tags.length; frame++) {
            tags[frame] = in.readByte();
            highs[frame] = in.readLong();
        }
        return new FieldFormat(width, lowBits, tags, highs);
    }

    private int frameOf(byte tag, long bits) {
        long high = bits & ~lowMask;
        if (high == lastHigh && tag == lastTag) {
            return lastFrame;
        }
        int frame = lastFrame - 1;
        while (frame >= 0 && (highs[frame] != high || tags[frame] != tag)) {
            frame--;
        }
        return frame;
    }

    /** Writes search the frames, so there are at most four unless sixteen save more than a byte. */
    private FieldFormat narrowest(int leastLowBits, byte[] moreTags, long[] moreBits) {
        FieldFormat few = narrowest(leastLowBits, moreTags, moreBits, 0, 2);
        FieldFormat many = few.width > 2 ? narrowest(leastLowBits, moreTags, moreBits, 4) : few;
        return many.width + 1 < few.width ? many : few;
    }

    private FieldFormat narrowest(int leastLowBits, byte[] moreTags, long[] moreBits, int... frameBitsToTry) {
        for (int bytes = 0; bytes < MAX_WIDTH; bytes++) {
            for (int frameBits : frameBitsToTry) {
                int low = bytes * Byte.SIZE - frameBits;
                FieldFormat candidate = low < leastLowBits ? null : merged(bytes, low, moreTags, moreBits);
                if (candidate != null && candidate.tags.length <= 1 << frameBits) {
                    return candidate;
                }
            }
        }
        return merged(MAX_WIDTH, Long.SIZE, moreTags, moreBits);
    }

    /** This format's frames and some more, in order, without those that differ only in so many low bits. */
    private FieldFormat merged(int bytes, int low, byte[] moreTags, long[] moreBits) {
        byte[] newTags = new byte[tags.length + moreTags.length];
        long[] newHighs = new long[newTags.length];
        int count = 0;
        for (int i = 0; i < newTags.length; i++) {
            newTags[count] = i < tags.length ? tags[i] : moreTags[i - tags.length];
            newHighs[count] = (i < tags.length ? highs[i] : moreBits[i - tags.length]) & ~mask(low);
            int first = 0;
            while (newTags[first] != newTags[count] || newHighs[first] != newHighs[count]) {
                first++;
            }
            count += first == count ? 1 : 0;
        }
        return new FieldFormat(bytes, low, Arrays.copyOf(newTags, count), Arrays.copyOf(newHighs, count));
    }

    private static long mask(int bits) {
        return bits == Long.SIZE ? -1 : (1L << bits) - 1;
    }
}
