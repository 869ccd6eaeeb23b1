package org.flinkcypher.operator.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * {@code sum}, {@code avg}, {@code stDev} and {@code stDevP}. Integers add up in 128 bits, so only a snapshot's final
 * sum can overflow. A group has {@link Moments} once it needs more than that.
 */
final class SumAccumulator implements Accumulator.Additive {
    private static final int COUNT = 0;
    private static final int LOW = 1;
    private static final int HIGH = 2;
    private static final int LONGS = 3;
    private static final long EXACT_AS_FLOAT = 1L << 53;
    private static final long MOMENTS_BYTES = 512;

    private final AggregateCall call;
    private final AggregateFunction function;
    private final boolean deviation;
    private final int column;
    private final OperatorContext context;
    private long[] longs = {};
    private @Nullable Moments[] moments = {};
    private int momentsMade;

    SumAccumulator(AggregateCall call, int column, OperatorContext context) {
        this.call = call;
        this.function = call.function();
        this.deviation = function == AggregateFunction.STDEV || function == AggregateFunction.STDEVP;
        this.column = column;
        this.context = context;
    }

    @Override
    public int cellCount() {
        return LONGS + 1;
    }

    @Override
    public void reserve(int groups) {
        if (groups > moments.length) {
            moments = Arrays.copyOf(moments, Math.max(groups, moments.length * 2));
            longs = Arrays.copyOf(longs, moments.length * LONGS);
        }
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * (longs.length + moments.length) + MOMENTS_BYTES * momentsMade;
    }

    @Override
    public void clear() {
        longs = new long[0];
        moments = new Moments[0];
        momentsMade = 0;
    }

    @Override
    public void add(int[] groups, long[] keys, Batch rows) {
        Column values = rows.column(column);
        long[] bits = values.bits();
        long[] weights = rows.weights();
        if (values.isAll(Column.INTEGER) && !deviation) {
            for (int row = 0; row < groups.length; row++) {
                addInteger(groups[row], bits[row], weights[row]);
            }
            return;
        }
        for (int row = 0; row < groups.length; row++) {
            if (!values.isNull(row)) {
                addValue(groups[row], values, rows, row);
            }
        }
    }

    private void addValue(int group, Column values, Batch rows, int row) {
        long weight = rows.weight(row);
        if (values.tag(row) == Column.INTEGER) {
            addInteger(group, values.bits(row), weight);
            if (deviation) {
                moments(group).addSquare(values.bits(row), 0, weight);
            }
        } else if (values.tag(row) == Column.FLOAT) {
            addLongs(group, weight, 0, 0);
            moments(group).addFloat(Double.longBitsToDouble(values.bits(row)), weight, deviation);
        } else if (values.tag(row) == Column.DECIMAL) {
            addLongs(group, weight, 0, 0);
            moments(group).decimals.add(values.bits(row), weight, deviation);
        } else if (values.object(row) instanceof BigDecimal decimal) {
            addLongs(group, weight, 0, 0);
            moments(group).decimals.add(decimal, weight, deviation);
        } else if (!deviation && values.get(row) instanceof DurationValue duration) {
            addLongs(group, weight, 0, 0);
            moments(group).addDuration(duration, weight);
        } else {
            String takes = deviation ? "numbers" : "numbers or durations";
            String message = name() + " takes " + takes + ", not " + ValueText.describe(values.get(row));
            context.fail(new EvaluationException(ErrorCode.TYPE_MISMATCH, message).at(call), rows.row(row), weight);
        }
    }

    private void addInteger(int group, long value, long weight) {
        addLongs(group, weight, value * weight, Math.multiplyHigh(value, weight));
    }

    private void addLongs(int group, long count, long low, long high) {
        int at = group * LONGS;
        long before = longs[at + LOW];
        long sum = before + low;
        long carry = ((before & low) | ((before | low) & ~sum)) >>> 63;
        longs[at + COUNT] += count;
        longs[at + LOW] = sum;
        longs[at + HIGH] += high + carry;
    }

    @Override
    public void appendResult(int group, long key, Column target) {
        long count = longs[group * LONGS + COUNT];
        long low = longs[group * LONGS + LOW];
        boolean fits = longs[group * LONGS + HIGH] == low >> 63;
        boolean isSum = function == AggregateFunction.SUM;
        Moments more = moments[group];
        if (deviation) {
            long freedom = function == AggregateFunction.STDEV ? count - 1 : count;
            target.add(
                    count == 0
                            ? null
                            : (Object) (count == 1 ? 0 : moments(group).deviation(integers(group), count, freedom)));
        } else if (count == 0) {
            target.add(isSum ? 0L : null);
        } else if (more != null && more.durations() != 0) {
            if (more.durations() != count) {
                throw new EvaluationException(ErrorCode.TYPE_MISMATCH, name() + " cannot mix numbers and durations");
            }
            target.add(more.meanDuration(isSum ? 1 : count));
        } else if (more != null && more.decimals.hasValues()) {
            target.add(more.decimalMean(integers(group), isSum ? 1 : count));
        } else if (more != null && more.hasFloats()) {
            target.addDouble(more.mean(integers(group), isSum ? 1 : count));
        } else if (isSum && !fits) {
            throw new EvaluationException(ErrorCode.VALUE_OUT_OF_RANGE, "Integer overflow in sum()");
        } else if (isSum) {
            target.addLong(low);
        } else if (fits && low > -EXACT_AS_FLOAT && low < EXACT_AS_FLOAT && count < EXACT_AS_FLOAT) {
            target.addDouble((double) low / count);
        } else {
            target.addDouble(ExactSum.round(integers(group), BigInteger.valueOf(count), 0));
        }
    }

    private BigInteger integers(int group) {
        long low = longs[group * LONGS + LOW];
        long high = longs[group * LONGS + HIGH];
        return BigInteger.valueOf(high + (low >>> 63)).shiftLeft(64).add(BigInteger.valueOf(low));
    }

    @Override
    public void load(int group, RowTable.Row row, int firstCell) {
        for (int i = 0; i < LONGS; i++) {
            longs[group * LONGS + i] = row.getLong(firstCell + i);
        }
        if (row.get(firstCell + LONGS) instanceof List<?> written) {
            moments(group).add(written, 1);
        }
    }

    @Override
    public void store(int group, RowTable.Row row, int firstCell) {
        for (int i = 0; i < LONGS; i++) {
            row.setLong(firstCell + i, longs[group * LONGS + i]);
        }
        Moments more = moments[group];
        if (more != null) {
            row.set(firstCell + LONGS, more.write());
        }
    }

    @Override
    public void appendState(int group, Column[] target, int firstColumn) {
        for (int i = 0; i < LONGS; i++) {
            target[firstColumn + i].addLong(longs[group * LONGS + i]);
        }
        Moments more = moments[group];
        target[firstColumn + LONGS].add(more == null ? null : more.write());
    }

    @Override
    public void merge(int[] groups, Batch states, int firstColumn) {
        for (int row = 0; row < groups.length; row++) {
            long weight = states.weight(row);
            long low = states.column(firstColumn + LOW).bits(row);
            long high = states.column(firstColumn + HIGH).bits(row) + (low >>> 63);
            long count = states.column(firstColumn + COUNT).bits(row) * weight;
            addLongs(groups[row], count, low * weight, Math.multiplyHigh(low, weight) + high * weight);
            if (states.column(firstColumn + LONGS).get(row) instanceof List<?> written) {
                moments(groups[row]).add(written, weight);
            }
        }
    }

    private Moments moments(int group) {
        Moments more = moments[group];
        if (more == null) {
            more = new Moments();
            moments[group] = more;
            momentsMade++;
        }
        return more;
    }

    private String name() {
        return switch (function) {
            case SUM -> "sum()";
            case AVG -> "avg()";
            case STDEV -> "stDev()";
            default -> "stDevP()";
        };
    }
}
