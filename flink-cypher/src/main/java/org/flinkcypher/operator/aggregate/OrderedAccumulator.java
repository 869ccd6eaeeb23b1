package org.flinkcypher.operator.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.Limits;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;
import org.jspecify.annotations.Nullable;

/** The aggregates that read a group's values in order: all for {@code collect}, the first for the others. */
final class OrderedAccumulator implements Accumulator {
    private final boolean collects;
    private final boolean keepsNulls;
    private final long limit;

    /** The value, and then what it is sorted by. */
    private final int[] columns;

    private final GroupBags bags;

    OrderedAccumulator(AggregateCall call, OperatorContext context, String name) {
        AggregateFunction function = call.function();
        collects = function == AggregateFunction.COLLECT || function == AggregateFunction.COLLECT_ALL;
        keepsNulls = function == AggregateFunction.FIRST || function == AggregateFunction.COLLECT_ALL;
        limit = call.limit();
        int value = call.arguments().get(0);
        List<SortColumn> inputOrder = collects || keepsNulls ? call.order() : List.of();
        List<Integer> kept = new ArrayList<>(List.of(value));
        List<SortColumn> order = new ArrayList<>();
        for (SortColumn key : inputOrder) {
            if (!kept.contains(key.column())) {
                kept.add(key.column());
            }
            order.add(new SortColumn(kept.indexOf(key.column()), key.descending()));
        }
        columns = kept.stream().mapToInt(Integer::intValue).toArray();
        SortOrder rowOrder =
                function == AggregateFunction.MAX ? SortOrder.descending(1) : new SortOrder(columns.length, order);
        bags = new GroupBags(rowOrder, !collects, context, name);
    }

    @Override
    public int cellCount() {
        return 1;
    }

    @Override
    public long retainedBytes() {
        return bags.retainedBytes();
    }

    @Override
    public void clear() {
        bags.clear();
    }

    @Override
    public void add(int[] groups, long[] keys, Batch rows) {
        Column[] source = rows.select(columns).columns();
        for (int row = 0; row < groups.length; row++) {
            if (keepsNulls || !source[0].isNull(row)) {
                bags.add(groups[row], keys[groups[row]], source, row, rows.weight(row));
            }
        }
    }

    @Override
    public void appendResult(int group, long key, Column target) {
        if (!collects) {
            target.add(bags.valueAt(group, key, 0, 0));
            return;
        }
        long total = Math.min(Math.abs(limit), bags.total(group));
        long first = limit < 0 ? bags.total(group) - total : 0;
        if (total > Limits.ITEMS) {
            throw new EvaluationException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "collect() would build a list of " + total + " elements; the limit is " + Limits.ITEMS
                            + ". Filter the rows, or use DISTINCT or count()");
        }
        List<@Nullable Object> values = new ArrayList<>((int) total);
        bags.visit(group, key, first, first + total, (leaf, entry, weight) -> {
            Object value = leaf.value(entry, 0);
            for (long copy = 0; copy < weight; copy++) {
                values.add(value);
            }
        });
        target.add(values);
    }

    @Override
    public void load(int group, RowTable.Row row, int firstCell) {
        bags.load(group, row, firstCell);
    }

    @Override
    public void store(int group, RowTable.Row row, int firstCell) {
        bags.store(group, row, firstCell);
    }
}
