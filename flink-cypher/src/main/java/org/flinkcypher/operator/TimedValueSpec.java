package org.flinkcypher.operator;

import com.google.common.primitives.Ints;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Adds the value of an expression that reads the clock, and its failure, and replaces them when they change.
 *
 * <p>The probe tells when that may be: the value stays while the probe does, and the probe never returns to a value that it has
 * left. So a row's next snapshot is found by doubling and halving. The expression is evaluated for the last snapshot before that,
 * which gives a row and its retraction the same failure.
 *
 * <p>State, keyed by the operands: the rows whose value can still change.
 *
 * @param operands the columns that the expressions read. The clock is one more column after the row's own
 * @param flipsOnly true of a row whose value changes just a few times, ever. Any other row waits for the first snapshot, since
 *     the initial graph has no time to count from
 */
public record TimedValueSpec(
        int width, List<Integer> operands, Expression value, Expression probe, Expression flipsOnly, long every)
        implements OperatorSpec {
    /** What the clock reads before the first snapshot. */
    public static final long EARLIEST = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();

    private static final long LATEST = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();
    private static final int MOST_REMEMBERED = 4096;

    /** Whether every row's value is a stand-in until the first snapshot. */
    public boolean awaitsFirstSnapshot() {
        return flipsOnly.equals(Expression.FALSE);
    }

    @Override
    public Operator create(OperatorContext context) {
        return new TimedValue(this, context);
    }

    @Override
    public boolean readsClock() {
        return true;
    }

    private static final class TimedValue implements Operator {
        private final TimedValueSpec spec;
        private final OperatorContext context;
        private final Alarms waiting;
        private final RowExpression value;
        private final RowExpression failure;
        private final RowExpression probe;
        private final RowExpression flipsOnly;
        private final long latest;

        /** By the operands of recent rows, many of which are the same. */
        private final Map<List<@Nullable Object>, Long> nextChanges = new HashMap<>();

        TimedValue(TimedValueSpec spec, OperatorContext context) {
            this.spec = spec;
            this.context = context;
            waiting = new Alarms(context, spec.width() + 1, Ints.toArray(spec.operands()), spec.every());
            List<Variable> layout = Layout.columns(spec.width() + 1);
            value = RowExpression.compile(new Operate(Operation.TRY, spec.value(), Expression.NULL), layout);
            failure = RowExpression.compile(new Operate(Operation.FAILURE, spec.value()), layout);
            probe = RowExpression.compile(spec.probe(), layout);
            flipsOnly = RowExpression.compile(spec.flipsOnly(), layout);
            latest = Snapshots.atOrBefore(LATEST, spec.every());
        }

        @Override
        public void accept(int port, Batch changes) {
            endSnapshot();
            place(changes, false);
        }

        @Override
        public void endSnapshot() {
            waiting.takeDue(due -> place(due, true));
        }

        @Override
        public long nextWakeUp() {
            return waiting.next();
        }

        /** @param haveWaited whether the rows end with the time that they have waited for, and stand in the output */
        private void place(Batch rows, boolean haveWaited) {
            BatchBuilder out = new BatchBuilder(spec.width() + 2);
            BatchBuilder kept = new BatchBuilder(spec.width() + 1);
            for (int i = 0; i < rows.size(); i++) {
                List<Object> row = rows.row(i).subList(0, spec.width());
                long next = nextChange(row);
                List<@Nullable Object> now = evaluated(row, next);
                List<@Nullable Object> before =
                        haveWaited ? evaluated(row, rows.column(spec.width()).bits(i)) : null;
                if (!now.equals(before)) {
                    out.addValues(now, rows.weight(i));
                    if (before != null) {
                        out.addValues(before, -rows.weight(i));
                    }
                }
                if (next != Snapshots.NEVER) {
                    kept.addValues(Arrays.asList(at(row, next)), rows.weight(i));
                }
            }
            waiting.add(kept.build());
            context.emit(out.build());
        }

        private List<@Nullable Object> evaluated(List<Object> row, long nextChange) {
            @Nullable
            Object[] input =
                    at(row, nextChange == Alarms.AT_START ? EARLIEST : Math.min(latest, nextChange - spec.every()));
            List<@Nullable Object> output = new ArrayList<>(row);
            output.add(value.evaluate(input));
            output.add(failure.evaluate(input));
            return output;
        }

        private long nextChange(List<Object> row) {
            if (!waiting.hasStarted() && !Boolean.TRUE.equals(flipsOnly.evaluate(at(row, EARLIEST)))) {
                return Alarms.AT_START;
            }
            long now = Snapshots.atOrBefore(Math.max(EARLIEST, context.time()), spec.every());
            List<@Nullable Object> operands =
                    spec.operands().stream().<@Nullable Object>map(row::get).toList();
            Long known = nextChanges.get(operands);
            if (known == null || known <= now) {
                if (nextChanges.size() == MOST_REMEMBERED) {
                    nextChanges.clear();
                }
                known = firstChange(row, now);
                nextChanges.put(operands, known);
            }
            return known;
        }

        private long firstChange(List<Object> row, long now) {
            Object first = probe.evaluate(at(row, now));
            LongPredicate isSame = time -> Objects.equals(first, probe.evaluate(at(row, time)));
            if (now >= latest || isSame.test(latest)) {
                return Snapshots.NEVER;
            }
            long same = now;
            long stride = spec.every();
            for (; same + stride < latest && isSame.test(same + stride); stride *= 2) {
                same += stride;
            }
            for (stride /= 2; stride >= spec.every(); stride /= 2) {
                same += same + stride < latest && isSame.test(same + stride) ? stride : 0;
            }
            return same + spec.every();
        }

        private @Nullable Object[] at(List<Object> row, long time) {
            @Nullable Object[] input = row.toArray(new Object[spec.width() + 1]);
            input[spec.width()] = time;
            return input;
        }
    }
}
