package org.flinkcypher.function;

import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.ValueKind;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** {@code toInteger} and its like, each also as {@code ...OrNull} and {@code ...List}, which never fail. */
final class Conversions {
    /** Longer text is read as a float, as exact reading takes quadratic time. */
    private static final int MAX_EXACT_DIGITS = 100;

    private static final Pattern NUMERAL = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

    private Conversions() {}

    static List<ScalarFunction> all() {
        Accepts real = Accepts.NUMBER.or("a number or a string", ValueKind.STRING);
        Accepts whole = real.or("a number, a boolean or a string", ValueKind.BOOLEAN);
        Accepts truth = Accepts.INTEGER.or("a boolean, an integer or a string", ValueKind.BOOLEAN, ValueKind.STRING);
        Accepts text = Accepts.TEMPORAL.or(
                "a number, a boolean, a string, a point or a temporal value",
                Sets.union(whole.kinds(), Accepts.POINT.kinds()).toArray(ValueKind[]::new));
        List<ScalarFunction> all = new ArrayList<>();
        all.addAll(family("toInteger", whole, Type.INTEGER, Conversions::toInteger));
        all.addAll(family("toFloat", real, Type.FLOAT, Conversions::toFloat));
        all.addAll(family("toDecimal", real, Type.DECIMAL, Conversions::toDecimal));
        all.addAll(family("toBoolean", truth, Type.BOOLEAN, Conversions::toBoolean));
        all.addAll(family("toString", text, Type.STRING, ValueText::of));
        return all;
    }

    private static List<ScalarFunction> family(
            String name, Accepts accepts, Type type, Function<Object, @Nullable Object> convert) {
        return List.of(
                new ScalarFunction(name, List.of(accepts), type, a -> convert.apply(a[0])),
                new ScalarFunction(name + "OrNull", List.of(Accepts.ANY), type, a -> orNull(a[0], accepts, convert)),
                new ScalarFunction(name + "List", List.of(Accepts.LIST), Type.listOf(type), a -> {
                    List<@Nullable Object> converted = new ArrayList<>();
                    for (Object item : (List<?>) a[0]) {
                        converted.add(orNull(item, accepts, convert));
                    }
                    return converted;
                }));
    }

    private static @Nullable Object orNull(
            @Nullable Object value, Accepts accepts, Function<Object, @Nullable Object> convert) {
        try {
            Object taken = value == null ? null : accepts.take(value);
            return taken == null ? null : convert.apply(taken);
        } catch (EvaluationException outOfRange) {
            return null;
        }
    }

    private static @Nullable Object toInteger(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value instanceof Long) {
            return value;
        }
        if (value instanceof BigDecimal decimal) {
            return truncated(decimal, value);
        }
        Long plain = value instanceof String text ? Longs.tryParse(text) : null;
        if (plain != null) {
            return plain;
        }
        Double real = toFloat(value);
        if (real == null || (!Double.isFinite(real) && value instanceof String)) {
            return null;
        } else if (real.isNaN() || Math.abs(real) < 1) {
            return 0L;
        } else if (Math.abs(real) <= 0x1p63) {
            BigDecimal exact = value instanceof String text && text.length() <= MAX_EXACT_DIGITS
                    ? new BigDecimal(text.strip())
                    : new BigDecimal(real);
            return truncated(exact, value);
        }
        throw tooLarge(value);
    }

    private static long truncated(BigDecimal number, Object given) {
        if (number.toBigInteger().bitLength() >= Long.SIZE) {
            throw tooLarge(given);
        }
        return number.longValue();
    }

    private static EvaluationException tooLarge(Object value) {
        return new EvaluationException(
                ErrorCode.VALUE_OUT_OF_RANGE,
                "toInteger(): " + ValueText.brief(value) + " is too large for an integer");
    }

    private static @Nullable BigDecimal toDecimal(Object value) {
        if (value instanceof Number number) {
            return Decimals.isFinite(number) ? Decimals.of(number) : null;
        }
        String text = ((String) value).strip();
        return NUMERAL.matcher(text).matches() ? Decimals.parse(text) : null;
    }

    private static @Nullable Double toFloat(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        // Java also reads hexadecimal floats and a type suffix, as in "3d".
        String text = ((String) value).strip();
        boolean javaOnly = text.contains("x")
                || text.contains("X")
                || text.isEmpty()
                || "dDfF".indexOf(text.charAt(text.length() - 1)) >= 0;
        return javaOnly ? null : Doubles.tryParse(text);
    }

    private static @Nullable Object toBoolean(Object value) {
        if (value instanceof String text) {
            String word = text.strip();
            return word.equalsIgnoreCase("true") ? Boolean.TRUE : word.equalsIgnoreCase("false") ? Boolean.FALSE : null;
        }
        return value instanceof Long number ? (Object) (number != 0) : value;
    }
}
