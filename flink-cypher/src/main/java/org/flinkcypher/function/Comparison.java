package org.flinkcypher.function;

import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.ValueKind;
import org.jspecify.annotations.Nullable;

/** {@code = <> < <= > >=}. Values of different kinds, and unequal durations or points, have no order: the answer is null. */
public final class Comparison {
    private static final int UNKNOWN = Integer.MIN_VALUE;

    /** A NaN is neither below, at nor above any number. */
    private static final int APART = Integer.MAX_VALUE;

    private Comparison() {}

    public static @Nullable Boolean apply(Operation operation, @Nullable Object left, @Nullable Object right) {
        if (operation == Operation.EQUAL || operation == Operation.NOT_EQUAL) {
            Boolean equal = Equality.equal(left, right);
            return equal == null ? null : Boolean.valueOf(equal == (operation == Operation.EQUAL));
        }
        int order = compare(left, right);
        // Equal durations or points are <= each other, but whether one is less stays unknown.
        boolean onlyEqual = order == 0 && hasNoOrder(left) && !holds(operation, order);
        return (order == UNKNOWN || onlyEqual) ? null : Boolean.valueOf(order != APART && holds(operation, order));
    }

    /** Whether the comparison holds of operands in that order. */
    public static boolean holds(Operation operation, int order) {
        return switch (operation) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
            default -> throw new IllegalArgumentException("Not a comparison: " + operation);
        };
    }

    /** As {@link Operation#COMPARABLE_KIND}. */
    static Object kindOf(Object value) {
        if (value instanceof Number number && !Equality.isNaN(number)) {
            return 0L;
        }
        return value instanceof String || value instanceof Boolean || value instanceof Temporal
                ? ValueKind.of(value).name()
                : value;
    }

    private static boolean hasNoOrder(@Nullable Object value) {
        return value instanceof DurationValue || value instanceof PointValue;
    }

    private static int compare(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Number a && right instanceof Number b) {
            return Equality.isNaN(a) || Equality.isNaN(b) ? APART : Ordering.compareNumbers(a, b);
        } else if (left == null || ValueKind.of(left) != ValueKind.of(right)) {
            return UNKNOWN;
        } else if (hasNoOrder(left)) {
            return left.equals(right) ? 0 : UNKNOWN;
        } else if (left instanceof List<?> a && right instanceof List<?> b) {
            for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
                int order = compare(a.get(i), b.get(i));
                if (order != 0) {
                    return order;
                }
            }
            return Integer.compare(a.size(), b.size());
        } else if (left instanceof Map<?, ?> a
                && right instanceof Map<?, ?> b
                && a.keySet().equals(b.keySet())) {
            List<?> keys = a.keySet().stream().sorted(Ordering.ORDER).toList();
            return compare(
                    keys.stream().map(a::get).toList(),
                    keys.stream().map(b::get).toList());
        }
        return Integer.signum(Ordering.ORDER.compare(left, right));
    }
}
