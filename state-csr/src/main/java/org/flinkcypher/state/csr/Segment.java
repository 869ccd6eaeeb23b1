package org.flinkcypher.state.csr;

import java.util.Arrays;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Immutable rows in compressed sparse row form. */
final class Segment {
    private static final int LONGS_PER_CACHE_LINE = 8;

    /** The position of each key, ascending. */
    final long[] positions;

    final Column[] columns;

    /** Left out when all are 1. */
    final long @Nullable [] weights;

    final @Nullable Column weightColumn;
    final int size;
    final long retainedBytes;

    /** Where each key's rows start, and where the last end. Left out when each key has one row. */
    private final int @Nullable [] offsets;

    private final PositionIndex index;

    Segment(long[] positions, int[] offsets, Column[] columns, long @Nullable [] weights) {
        this(positions, new PositionIndex(positions, 0, positions.length), offsets, columns, weights);
    }

    private Segment(
            long[] positions,
            PositionIndex index,
            int @Nullable [] offsets,
            Column[] columns,
            long @Nullable [] weights) {
        this.positions = positions;
        this.index = index;
        this.columns = new Column[columns.length];
        Arrays.setAll(this.columns, c -> columns[c].narrowed());
        this.weights = weights;
        size = offsets == null ? positions.length : offsets[positions.length];
        weightColumn = weights == null ? null : Column.ofLongs(weights, size);
        this.offsets = size == positions.length ? null : offsets;
        long bytes = 96 + index.retainedBytes() + (this.offsets == null ? 8L : 12L) * positions.length;
        for (Column column : this.columns) {
            bytes += column.retainedBytes();
        }
        retainedBytes = bytes + (weights == null ? 0 : 8L * size);
    }

    static Segment empty(int width) {
        return new Segment(new long[0], new int[1], Batch.empty(width).columns(), null);
    }

    static Segment of(SortedRows rows) {
        return of(rows, 0, rows.size());
    }

    /** A copy of a range of rows. */
    static Segment of(SortedRows rows, int from, int to) {
        long[] source = rows.positions();
        int[] offsets = new int[to - from + 1];
        int keys = from < to ? 1 : 0;
        for (int i = from + 1; i < to; i++) {
            offsets[keys] = i - from;
            keys += source[i] != source[i - 1] ? 1 : 0;
        }
        offsets[keys] = to - from;
        long[] positions = new long[keys];
        for (int key = 0; key < keys; key++) {
            positions[key] = source[from + offsets[key]];
        }
        Column[] columns = new Column[rows.columns().length];
        for (int c = 0; c < columns.length; c++) {
            columns[c] = rows.columns()[c].copyRange(from, to);
        }
        return new Segment(
                positions, Arrays.copyOf(offsets, keys + 1), columns, unlessAllOne(rows.weights(), from, to));
    }

    /** A range of weights in the form that a segment keeps. */
    static long @Nullable [] unlessAllOne(long[] weights, int from, int to) {
        for (int row = from; row < to; row++) {
            if (weights[row] != 1) {
                return to - from == weights.length ? weights : Arrays.copyOfRange(weights, from, to);
            }
        }
        return null;
    }

    /** Other rows under the same keys. */
    Segment withRows(int[] otherOffsets, Column[] otherColumns, long @Nullable [] otherWeights) {
        return new Segment(positions, index, otherOffsets, otherColumns, otherWeights);
    }

    Segment withWeights(long @Nullable [] otherWeights) {
        return new Segment(positions, index, offsets, columns, otherWeights);
    }

    /** A copy of those rows of a key whose first column, if they have one, is in a range. */
    Segment only(long position, long least, long greatest) {
        long run = columns.length == 0 ? run(position) : Run.narrowed(run(position), columns[0], least, greatest);
        if (Run.length(run) == 0) {
            return empty(columns.length);
        }
        Column[] own = new Column[columns.length];
        Arrays.setAll(own, c -> columns[c].copyRange(Run.start(run), Run.end(run)));
        long[] ownWeights = weights == null ? null : Arrays.copyOfRange(weights, Run.start(run), Run.end(run));
        return new Segment(new long[] {position}, new int[] {0, Run.length(run)}, own, ownWeights);
    }

    Segment plus(SortedRows changes) {
        return SegmentMerge.of(this, changes, 0, changes.size());
    }

    int keysBefore(long position) {
        return index.lowerBound(position);
    }

    /** Reads the memory that finding a key near this one will. */
    long touchKey(int key) {
        return size == 0 ? 0 : positions[key] + firstRow(key);
    }

    /** Reads in order what many searches will, which is far quicker than their cache misses one by one. */
    long touchAll() {
        long sum = 0;
        for (int key = 0; key < positions.length; key += LONGS_PER_CACHE_LINE) {
            sum += touchKey(key);
        }
        for (int row = 0; columns.length > 0 && row < size; row += LONGS_PER_CACHE_LINE) {
            sum += columns[0].bits(row);
        }
        return sum;
    }

    /** A key's rows. */
    long run(long position) {
        int key = index.lowerBound(position);
        return key < positions.length && positions[key] == position
                ? Run.of(firstRow(key), firstRow(key + 1))
                : Run.NONE;
    }

    int keyNear(long position) {
        return index.near(position);
    }

    int firstRow(int key) {
        return offsets == null ? key : offsets[key];
    }

    long weight(int row) {
        return weights == null ? 1 : weights[row];
    }

    SortedRows toRows() {
        long[] rowPositions = positions;
        if (offsets != null) {
            rowPositions = new long[size];
            for (int key = 0; key < positions.length; key++) {
                Arrays.fill(rowPositions, offsets[key], offsets[key + 1], positions[key]);
            }
        }
        Column[] wide = new Column[columns.length];
        Arrays.setAll(wide, c -> columns[c].widened());
        return new SortedRows(rowPositions, wide, weights == null ? copyOfWeights() : weights, size);
    }

    long[] copyOfWeights() {
        if (weights != null) {
            return Arrays.copyOf(weights, size);
        }
        long[] ones = new long[size];
        Arrays.fill(ones, 1);
        return ones;
    }

    long totalWeight() {
        if (weights == null) {
            return size;
        }
        long total = 0;
        for (int row = 0; row < size; row++) {
            total += weights[row];
        }
        return total;
    }
}
