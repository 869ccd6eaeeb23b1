package org.flinkcypher.operator.join;

import java.util.Arrays;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** A batch of pairs while a {@link Pairing} fills it: for each, the number of its probing row and the values of its match. */
final class Pairs {

    private final int[] matchColumns;
    final Column[] values;
    int[] probeRows;
    long[] weights;
    int size;

    /** Whether the pairs so far are the probing rows themselves, once each, as after most node lookups. */
    boolean inStep = true;

    Pairs(int[] matchColumns, int capacity) {
        this.matchColumns = matchColumns;
        values = new Column[matchColumns.length];
        probeRows = new int[capacity];
        weights = new long[capacity];
        Arrays.setAll(values, i -> new Column(capacity));
    }

    /** The commonest case, given that there is room. */
    void addOne(int probeRow, long weight, Side.Matches matches, int match) {
        inStep &= probeRow == size;
        probeRows[size] = probeRow;
        weights[size++] = Weights.times(weight, matches.weightAt(match));
        for (int i = 0; i < values.length; i++) {
            values[i].addFrom(matches.column(matchColumns[i]), match);
        }
    }

    void add(int probeRow, long weight, Side.Matches matches, int from, int to) {
        int end = size + to - from;
        makeRoom(end);
        inStep &= probeRow == size && end == size + 1;
        weigh(weight, matches, from, to);
        while (size < end) {
            probeRows[size++] = probeRow;
        }
        for (int i = 0; i < values.length; i++) {
            values[i].addRange(matches.column(matchColumns[i]), from, to);
        }
    }

    /** A match that looks like the one before it only adds to that pair's weight. They have one column at most. */
    void addMerged(int probeRow, long weight, Side.Matches matches, int from, int to) {
        int start = size;
        boolean wasInStep = inStep;
        add(probeRow, weight, matches, from, to);
        if (values.length > 0 && !values[0].isPlain()) {
            return;
        }
        long[] bits = values.length == 0 ? null : values[0].bits();
        int last = start > 0 && probeRows[start - 1] == probeRow ? start - 1 : start;
        for (int pair = last + 1; pair < size; pair++) {
            // Without a branch, which the processor could not predict.
            long difference = bits == null ? 0 : bits[pair] ^ bits[last];
            int differs = (int) ((difference | -difference) >>> 63);
            long sum = Weights.plus(weights[pair], weights[last] & (differs - 1));
            last += differs;
            weights[last] = sum;
            if (bits != null) {
                bits[last] = bits[pair];
            }
        }
        size = last + 1;
        inStep = wasInStep && size == probeRow + 1 && size - start <= 1;
        if (values.length > 0) {
            values[0].truncate(size);
        }
    }

    void addPassed(int probeRow, long weight, Side.Matches matches, int[] passed, int count) {
        makeRoom(size + count);
        for (int i = 0; i < count; i++) {
            addOne(probeRow, weight, matches, passed[i]);
        }
    }

    /** Writes the weights of the next pairs. */
    private void weigh(long weight, Side.Matches matches, int from, int to) {
        matches.copyWeights(from, to, weights, size);
        for (int pair = size; weight != 1 && pair < size + to - from; pair++) {
            weights[pair] = Weights.times(weight, weights[pair]);
        }
    }

    private void makeRoom(int rows) {
        if (rows > weights.length) {
            probeRows = Arrays.copyOf(probeRows, Math.min(Batch.MAX_ROWS, rows * 4));
            weights = Arrays.copyOf(weights, probeRows.length);
        }
    }
}
