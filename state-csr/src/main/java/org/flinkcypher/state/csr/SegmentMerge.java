package org.flinkcypher.state.csr;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Adds changes to a segment. It finds the place of each change first, and then copies the rows between in bulk. */
final class SegmentMerge {
    private final Segment base;
    private final SortedRows changes;

    private final long[] positions;
    private final int[] offsets;
    private int keys;
    private int nextBaseKey;

    /** Pairs of a change that is a new row and the segment's row before which it goes. */
    private final IntArrayList insertions;

    private final IntArrayList removals = new IntArrayList();

    /** The weights of the segment's rows, made only once one of the result's may differ from 1. */
    private long @Nullable [] baseWeights;

    private SegmentMerge(Segment base, SortedRows changes, int count) {
        this.base = base;
        this.changes = changes;
        positions = new long[base.positions.length + count];
        offsets = new int[positions.length + 1];
        insertions = new IntArrayList(2 * count);
        baseWeights = base.weights == null ? null : base.copyOfWeights();
    }

    /** The sum of a segment and a range of changes. */
    static Segment of(Segment base, SortedRows changes, int from, int to) {
        if (from == to) {
            return base;
        }
        return base.size == 0
                ? Segment.of(changes, from, to)
                : new SegmentMerge(base, changes, to - from).sum(from, to);
    }

    private Segment sum(int from, int to) {
        for (int change = from, end; change < to; change = end) {
            long position = changes.positions()[change];
            end = RowOrder.endOfRun(changes.positions(), change, to, position);
            keepKeys(base.keysBefore(position));
            placeKey(position, change, end);
        }
        keepKeys(base.positions.length);
        int size = base.size + growth();
        offsets[keys] = size;

        IntArrayList ranges = ranges();
        Column[] columns = new Column[base.columns.length];
        Arrays.setAll(columns, c -> splice(base.columns[c], changes.columns()[c], ranges, size));
        long[] weights = baseWeights == null
                ? null
                : splice(
                                Column.ofLongs(baseWeights, base.size),
                                Column.ofLongs(changes.weights(), changes.size()),
                                ranges,
                                size)
                        .bits();
        return new Segment(
                Arrays.copyOf(positions, keys),
                Arrays.copyOf(offsets, keys + 1),
                columns,
                weights == null ? null : Segment.unlessAllOne(weights, 0, size));
    }

    private int growth() {
        return insertions.size() / 2 - removals.size();
    }

    private void keepKeys(int end) {
        int growth = growth();
        while (nextBaseKey < end) {
            positions[keys] = base.positions[nextBaseKey];
            offsets[keys++] = base.firstRow(nextBaseKey++) + growth;
        }
    }

    private void placeKey(long position, int from, int to) {
        int row = base.firstRow(nextBaseKey);
        if (nextBaseKey < base.positions.length && base.positions[nextBaseKey] == position) {
            nextBaseKey++;
        }
        int end = base.firstRow(nextBaseKey);
        positions[keys] = position;
        offsets[keys] = row + growth();
        for (int change = from; change < to; change++) {
            row = base.firstRowNotBefore(row, end, changes.columns(), change);
            place(change, row, end);
        }
        keys += end + growth() > offsets[keys] ? 1 : 0;
    }

    /** Takes the first row that does not sort before the change. Several can tie with it, and one be the same. */
    private void place(int change, int first, int end) {
        long weight = changes.weights()[change];
        int row = first;
        for (; row < end && RowOrder.compare(base.columns, row, changes.columns(), change) == 0; row++) {
            if (RowOrder.same(base.columns, row, changes.columns(), change)) {
                long sum = Math.addExact(base.weight(row), weight);
                if (sum == 0) {
                    removals.add(row);
                } else {
                    baseWeights()[row] = sum;
                }
                return;
            }
        }
        insertions.add(change, row);
        if (weight != 1) {
            baseWeights();
        }
    }

    private long[] baseWeights() {
        if (baseWeights == null) {
            baseWeights = base.copyOfWeights();
        }
        return baseWeights;
    }

    /** The result in order: a start and an end for the segment's rows, and the complement of each inserted change. */
    private IntArrayList ranges() {
        // Rows that tie can have been removed in any order.
        Arrays.sort(removals.buffer, 0, removals.size());
        IntArrayList ranges = new IntArrayList(2 * insertions.size() + 2 * removals.size() + 2);
        int row = 0;
        int removal = 0;
        for (int i = 0; i <= insertions.size(); i += 2) {
            int place = i < insertions.size() ? insertions.get(i + 1) : base.size;
            for (; removal < removals.size() && removals.get(removal) < place; removal++) {
                ranges.add(row, removals.get(removal));
                row = removals.get(removal) + 1;
            }
            if (row < place) {
                ranges.add(row, place);
                row = place;
            }
            if (i < insertions.size()) {
                ranges.add(~insertions.get(i));
            }
        }
        return ranges;
    }

    private static Column splice(Column kept, Column added, IntArrayList ranges, int size) {
        Column merged = new Column(size);
        for (int i = 0; i < ranges.size(); i++) {
            int start = ranges.get(i);
            if (start < 0) {
                merged.addFrom(added, ~start);
            } else {
                merged.addRange(kept, start, ranges.get(++i));
            }
        }
        return merged;
    }
}
