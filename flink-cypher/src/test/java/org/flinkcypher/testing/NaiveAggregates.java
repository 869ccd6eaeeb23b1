package org.flinkcypher.testing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.value.Ordering;

/** Aggregates by their definitions, over a whole group of numbers or other values. */
final class NaiveAggregates {
    private NaiveAggregates() {}

    static Object apply(Clause.Aggregation aggregation, List<List<Object>> arguments) {
        if (aggregation.arguments().isEmpty()) {
            return (long) arguments.size();
        }
        Set<Object> seen = new TreeSet<>(Ordering.ORDER);
        List<Object> values = arguments.stream()
                .map(row -> row.get(0))
                .filter(value -> value != null && (seen.add(value) || !aggregation.distinct()))
                .toList();
        return switch (aggregation.function()) {
            case COUNT -> (long) values.size();
            case COLLECT -> values;
            case MIN -> values.stream().min(Ordering.ORDER).orElse(null);
            case MAX -> values.stream().max(Ordering.ORDER).orElse(null);
            case SUM -> sum(values);
            case AVG -> values.isEmpty() ? null : average(values);
            case STDEV -> values.isEmpty() ? null : deviation(values, values.size() - 1);
            case STDEVP -> values.isEmpty() ? null : deviation(values, values.size());
            case PERCENTILE_DISC ->
                values.isEmpty()
                        ? null
                        : nearest(values, number(arguments.get(0).get(1)));
            case PERCENTILE_CONT ->
                values.isEmpty()
                        ? null
                        : interpolated(values, number(arguments.get(0).get(1)));
            case FIRST, COLLECT_ALL -> throw new AssertionError("Only plans hold " + aggregation.function());
        };
    }

    private static Number average(List<Object> values) {
        double sum = sum(values).doubleValue();
        return NaiveDecimals.anyIn(values) ? NaiveDecimals.average(values) : (Number) (sum / values.size());
    }

    private static Number sum(List<Object> values) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Object value : values) {
            sum = sum.add(value instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number(value)));
        }
        if (NaiveDecimals.anyIn(values)) {
            return NaiveDecimals.sum(values);
        }
        return values.stream().allMatch(Long.class::isInstance)
                ? (Number) sum.longValueExact()
                : (Number) sum.doubleValue();
    }

    private static double deviation(List<Object> values, int divisor) {
        double mean = sum(values).doubleValue() / values.size();
        double squares = values.stream()
                .mapToDouble(value -> Math.pow(number(value) - mean, 2))
                .sum();
        return values.size() < 2 ? 0 : Math.sqrt(squares / divisor);
    }

    private static Object nearest(List<Object> values, double share) {
        return sorted(values).get(Math.max(0, (int) Math.ceil(share * values.size()) - 1));
    }

    private static Number interpolated(List<Object> values, double share) {
        BigDecimal exact = BigDecimal.valueOf(share).multiply(BigDecimal.valueOf(values.size() - 1L));
        List<Object> around = sorted(values)
                .subList(
                        exact.intValue(),
                        exact.setScale(0, RoundingMode.CEILING).intValue() + 1);
        if (NaiveDecimals.anyIn(around)) {
            return NaiveDecimals.between(around.get(0), around.get(around.size() - 1), exact.remainder(BigDecimal.ONE));
        }
        double position = share * (values.size() - 1);
        if (position == Math.floor(position)) {
            return (Number) sorted(values).get((int) position);
        }
        double below = number(sorted(values).get((int) Math.floor(position)));
        double above = number(sorted(values).get((int) Math.ceil(position)));
        return below + (above - below) * (position - Math.floor(position));
    }

    private static List<Object> sorted(List<Object> values) {
        List<Object> sorted = new ArrayList<>(values);
        sorted.sort(Ordering.ORDER);
        return sorted;
    }

    private static double number(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        throw new EvaluationException(ErrorCode.TYPE_MISMATCH, "Not a number: " + value);
    }
}
