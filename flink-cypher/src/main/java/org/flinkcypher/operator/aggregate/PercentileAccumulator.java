package org.flinkcypher.operator.aggregate;

import java.math.BigDecimal;
import java.util.Objects;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.ValueText;

/** {@code percentileCont} and {@code percentileDisc}. Where a group's rows name different fractions, the least holds. */
final class PercentileAccumulator implements Accumulator {
    private final AggregateCall call;
    private final boolean continuous;
    private final OperatorContext context;
    private final GroupBags values;
    private final GroupBags fractions;

    PercentileAccumulator(AggregateCall call, OperatorContext context, String name) {
        this.call = call;
        this.context = context;
        continuous = call.function() == AggregateFunction.PERCENTILE_CONT;
        values = new GroupBags(SortOrder.ascending(1), false, context, name);
        fractions = new GroupBags(SortOrder.ascending(1), true, context, name + "-fractions");
    }

    @Override
    public int cellCount() {
        return 2;
    }

    @Override
    public long retainedBytes() {
        return values.retainedBytes() + fractions.retainedBytes();
    }

    @Override
    public void clear() {
        values.clear();
        fractions.clear();
    }

    @Override
    public void add(int[] groups, long[] keys, Batch rows) {
        Column[] value = {rows.column(call.arguments().get(0))};
        Column[] fraction = {rows.column(call.arguments().get(1))};
        String name = continuous ? "percentileCont()" : "percentileDisc()";
        for (int row = 0; row < groups.length; row++) {
            long weight = rows.weight(row);
            if (value[0].isNull(row)) {
                continue;
            }
            if (!(value[0].get(row) instanceof Number)) {
                fail(
                        ErrorCode.TYPE_MISMATCH,
                        name + " takes numbers, not " + ValueText.describe(value[0].get(row)),
                        rows,
                        row);
            } else if (fraction[0].get(row) instanceof Number p && p.doubleValue() >= 0 && p.doubleValue() <= 1) {
                values.add(groups[row], keys[groups[row]], value, row, weight);
                fractions.add(groups[row], keys[groups[row]], fraction, row, weight);
            } else {
                String given = ValueText.describe(fraction[0].get(row));
                fail(ErrorCode.INVALID_ARGUMENT, name + " takes a percentile from 0.0 to 1.0, not " + given, rows, row);
            }
        }
    }

    private void fail(ErrorCode code, String message, Batch rows, int row) {
        context.fail(new EvaluationException(code, message).at(call), rows.row(row), rows.weight(row));
    }

    @Override
    public void appendResult(int group, long key, Column target) {
        long count = values.total(group);
        if (count == 0) {
            target.addNull();
            return;
        }
        Number given = numberAt(fractions, group, key, 0);
        double fraction = given.doubleValue();
        if (!continuous) {
            long rank = (long) Math.ceil(fraction * count);
            target.add(values.valueAt(group, key, Math.max(Math.min(rank, count), 1) - 1, 0));
            return;
        }
        double position = fraction * (count - 1);
        long below = Math.min((long) position, count - 1);
        double share = position - below;
        boolean between = share != 0 && below < count - 1;
        Number lower = numberAt(values, group, key, below);
        Number upper = between ? numberAt(values, group, key, below + 1) : lower;
        if (lower instanceof BigDecimal || upper instanceof BigDecimal) {
            target.add(interpolateExactly(group, key, Decimals.of(given)));
        } else if (between) {
            target.addDouble(lower.doubleValue() * (below + 1 - position) + upper.doubleValue() * share);
        } else {
            target.add(lower);
        }
    }

    private Number interpolateExactly(int group, long key, BigDecimal fraction) {
        long last = values.total(group) - 1;
        BigDecimal position = fraction.multiply(BigDecimal.valueOf(last));
        long below = position.longValue();
        BigDecimal share = position.subtract(BigDecimal.valueOf(below));
        Number lower = numberAt(values, group, key, below);
        Number upper = share.signum() == 0 || below == last ? lower : numberAt(values, group, key, below + 1);
        if (!Decimals.isFinite(lower) || !Decimals.isFinite(upper)) {
            return lower.doubleValue() + upper.doubleValue();
        }
        BigDecimal step = Decimals.of(upper).subtract(Decimals.of(lower));
        return Decimals.checked(Decimals.trimmed(Decimals.of(lower).add(step.multiply(share)), step.scale()));
    }

    private static Number numberAt(GroupBags bags, int group, long key, long position) {
        return (Number) Objects.requireNonNull(bags.valueAt(group, key, position, 0));
    }

    @Override
    public void load(int group, RowTable.Row row, int firstCell) {
        values.load(group, row, firstCell);
        fractions.load(group, row, firstCell + 1);
    }

    @Override
    public void store(int group, RowTable.Row row, int firstCell) {
        values.store(group, row, firstCell);
        fractions.store(group, row, firstCell + 1);
    }
}
