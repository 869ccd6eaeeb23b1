package org.flinkcypher.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.state.column.PackedDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a decimal is, and how other numbers meet one. As a value it is a {@link BigDecimal} of at most {@link #MAX_DIGITS}
 * digits whose scale is not negative.
 *
 * <p>Beside a decimal, a float stands for its shortest text: 0.1 is one tenth. That text is nearer to its own float than
 * to any other, so floats keep their order, and equality stays transitive over all three kinds.
 */
public final class Decimals {
    /** Before and after the point together. */
    public static final int MAX_DIGITS = 1000;

    private Decimals() {}

    /** Whether a number has few enough digits when it is written out. It is quick for any exponent. */
    public static boolean fits(BigDecimal number) {
        // Counting the digits of a huge number is slow, and none takes four bits.
        if (number.unscaledValue().bitLength() > 4 * MAX_DIGITS) {
            return false;
        }
        long whole = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
        return Math.max(whole, 0) + Math.max(number.scale(), 0) <= MAX_DIGITS;
    }

    /** Any {@code BigDecimal} as a value. One that does not {@link #fits fit} is an {@link EvaluationException}. */
    public static BigDecimal checked(BigDecimal number) {
        if (!fits(number)) {
            throw tooLong();
        }
        return number.scale() < 0 ? number.setScale(0) : number;
    }

    /** Reads text that is known to spell a finite number, and is {@link #checked}. */
    public static BigDecimal parse(String number) {
        // Reading takes quadratic time. The slack is for a sign, zeros in front and an exponent.
        if (number.length() > 2 * MAX_DIGITS) {
            throw tooLong();
        }
        try {
            return checked(new BigDecimal(number));
        } catch (NumberFormatException exponentBeyondInt) {
            throw tooLong();
        }
    }

    public static boolean isFinite(Number number) {
        return !(number instanceof Double real) || Double.isFinite(real);
    }

    /** The decimal that a finite number equals. */
    public static BigDecimal of(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        return number instanceof Long integer ? BigDecimal.valueOf(integer) : ofFloat(number.doubleValue());
    }

    private static BigDecimal ofFloat(double value) {
        // A float that equals an integer must stand for just that one, which its shortest text may have rounded.
        // Java 17's own Double.toString is not always the shortest.
        BigDecimal number = Equality.isWhole(value)
                ? BigDecimal.valueOf((long) value)
                : new BigDecimal(NumberOutput.toString(value, true));
        return trimmed(number, 1);
    }

    /** The float that equals a number, or null if the nearest one would lose digits. */
    public static @Nullable Double toFloatExactly(BigDecimal number) {
        double nearest = PackedDecimal.toFloat(PackedDecimal.of(number));
        if (!Double.isNaN(nearest)) {
            return nearest;
        }
        nearest = number.doubleValue();
        return Double.isFinite(nearest) && ofFloat(nearest).compareTo(number) == 0 ? nearest : null;
    }

    /** The same value with as few places as it needs, but at least so many. */
    public static BigDecimal trimmed(BigDecimal number, int leastScale) {
        BigDecimal stripped = number.stripTrailingZeros();
        return stripped.scale() < leastScale ? stripped.setScale(leastScale) : stripped;
    }

    /** For places that take an integer: a decimal with no places, as a database's NUMERIC(10) gives, is one there. */
    public static @Nullable Object narrowed(@Nullable Object value) {
        if (value instanceof BigDecimal decimal && decimal.scale() == 0) {
            BigInteger whole = decimal.toBigInteger();
            return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : value;
        }
        return value;
    }

    /** The integer or else the float that equals a decimal, so that neither has to change to meet it. */
    static Object canonical(BigDecimal number) {
        BigDecimal least = trimmed(number, 0);
        if (narrowed(least) instanceof Long integer) {
            return integer;
        }
        Double real = toFloatExactly(least);
        return real != null ? real : least.scale() == number.scale() ? number : least;
    }

    private static EvaluationException tooLong() {
        return new EvaluationException(
                ErrorCode.VALUE_OUT_OF_RANGE, "A decimal can have at most " + MAX_DIGITS + " digits");
    }
}
