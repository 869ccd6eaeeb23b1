package org.flinkcypher.operator.aggregate;

import java.util.Arrays;
import org.flinkcypher.operator.Weights;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;

/** Counts rows, or those in which a column is not null. */
final class CountAccumulator implements Accumulator.Additive {
    static final int EVERY_ROW = -1;

    private final int column;
    private long[] counts = {};

    CountAccumulator(int column) {
        this.column = column;
    }

    long count(int group) {
        return counts[group];
    }

    @Override
    public int cellCount() {
        return 1;
    }

    @Override
    public void reserve(int groups) {
        if (groups > counts.length) {
            counts = Arrays.copyOf(counts, Math.max(groups, counts.length * 2));
        }
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * counts.length;
    }

    @Override
    public void clear() {
        counts = new long[0];
    }

    @Override
    public void add(int[] groups, long[] keys, Batch rows) {
        long[] weights = rows.weights();
        if (column != EVERY_ROW && !rows.column(column).isAll(Column.INTEGER)) {
            Column values = rows.column(column);
            for (int row = 0; row < groups.length; row++) {
                if (!values.isNull(row)) {
                    add(groups[row], weights[row]);
                }
            }
        } else if (counts.length == 1) {
            long sum = counts[0];
            for (int row = 0; row < groups.length; row++) {
                sum = Weights.plus(sum, weights[row]);
            }
            counts[0] = sum;
        } else {
            for (int row = 0; row < groups.length; row++) {
                add(groups[row], weights[row]);
            }
        }
    }

    private void add(int group, long count) {
        counts[group] = Weights.plus(counts[group], count);
    }

    @Override
    public void appendResult(int group, long key, Column target) {
        target.addLong(counts[group]);
    }

    @Override
    public void load(int group, RowTable.Row row, int firstCell) {
        counts[group] = row.getLong(firstCell);
    }

    @Override
    public void store(int group, RowTable.Row row, int firstCell) {
        row.setLong(firstCell, counts[group]);
    }

    @Override
    public void appendState(int group, Column[] target, int firstColumn) {
        target[firstColumn].addLong(counts[group]);
    }

    @Override
    public void merge(int[] groups, Batch states, int firstColumn) {
        long[] partial = states.column(firstColumn).bits();
        for (int row = 0; row < groups.length; row++) {
            add(groups[row], Weights.times(partial[row], states.weight(row)));
        }
    }
}
