package org.flinkcypher.state.csr;

/**
 * A directory on the top bits of sorted positions. Positions are spread evenly, so it leaves a few candidates; where
 * they cluster, it leaves a binary search.
 */
final class PositionIndex {
    private final long[] positions;
    private final int to;
    private final long min;
    private final long max;
    private final int shift;
    private final int[] starts;

    /** Indexes a range of the array. */
    PositionIndex(long[] positions, int from, int to) {
        this.positions = positions;
        this.to = to;
        min = from == to ? Long.MAX_VALUE : positions[from];
        max = from == to ? Long.MAX_VALUE : positions[to - 1];
        int bucketBits = Math.max(1, 31 - Integer.numberOfLeadingZeros(to - from));
        shift = Math.max(0, 64 - Long.numberOfLeadingZeros(max - min) - bucketBits);
        starts = new int[bucket(max) + 2];
        for (int i = from; i < to; i++) {
            starts[bucket(positions[i]) + 1]++;
        }
        starts[0] = from;
        for (int bucket = 1; bucket < starts.length; bucket++) {
            starts[bucket] += starts[bucket - 1];
        }
    }

    /** The first index whose position is not below the given one. */
    int lowerBound(long position) {
        if (position > max) {
            return to;
        }
        int bucket = position < min ? 0 : bucket(position);
        return RowOrder.lowerBound(positions, starts[bucket], starts[bucket + 1], position);
    }

    /** An index at or just before the position's, found without reading the positions. */
    int near(long position) {
        return starts[bucket(Math.max(min, Math.min(max, position)))];
    }

    long retainedBytes() {
        return 64 + 4L * starts.length;
    }

    private int bucket(long position) {
        return (int) ((position - min) >>> shift);
    }
}
