package org.flinkcypher.function;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** {@code + - * / % ^} on numbers, text, lists, maps and temporal values. An integer that overflows is an error. A
 * decimal makes the result one, except in a power or beside a float that is not finite. */
public final class Arithmetic {
    private Arithmetic() {}

    public static @Nullable Object apply(Operation operation, @Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        try {
            if (left instanceof Long a && right instanceof Long b && operation != Operation.POWER) {
                return ofIntegers(operation, a, b);
            } else if (left instanceof Number a && right instanceof Number b) {
                return ofNumbers(operation, a, b);
            }
            return ofOthers(operation, left, right);
        } catch (ArithmeticException | DateTimeException e) {
            String sum = ValueText.brief(left) + " " + operation.symbol() + " " + ValueText.brief(right);
            boolean byZero = right instanceof Number divisor && Ordering.compareNumbers(divisor, 0L) == 0;
            throw new EvaluationException(
                    byZero ? ErrorCode.DIVISION_BY_ZERO : ErrorCode.VALUE_OUT_OF_RANGE,
                    (byZero ? "Division by zero: " : "The result overflows: ") + sum);
        }
    }

    private static Number ofNumbers(Operation operation, Number left, Number right) {
        boolean exact = (left instanceof BigDecimal || right instanceof BigDecimal)
                && operation != Operation.POWER
                && Decimals.isFinite(left)
                && Decimals.isFinite(right);
        if (exact) {
            return DecimalArithmetic.apply(operation, Decimals.of(left), Decimals.of(right));
        }
        return ofFloats(operation, left.doubleValue(), right.doubleValue());
    }

    /** Throws {@link ArithmeticException} on overflow and on a divisor of 0. */
    public static long ofIntegers(Operation operation, long left, long right) {
        return switch (operation) {
            case ADD -> Math.addExact(left, right);
            case SUBTRACT -> Math.subtractExact(left, right);
            case MULTIPLY -> Math.multiplyExact(left, right);
            case DIVIDE -> right == -1 ? Math.negateExact(left) : left / right;
            case MODULO -> left % right;
            default -> throw new IllegalArgumentException("Not integer arithmetic: " + operation);
        };
    }

    public static double ofFloats(Operation operation, double left, double right) {
        return switch (operation) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case MODULO -> left % right;
            case POWER -> StrictMath.pow(left, right);
            default -> throw new IllegalArgumentException("Not arithmetic: " + operation);
        };
    }

    private static Object ofOthers(Operation operation, Object left, Object right) {
        if (operation == Operation.ADD) {
            if (left instanceof List || right instanceof List) {
                return SharedList.concat(Containers.items(left), Containers.items(right));
            } else if ((left instanceof String || right instanceof String) && joinsText(left) && joinsText(right)) {
                String start = ValueText.of(left);
                String end = ValueText.of(right);
                Limits.checkStringLength((long) start.length() + end.length());
                return start.concat(end);
            } else if (left instanceof Map && right instanceof Map) {
                return Objects.requireNonNull(Containers.merge(new Object[] {left, right}));
            } else if (left instanceof DurationValue duration && right instanceof Temporal time) {
                return Durations.addTo(time, duration);
            }
        }
        if ((operation == Operation.ADD || operation == Operation.SUBTRACT) && right instanceof DurationValue given) {
            DurationValue duration = operation == Operation.ADD ? given : given.negated();
            if (left instanceof DurationValue other) {
                return other.plus(duration);
            } else if (left instanceof Temporal time) {
                return Durations.addTo(time, duration);
            }
        } else if (left instanceof DurationValue duration && right instanceof Number number) {
            if (operation == Operation.MULTIPLY) {
                return Durations.scale(duration, number, 1L);
            } else if (operation == Operation.DIVIDE) {
                return Durations.scale(duration, 1L, number);
            }
        } else if (operation == Operation.MULTIPLY
                && left instanceof Number number
                && right instanceof DurationValue d) {
            return Durations.scale(d, number, 1L);
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH,
                "Cannot apply " + operation.symbol() + " to " + ValueText.describe(left) + " and "
                        + ValueText.describe(right));
    }

    private static boolean joinsText(Object value) {
        return value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Temporal
                || value instanceof DurationValue
                || value instanceof PointValue;
    }

    static Object negate(Object value) {
        try {
            if (value instanceof Long number) {
                return Math.negateExact(number);
            } else if (value instanceof Double number) {
                return -number;
            } else if (value instanceof BigDecimal number) {
                return number.negate();
            } else if (value instanceof DurationValue duration) {
                return duration.negated();
            }
        } catch (ArithmeticException e) {
            throw new EvaluationException(
                    ErrorCode.VALUE_OUT_OF_RANGE, "The result overflows: -(" + ValueText.brief(value) + ")");
        }
        throw new EvaluationException(ErrorCode.TYPE_MISMATCH, "Cannot negate " + ValueText.describe(value));
    }
}
