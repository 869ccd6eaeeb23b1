package org.flinkcypher.state.packed;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.flinkcypher.state.column.Column;

/**
 * How one field is packed: the low bits of its value, and then the number of a <em>frame</em>, which holds the value's tag
 * and its high bits. Frame 0 is null, so zeroed memory holds nulls.
 *
 * <p>Times that are either the least long or within an hour of each other, for example, take 24 low bits and two more to
 * pick one of three frames.
 */
final class FieldFormat {
    static final FieldFormat ONLY_NULL = new FieldFormat(0, new byte[] {Column.NULL}, new long[1]);

    private static final int MAX_FRAMES = 16;

    /** Growing by several bits at once leaves room, so that rows are seldom repacked. */
    private static final int LOW_BITS_STEP = 4;

    /** Every write searches the frames, so each is weighed as so many bits. */
    private static final int FRAME_COST = 2;

    final int width;
    private final int lowBits;
    private final long lowMask;
    private final int frameMask;
    private final long mask;
    private final byte[] tags;
    private final long[] highs;

    private FieldFormat(int lowBits, byte[] tags, long[] highs) {
        int frameBits = Integer.SIZE - Integer.numberOfLeadingZeros(tags.length - 1);
        this.lowBits = lowBits;
        this.tags = tags;
        this.highs = highs;
        width = lowBits + frameBits;
        lowMask = Bits.mask(lowBits);
        frameMask = (1 << frameBits) - 1;
        mask = Bits.mask(Math.min(Long.SIZE, width));
    }

    byte tag(long[] words, long at) {
        return tags[(int) Bits.get(words, at + lowBits) & frameMask];
    }

    long bits(long[] words, long at) {
        long code = Bits.get(words, at);
        return lowBits == Long.SIZE ? code : (highs[(int) (code >>> lowBits) & frameMask] | (code & lowMask));
    }

    /** Returns false, having written nothing, if the value does not fit. */
    boolean set(long[] words, long at, byte tag, long bits) {
        int frame = frameOf(tag, bits);
        if (frame < 0) {
            return false;
        } else if (lowBits == Long.SIZE) {
            Bits.set(words, at, mask, bits);
            Bits.set(words, at + Long.SIZE, frameMask, frame);
        } else {
            Bits.set(words, at, mask, ((long) frame << lowBits) | (bits & lowMask));
        }
        return true;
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
        return frameOf(tag, bits) >= 0 ? this : cheapest(lowBits, new byte[] {tag}, new long[] {bits});
    }

    /** A format for the values of both. */
    FieldFormat with(FieldFormat other) {
        boolean holdsAll = lowBits >= other.lowBits;
        for (int frame = 0; holdsAll && frame < other.tags.length; frame++) {
            holdsAll = frameOf(other.tags[frame], other.highs[frame]) >= 0;
        }
        return holdsAll ? this : cheapest(Math.max(lowBits, other.lowBits), other.tags, other.highs);
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(lowBits);
        out.writeByte(tags.length);
        for (int frame = 1; frame < tags.length; frame++) {
            out.writeByte(tags[frame]);
            out.writeLong(highs[frame]);
        }
    }

    static FieldFormat read(DataInput in) throws IOException {
        int lowBits = in.readByte();
        byte[] tags = new byte[in.readByte()];
        long[] highs = new long[tags.length];
        for (int frame = 1; frame < tags.length; frame++) {
            tags[frame] = in.readByte();
            highs[frame] = in.readLong();
        }
        return new FieldFormat(lowBits, tags, highs);
    }

    /** Looks at every frame, since the processor could not predict where to stop. */
    private int frameOf(byte tag, long bits) {
        long high = bits & ~lowMask;
        int found = tag == Column.NULL ? 0 : -1;
        for (int frame = 1; frame < highs.length; frame++) {
            long difference = (highs[frame] ^ high) | (tags[frame] ^ tag);
            found += (frame + 1) & (int) ~((difference | -difference) >> 63);
        }
        return found;
    }

    private FieldFormat cheapest(int leastLowBits, byte[] moreTags, long[] moreBits) {
        FieldFormat best = merged(Long.SIZE, moreTags, moreBits);
        for (int low = leastLowBits; low < best.cost() && low < Long.SIZE; low += LOW_BITS_STEP) {
            FieldFormat candidate = merged(low, moreTags, moreBits);
            if (candidate.tags.length <= MAX_FRAMES && candidate.cost() <= best.cost()) {
                best = candidate;
            }
        }
        return best;
    }

    private int cost() {
        return lowBits + FRAME_COST * tags.length;
    }

    /** This format's frames and some more, in order, without those that differ only in so many low bits. */
    private FieldFormat merged(int low, byte[] moreTags, long[] moreBits) {
        byte[] newTags = new byte[tags.length + moreTags.length];
        long[] newHighs = new long[newTags.length];
        int count = 0;
        for (int i = 0; i < newTags.length; i++) {
            newTags[count] = i < tags.length ? tags[i] : moreTags[i - tags.length];
            newHighs[count] = (i < tags.length ? highs[i] : moreBits[i - tags.length]) & ~Bits.mask(low);
            int first = 0;
            while (newTags[first] != newTags[count] || newHighs[first] != newHighs[count]) {
                first++;
            }
            count += first == count ? 1 : 0;
        }
        return new FieldFormat(low, Arrays.copyOf(newTags, count), Arrays.copyOf(newHighs, count));
    }
}
