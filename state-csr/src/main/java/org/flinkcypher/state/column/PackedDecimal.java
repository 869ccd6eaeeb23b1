package org.flinkcypher.state.column;

import java.math.BigDecimal;
import java.util.stream.LongStream;

/**
 * A decimal of up to 17 digits in one long: its unscaled value above five bits of scale. Stored state holds these bits.
 *
 * <p>The arithmetic agrees with {@link BigDecimal}'s in value and scale. It gives {@link #NONE} where an operand is
 * that, or the result does not fit.
 */
public final class PackedDecimal {
    /** Stands for a number that has no packed form. */
    public static final long NONE = Long.MIN_VALUE;

    private static final int DIGITS = 17;
    private static final int SCALE_BITS = 5;
    private static final int MAX_SCALE = (1 << SCALE_BITS) - 1;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(DIGITS + 1).toArray();
    private static final long LIMIT = POWERS_OF_TEN[DIGITS];

    /** No two decimals of up to 15 digits have the same nearest float. */
    private static final long FLOAT_LIMIT = POWERS_OF_TEN[15];

    private PackedDecimal() {}

    public static long of(long unscaled, int scale) {
        return unscaled > -LIMIT && unscaled < LIMIT && scale >= 0 && scale <= MAX_SCALE
                ? unscaled << SCALE_BITS | scale
                : NONE;
    }

    public static long of(BigDecimal value) {
        return value.precision() > DIGITS
                ? NONE
                : of(value.scaleByPowerOfTen(value.scale()).longValue(), value.scale());
    }

    /** The decimal with the fewest places, and at least one, whose nearest float this is, if it has up to 15 digits. */
    public static long ofFloat(double value) {
        for (int scale = 1; scale <= DIGITS; scale++) {
            double unscaled = Math.rint(value * POWERS_OF_TEN[scale]);
            if (!(Math.abs(unscaled) < FLOAT_LIMIT)) {
                break;
            } else if (unscaled / POWERS_OF_TEN[scale] == value) {
                return of((long) unscaled, scale);
            }
        }
        return NONE;
    }

    public static long unscaled(long packed) {
        return packed >> SCALE_BITS;
    }

    public static int scale(long packed) {
        return (int) packed & MAX_SCALE;
    }

    public static BigDecimal toBigDecimal(long packed) {
        return BigDecimal.valueOf(unscaled(packed), scale(packed));
    }

    /** The float whose shortest text has this value, or NaN where that takes more than a division to find. */
    public static double toFloat(long packed) {
        return Math.abs(unscaled(packed)) < FLOAT_LIMIT && scale(packed) <= DIGITS
                ? (double) unscaled(packed) / POWERS_OF_TEN[scale(packed)]
                : Double.NaN;
    }

    /** Compares two that are not {@link #NONE} by value. */
    public static int compare(long left, long right) {
        if (scale(left) == scale(right)) {
            return Long.compare(left, right);
        }
        int scale = Math.max(scale(left), scale(right));
        long a = rescale(left, scale);
        long b = rescale(right, scale);
        // One that outgrows the form is farther from zero than the other.
        return a == NONE ? Long.signum(left) : b == NONE ? -Long.signum(right) : Long.compare(a, b);
    }

    public static long negate(long packed) {
        return of(-unscaled(packed), scale(packed));
    }

    public static long add(long left, long right) {
        int scale = Math.max(scale(left), scale(right));
        long a = rescale(left, scale);
        long b = rescale(right, scale);
        return a == NONE || b == NONE ? NONE : of(unscaled(a) + unscaled(b), scale);
    }

    public static long multiply(long left, long right) {
        return left == NONE || right == NONE
                ? NONE
                : product(unscaled(left), unscaled(right), scale(left) + scale(right));
    }

    /** Has the dividend's sign and the larger scale. A divisor of 0 gives {@link #NONE}. */
    public static long remainder(long left, long right) {
        int scale = Math.max(scale(left), scale(right));
        long a = rescale(left, scale);
        long b = rescale(right, scale);
        return a == NONE || b == NONE || unscaled(b) == 0 ? NONE : of(unscaled(a) % unscaled(b), scale);
    }

    /** The exact quotient with the fewest places, but no fewer than the dividend has; else {@link #NONE}. */
    public static long divide(long left, long right) {
        if (right == NONE || unscaled(right) == 0) {
            return NONE;
        }
        long dividend = rescale(left, scale(left) + scale(right));
        for (; dividend != NONE; dividend = rescale(dividend, scale(dividend) + 1)) {
            if (unscaled(dividend) % unscaled(right) == 0) {
                return of(unscaled(dividend) / unscaled(right), scale(dividend) - scale(right));
            }
        }
        return NONE;
    }

    /** The same value at a scale that is no smaller. */
    private static long rescale(long packed, int scale) {
        int shift = scale - scale(packed);
        if (shift == 0 || packed == NONE) {
            return packed;
        }
        return product(unscaled(packed), POWERS_OF_TEN[Math.min(shift, DIGITS)], scale);
    }

    private static long product(long left, long right, int scale) {
        long low = left * right;
        return Math.multiplyHigh(left, right) == low >> 63 ? of(low, scale) : NONE;
    }
}
