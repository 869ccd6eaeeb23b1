package org.flinkcypher.operator.aggregate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.testing.NaiveDecimals;
import org.flinkcypher.value.Ordering;

/** Aggregates from scratch, over rows that are written out as often as their weights say. */
final class NaiveAggregate {
    private static final MathContext PRECISE = new MathContext(1200);

    private NaiveAggregate() {}

    static Map<List<Object>, Long> of(AggregateSpec spec, Map<List<Object>, Long> input) {
        Map<List<Object>, List<List<Object>>> groups = new TreeMap<>(Ordering.ORDER);
        if (spec.keyCount() == 0) {
            groups.put(List.of(), new ArrayList<>());
        }
        input.forEach((row, weight) -> groups.computeIfAbsent(row.subList(0, spec.keyCount()), key -> new ArrayList<>())
                .addAll(Collections.nCopies(weight.intValue(), row)));
        Map<List<Object>, Long> output = new HashMap<>();
        for (List<List<Object>> rows : groups.values()) {
            List<Object> result = new ArrayList<>(rows.stream()
                    .map(row -> row.subList(0, spec.keyCount()))
                    .min(Ordering.STRICT)
                    .orElse(List.of()));
            spec.calls().forEach(call -> result.add(evaluate(call, rows)));
            output.put(result, 1L);
        }
        return output;
    }

    static Comparator<List<Object>> comparator(List<SortColumn> order) {
        Comparator<List<Object>> comparator = (unusedLeft, unusedRight) -> 0;
        for (SortColumn key : order) {
            comparator = comparator.thenComparing(
                    row -> row.get(key.column()), key.descending() ? Ordering.ORDER.reversed() : Ordering.ORDER);
        }
        return comparator;
    }

    /** Values that only the strict order tells apart, such as 1 and 1.0, go the way their column is sorted. */
    static Comparator<List<Object>> ties(List<SortColumn> order, int column) {
        boolean descending = order.stream()
                .filter(key -> key.column() == column)
                .findFirst()
                .map(SortColumn::descending)
                .orElse(false);
        return Comparator.comparing(row -> row.get(column), descending ? Ordering.STRICT.reversed() : Ordering.STRICT);
    }

    private static Object evaluate(AggregateCall call, List<List<Object>> rows) {
        if (call.arguments().isEmpty()) {
            return (long) rows.size();
        }
        List<Object> values = values(call, rows);
        if (NaiveDecimals.anyIn(values) && call.function() == AggregateFunction.SUM) {
            return NaiveDecimals.sum(values);
        } else if (NaiveDecimals.anyIn(values) && call.function() == AggregateFunction.AVG) {
            return NaiveDecimals.average(values);
        }
        return switch (call.function()) {
            case COUNT -> (long) values.size();
            case COLLECT, COLLECT_ALL -> values;
            case FIRST, MIN -> values.isEmpty() ? null : values.get(0);
            case MAX -> values.stream().max(Ordering.STRICT).orElse(null);
            case SUM ->
                values.stream().allMatch(Long.class::isInstance) ? sum(values).longValueExact() : mean(values, 1);
            case AVG -> values.isEmpty() ? null : mean(values, values.size());
            case STDEV -> values.isEmpty() ? null : deviation(values, values.size() - 1);
            case STDEVP -> values.isEmpty() ? null : deviation(values, values.size());
            case PERCENTILE_CONT, PERCENTILE_DISC ->
                values.isEmpty()
                        ? null
                        : percentile(call, values, (Double)
                                rows.get(0).get(call.arguments().get(1)));
        };
    }

    private static List<Object> values(AggregateCall call, List<List<Object>> rows) {
        int argument = call.arguments().get(0);
        List<Object> values = new ArrayList<>();
        rows.stream()
                .sorted(comparator(call.order()).thenComparing(ties(call.order(), argument)))
                .forEach(row -> values.add(row.get(argument)));
        if (call.function() != AggregateFunction.FIRST && call.function() != AggregateFunction.COLLECT_ALL) {
            values.removeIf(value -> value == null);
        }
        if (call.distinct() && call.function() != AggregateFunction.MAX) {
            List<Object> all = new ArrayList<>(values);
            all.sort(Ordering.STRICT);
            Map<Object, Object> representatives = new TreeMap<>(Ordering.ORDER);
            all.forEach(value -> representatives.putIfAbsent(value, value));
            TreeSet<Object> seen = new TreeSet<>(Ordering.ORDER);
            values.removeIf(value -> !seen.add(value));
            values.replaceAll(representatives::get);
        }
        return values;
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Double real ? new BigDecimal(real) : new BigDecimal(number.toString());
    }

    private static BigDecimal sum(List<Object> values) {
        return values.stream().map(NaiveAggregate::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static double unbounded(List<Object> values) {
        return values.stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .filter(value -> !Double.isFinite(value))
                .sum();
    }

    private static Object mean(List<Object> values, int divisor) {
        return unbounded(values) != 0
                ? unbounded(values)
                : sum(values).divide(BigDecimal.valueOf(divisor), PRECISE).doubleValue();
    }

    private static double deviation(List<Object> values, int freedom) {
        if (values.size() < 2) {
            return 0;
        } else if (unbounded(values) != 0) {
            return Double.NaN;
        }
        BigDecimal count = BigDecimal.valueOf(values.size());
        BigDecimal sum = sum(values);
        BigDecimal squares = values.stream()
                .map(value -> exact(value).multiply(count).subtract(sum).pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return Math.sqrt(squares.divide(count.pow(2).multiply(BigDecimal.valueOf(freedom)), PRECISE)
                .doubleValue());
    }

    private static Object percentile(AggregateCall call, List<Object> sorted, double fraction) {
        if (call.function() == AggregateFunction.PERCENTILE_DISC) {
            int index = 0;
            while (index + 1 < fraction * sorted.size()) {
                index++;
            }
            return sorted.get(index);
        }
        double position = fraction * (sorted.size() - 1);
        int floor = (int) Math.floor(position);
        int ceiling = (int) Math.ceil(position);
        if (NaiveDecimals.anyIn(sorted.subList(floor, ceiling + 1))) {
            return NaiveDecimals.between(sorted.get(floor), sorted.get(ceiling), BigDecimal.valueOf(position - floor));
        }
        double lower = ((Number) sorted.get(floor)).doubleValue();
        double upper = ((Number) sorted.get(ceiling)).doubleValue();
        return floor == ceiling ? sorted.get(floor) : lower * (ceiling - position) + upper * (position - floor);
    }
}
