package org.flinkcypher.operator.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * The input of a {@code DISTINCT} call: one row for each value of each group, from an aggregate that has the value as
 * one more key. Where the call is ordered, a value stands at its first occurrence.
 */
final class DistinctValues {
    private final int keyCount;
    private final int[] carried;
    private final AggregateOperator values;

    DistinctValues(AggregateSpec spec, AggregateCall call, OperatorContext context, String name, Consumer<Batch> out) {
        keyCount = spec.keyCount();
        List<Integer> columns = new ArrayList<>(call.arguments());
        List<SortColumn> order = new ArrayList<>();
        for (SortColumn key : call.order()) {
            order.add(new SortColumn(keyCount + columns.size(), key.descending()));
            columns.add(key.column());
        }
        carried = columns.stream().mapToInt(Integer::intValue).toArray();
        List<AggregateCall> firsts = new ArrayList<>();
        for (int c = 1; c < carried.length; c++) {
            firsts.add(new AggregateCall(AggregateFunction.FIRST, false, List.of(keyCount + c), order));
        }
        values =
                new AggregateOperator(new AggregateSpec(keyCount + 1, spec.route(), firsts), false, context, name, out);
    }

    /** The call as it reads the rows that this class gives: the keys, its arguments and then its sort columns. */
    static AggregateCall reading(int keyCount, AggregateCall call) {
        List<Integer> arguments = new ArrayList<>();
        while (arguments.size() < call.arguments().size()) {
            arguments.add(keyCount + arguments.size());
        }
        List<SortColumn> order = new ArrayList<>();
        for (SortColumn key : call.order()) {
            order.add(new SortColumn(keyCount + arguments.size() + order.size(), key.descending()));
        }
        return new AggregateCall(call.function(), false, arguments, order, call.limit());
    }

    void add(Column[] keys, Batch input) {
        Column[] columns = new Column[keyCount + carried.length];
        System.arraycopy(keys, 0, columns, 0, keyCount);
        System.arraycopy(input.select(carried).columns(), 0, columns, keyCount, carried.length);
        values.accept(0, new Batch(columns, input.weights(), input.size()));
    }

    void save() {
        values.save();
    }

    void suspend() {
        values.suspend();
    }

    /** Hands on all that has changed. */
    void flush() {
        values.endSnapshot();
    }
}
