package org.flinkcypher.operator.join;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.operator.Layout;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Magnitudes;

/**
 * Passes over the matches that a join's comparisons rule out, before any pair is built. It goes by their {@link Magnitudes}, and
 * so lets through some that the condition itself then drops.
 */
final class Sieve {
    static final Sieve NONE = new Sieve(List.of());

    /** By the right column that they bound. */
    private final Map<Integer, List<Limit>> limits = new LinkedHashMap<>();

    /** A right column lies at most so far beyond a left column or a constant. */
    private record Limit(int column, Expression bound, boolean isUpper, double distance) {}

    /** For each probing row, the magnitudes that one column of its matches may have. */
    private record Range(int column, double[] least, double[] greatest) {
        int select(int probe, Column values, int from, int to, int[] matches, int filled) {
            if (values.isAll(Column.INTEGER)) {
                return values.selectBetween((long) least[probe], (long) greatest[probe], from, to, matches, filled);
            }
            return keep(probe, values, matches, filled, all(from, to, matches, filled));
        }

        int keep(int probe, Column values, int[] matches, int from, int to) {
            if (values.isAll(Column.INTEGER)) {
                return values.keepBetween((long) least[probe], (long) greatest[probe], matches, from, to);
            }
            double low = least[probe];
            double high = greatest[probe];
            int kept = from;
            for (int i = from; i < to; i++) {
                double magnitude = Magnitudes.of(values, matches[i]);
                matches[kept] = matches[i];
                kept += magnitude >= low && magnitude <= high ? 1 : 0;
            }
            return kept;
        }
    }

    /** The sieve for one batch of probing rows. */
    static final class Ranges {
        private final Range[] ranges;

        private Ranges(Range[] ranges) {
            this.ranges = ranges;
        }

        /**
         * Appends the numbers of the rows that pass, out of a run of one row's matches, to an array with room for all.
         *
         * @return how many numbers the array now holds
         */
        int select(int probe, IntFunction<Column> columns, int from, int to, int[] matches, int filled) {
            if (ranges.length == 0) {
                return all(from, to, matches, filled);
            }
            int size = ranges[0].select(probe, columns.apply(ranges[0].column()), from, to, matches, filled);
            for (int i = 1; i < ranges.length && size > filled; i++) {
                size = ranges[i].keep(probe, columns.apply(ranges[i].column()), matches, filled, size);
            }
            return size;
        }
    }

    private static int all(int from, int to, int[] matches, int filled) {
        int size = filled;
        for (int match = from; match < to; match++) {
            matches[size++] = match;
        }
        return size;
    }

    private Sieve(List<Limit> all) {
        all.forEach(limit -> limits.computeIfAbsent(limit.column(), unused -> new ArrayList<>())
                .add(limit));
    }

    /** For left rows that probe the right side. The join's condition must raise no error. */
    static Sieve of(JoinSpec spec) {
        List<Limit> limits = new ArrayList<>();
        for (Expression test : Expressions.conjuncts(spec.condition())) {
            if (test instanceof Operate e && e.operation() == Operation.AT_MOST_ABOVE) {
                double distance = Magnitudes.of(((Literal) e.operands().get(2)).value());
                addAtMost(e.operands().get(0), e.operands().get(1), distance, spec, limits);
            } else if (test instanceof Operate e && e.operation().isInequality()) {
                int lesser = e.operation() == Operation.LESS || e.operation() == Operation.LESS_OR_EQUAL ? 0 : 1;
                addAtMost(e.operands().get(lesser), e.operands().get(1 - lesser), 0, spec, limits);
            }
        }
        return new Sieve(limits);
    }

    private static void addAtMost(
            Expression lesser, Expression greater, double distance, JoinSpec spec, List<Limit> limits) {
        int firstValue = spec.leftWidth() + spec.keys().count();
        if (columnOf(lesser) >= firstValue && isKnown(greater, spec)) {
            limits.add(new Limit(columnOf(lesser) - spec.leftWidth(), greater, true, distance));
        } else if (columnOf(greater) >= firstValue && isKnown(lesser, spec)) {
            limits.add(new Limit(columnOf(greater) - spec.leftWidth(), lesser, false, distance));
        }
    }

    private static boolean isKnown(Expression value, JoinSpec spec) {
        return value instanceof Literal || (columnOf(value) >= 0 && columnOf(value) < spec.leftWidth());
    }

    private static int columnOf(Expression value) {
        return value instanceof Read read ? Layout.indexOf(read.variable()) : -1;
    }

    boolean isEmpty() {
        return limits.isEmpty();
    }

    /** The right columns that it reads. */
    int[] columns() {
        return Ints.toArray(limits.keySet());
    }

    Ranges ranges(Batch probes) {
        Range[] ranges = new Range[limits.size()];
        int count = 0;
        for (List<Limit> ofColumn : limits.values()) {
            Range range = new Range(ofColumn.get(0).column(), new double[probes.size()], new double[probes.size()]);
            Arrays.fill(range.least(), Double.NEGATIVE_INFINITY);
            Arrays.fill(range.greatest(), Double.POSITIVE_INFINITY);
            ofColumn.forEach(limit -> tighten(range, limit, probes));
            ranges[count++] = range;
        }
        return new Ranges(ranges);
    }

    private static void tighten(Range range, Limit limit, Batch probes) {
        Column bounds = limit.bound() instanceof Literal constant
                ? Column.constant(constant.value(), probes.size())
                : probes.column(columnOf(limit.bound()));
        for (int row = 0; row < probes.size(); row++) {
            double bound = Magnitudes.of(bounds, row);
            if (limit.isUpper()) {
                range.greatest()[row] = Math.min(range.greatest()[row], Magnitudes.widelyPlus(bound, limit.distance()));
            } else {
                range.least()[row] = Math.max(range.least()[row], -Magnitudes.widelyPlus(-bound, limit.distance()));
            }
        }
    }
}
