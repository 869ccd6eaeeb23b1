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
        boolean weighted = matches.areWeighted();
        for (int match = from; match < to; match++) {
            probeRows[size] = probeRow;
            weights[size++] = weighted ? Weights.times(weight, matches.weightAt(match)) : weight;
        }
        for (int i = 0; i < values.length; i++) {
            values[i].addRange(matches.column(matchColumns[i]), from, to);
        }
    }

    /**
     * A match that looks like the one before it only adds to that pair's weight.
     *
     * @param passed room for the numbers of the others
     */
    void addMerged(int probeRow, long weight, Side.Matches matches, int from, int to, int[] passed) {
        makeRoom(size + to - from);
        Column neighbours = values.length == 0 ? null : matches.column(matchColumns[0]);
        boolean weighted = matches.areWeighted();
        boolean continues = neighbours == null && size > 0 && probeRows[size - 1] == probeRow;
        int start = size;
        for (int match = from; match < to; match++) {
            long product = weighted ? Weights.times(weight, matches.weightAt(match)) : weight;
            if (match == from ? continues : neighbours == null || neighbours.same(match, neighbours, match - 1)) {
                weights[size - 1] = Weights.plus(weights[size - 1], product);
            } else {
                passed[size - start] = match;
                probeRows[size] = probeRow;
                weights[size++] = product;
            }
        }
        inStep &= size == probeRow + 1 && size - start <= 1;
        if (neighbours != null) {
            values[0].addRows(neighbours, passed, size - start);
        }
    }

    void addPassed(int probeRow, long weight, Side.Matches matches, int[] passed, int count) {
        makeRoom(size + count);
        for (int i = 0; i < count; i++) {
            addOne(probeRow, weight, matches, passed[i]);
        }
    }

    private void makeRoom(int rows) {
        if (rows > weights.length) {
            probeRows = Arrays.copyOf(probeRows, Math.min(Batch.MAX_ROWS, rows * 4));
            weights = Arrays.copyOf(weights, probeRows.length);
        }
    }
}
