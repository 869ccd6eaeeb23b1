package org.flinkcypher.operator.join;

import com.google.common.collect.ObjectArrays;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Magnitudes;

/** Lets a combination meet only the rows in a {@link KeyRange}, by giving each probing row the sort keys that bound it. */
final class RangeSearch implements Combination {
    private static final int SORT_KEY = 1;
    private final JoinSpec spec;
    private final KeyRange range;
    private final Combination combination;

    RangeSearch(JoinSpec spec, KeyRange range, Combination combination) {
        this.spec = spec;
        this.range = range;
        this.combination = combination;
    }

    @Override
    public void leftChanged(Batch changes, Side right) {
        Batch bounded = range instanceof KeyRange.Window window
                ? around(changes, window.below(), window.above())
                : beyondThresholds(changes, ((KeyRange.Threshold) range).isLowerBound());
        combination.leftChanged(bounded, right.inRanges());
    }

    /** An old and a new threshold may come in different batches. */
    @Override
    public void leftChanged(List<Batch> changes, Side right) {
        if (range instanceof KeyRange.Threshold && !changes.isEmpty()) {
            leftChanged(Batch.concat(changes), right);
        } else {
            Combination.super.leftChanged(changes, right);
        }
    }

    @Override
    public void rightChanged(List<Batch> changes, Side left, Side right) {
        changes.forEach(batch -> emitPairs(batch, left));
    }

    @Override
    public void emitPairs(Batch rightChanges, Side left) {
        if (range instanceof KeyRange.Window window) {
            // Seen from the right, the window is mirrored.
            combination.emitPairs(
                    around(rightChanges, /* below= */ window.above(), /* above= */ window.below()), left.inRanges());
        } else {
            combination.emitPairs(rightChanges, left);
        }
    }

    private static Batch around(Batch rows, double below, double above) {
        long[] least = new long[rows.size()];
        long[] greatest = new long[rows.size()];
        for (int row = 0; row < rows.size(); row++) {
            double middle = Magnitudes.ofSortKey(rows.column(SORT_KEY).bits(row));
            least[row] = Magnitudes.sortKey(-Magnitudes.widelyPlus(-middle, below));
            greatest[row] = Magnitudes.sortKey(Magnitudes.widelyPlus(middle, above));
        }
        return withBounds(rows, least, greatest);
    }

    private Batch beyondThresholds(Batch rows, boolean isLowerBound) {
        Column thresholds = rows.column(spec.operand());
        long[] least = new long[rows.size()];
        long[] greatest = new long[rows.size()];
        for (List<Integer> alike : rowsThatLookAlike(rows)) {
            LongSummaryStatistics keys = alike.stream()
                    .mapToLong(row -> Magnitudes.sortKey(Magnitudes.of(thresholds, row)))
                    .summaryStatistics();
            Object first = thresholds.get(alike.get(0));
            boolean cancel = alike.stream().mapToLong(rows::weight).sum() == 0
                    && alike.stream().allMatch(row -> Magnitudes.areOrderedAlike(first, thresholds.get(row)));
            for (int row : alike) {
                // A threshold that could not be computed is null, and its row must meet all others to raise the error.
                boolean isKnown = !thresholds.isNull(row);
                least[row] = cancel || (isKnown && isLowerBound) ? keys.getMin() : Long.MIN_VALUE;
                greatest[row] = cancel || (isKnown && !isLowerBound) ? keys.getMax() : Long.MAX_VALUE;
            }
        }
        return withBounds(rows, least, greatest);
    }

    /** Groups the rows whose pairs with any one right row are the same output row. */
    private Collection<List<Integer>> rowsThatLookAlike(Batch rows) {
        int[] shown = IntStream.range(0, spec.leftWidth())
                .filter(column -> column == 0 || spec.outputs().contains(column))
                .toArray();
        return IntStream.range(0, rows.size())
                .boxed()
                .collect(Collectors.groupingBy(rows.select(shown)::row))
                .values();
    }

    private static Batch withBounds(Batch rows, long[] least, long[] greatest) {
        Column[] bounds = {Column.ofLongs(least, least.length), Column.ofLongs(greatest, greatest.length)};
        return new Batch(ObjectArrays.concat(rows.columns(), bounds, Column.class), rows.weights(), rows.size());
    }
}
