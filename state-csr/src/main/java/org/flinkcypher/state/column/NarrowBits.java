package org.flinkcypher.state.column;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bits of values that lie close together, such as the ids of one table: each is a 32-bit distance from one base. */
final class NarrowBits {
    static final NarrowBits NONE = new NarrowBits(0, new int[0]);

    private final long base;
    private final int[] distances;

    private NarrowBits(long base, int[] distances) {
        this.base = base;
        this.distances = distances;
    }

    /** Null if the values lie too far apart. There must be one or more. */
    static @Nullable NarrowBits of(long[] values, int size) {
        long least = values[0];
        long greatest = least;
        for (int row = 1; row < size; row++) {
            least = Math.min(least, values[row]);
            greatest = Math.max(greatest, values[row]);
            if ((greatest - least) >>> (Integer.SIZE - 1) != 0) {
                return null;
            }
        }
        NarrowBits narrow = new NarrowBits(least, new int[size]);
        for (int row = 0; row < size; row++) {
            narrow.distances[row] = (int) (values[row] - least);
        }
        return narrow;
    }

    int size() {
        return distances.length;
    }

    long get(int row) {
        return base + distances[row];
    }

    void copy(int from, int to, long[] target, int at) {
        for (int row = from; row < to; row++) {
            target[at + row - from] = base + distances[row];
        }
    }

    /** As {@link Column#selectBetween}. */
    int selectBetween(long least, long greatest, int from, int to, int[] rows, int filled) {
        int count = filled;
        for (int row = from; row < to; row++) {
            rows[count] = row;
            count += Column.isBetween(get(row), least, greatest);
        }
        return count;
    }

    NarrowBits resized(int size) {
        return new NarrowBits(base, Arrays.copyOf(distances, size));
    }

    void move(int from, int to, int count) {
        System.arraycopy(distances, from, distances, to, count);
    }

    /** False if the value lies too far off, and nothing has changed. */
    boolean trySet(int row, long value) {
        long distance = value - base;
        if (distance != (int) distance) {
            return false;
        }
        distances[row] = (int) distance;
        return true;
    }

    /** As {@link Column#spliced}, or null if an added value lies too far off. */
    @Nullable
    NarrowBits spliced(Column added, IntArrayList pieces, int size) {
        int[] spliced = new int[size];
        int[] piece = pieces.buffer;
        for (int i = 0, filled = 0; i < pieces.size(); i++) {
            int start = piece[i];
            if (start < 0) {
                long distance = added.bits(~start) - base;
                if (distance != (int) distance) {
                    return null;
                }
                spliced[filled++] = (int) distance;
            } else {
                int length = piece[++i] - start;
                System.arraycopy(distances, start, spliced, filled, length);
                filled += length;
            }
        }
        return new NarrowBits(base, spliced);
    }
}
