package org.flinkcypher.operator.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;

/** The accumulators of one aggregate, with their cells side by side. The first counts each group's rows. */
final class Accumulators {
    private final CountAccumulator rows = new CountAccumulator(CountAccumulator.EVERY_ROW);
    private final List<Accumulator> fedByInput = new ArrayList<>(List.of(rows));
    private final Accumulator[] byCall;
    private final Accumulator[] all;
    private final int[] firstCells;

    Accumulators(AggregateSpec spec, OperatorContext context, String name) {
        List<Accumulator> distinct = new ArrayList<>();
        byCall = new Accumulator[spec.calls().size()];
        for (int i = 0; i < byCall.length; i++) {
            AggregateCall call = spec.calls().get(i);
            if (call.arguments().isEmpty()) {
                byCall[i] = rows;
            } else if (call.dropsDuplicates()) {
                byCall[i] = create(DistinctValues.reading(spec.keyCount(), call), context, name + "-call" + i);
                distinct.add(byCall[i]);
            } else {
                byCall[i] = create(call, context, name + "-call" + i);
                fedByInput.add(byCall[i]);
            }
        }
        distinct.addAll(0, fedByInput);
        all = distinct.toArray(Accumulator[]::new);
        firstCells = new int[all.length + 1];
        for (int i = 0; i < all.length; i++) {
            firstCells[i + 1] = firstCells[i] + all[i].cellCount();
        }
    }

    private static Accumulator create(AggregateCall call, OperatorContext context, String name) {
        int argument = call.arguments().get(0);
        return switch (call.function()) {
            case COUNT -> new CountAccumulator(argument);
            case SUM, AVG, STDEV, STDEVP -> new SumAccumulator(call, argument, context);
            case PERCENTILE_CONT, PERCENTILE_DISC -> new PercentileAccumulator(call, context, name);
            case MIN, MAX, FIRST, COLLECT, COLLECT_ALL -> new OrderedAccumulator(call, context, name);
        };
    }

    Accumulator ofCall(int call) {
        return byCall[call];
    }

    long rows(int group) {
        return rows.count(group);
    }

    int cellCount() {
        return firstCells[all.length];
    }

    void reserve(int groups) {
        for (Accumulator accumulator : all) {
            accumulator.reserve(groups);
        }
    }

    long retainedBytes() {
        long bytes = 0;
        for (Accumulator accumulator : all) {
            bytes += accumulator.retainedBytes();
        }
        return bytes;
    }

    void clear() {
        for (Accumulator accumulator : all) {
            accumulator.clear();
        }
    }

    /** Adds input rows to all but the {@code DISTINCT} calls. */
    void add(int[] groups, long[] keys, Batch input) {
        for (Accumulator accumulator : fedByInput) {
            accumulator.add(groups, keys, input);
        }
    }

    void load(int group, RowTable.Row row) {
        for (int i = 0; i < all.length; i++) {
            all[i].load(group, row, firstCells[i]);
        }
    }

    void store(int group, RowTable.Row row) {
        for (int i = 0; i < all.length; i++) {
            all[i].store(group, row, firstCells[i]);
        }
    }

    /** For additive calls only: appends a group's state, its row count first. */
    void appendState(int group, Column[] target, int firstColumn) {
        for (int i = 0; i < all.length; i++) {
            ((Accumulator.Additive) all[i]).appendState(group, target, firstColumn + firstCells[i]);
        }
    }

    void merge(int[] groups, Batch states, int firstColumn) {
        for (int i = 0; i < all.length; i++) {
            ((Accumulator.Additive) all[i]).merge(groups, states, firstColumn + firstCells[i]);
        }
    }
}
