package org.flinkcypher.operator.aggregate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.function.DecimalArithmetic;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;

/** What a sum needs beyond its integers: floats, decimals, squares and durations. All are exact, so that a retraction
 * leaves no trace. */
final class Moments {
    private static final int FLOATS = 0;
    private static final int NANS = 1;
    private static final int PLUS_INFINITIES = 2;
    private static final int MINUS_INFINITIES = 3;
    private static final int DURATIONS = 4;

    private static final int VALUES = 0;
    private static final int SQUARES = 1;
    private static final int MONTHS = 2;
    private static final int DAYS = 3;
    private static final int NANOS = 4;

    private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(DurationValue.NANOS_PER_SECOND);

    private final long[] counts = new long[DURATIONS + 1];
    private final ExactSum[] sums = new ExactSum[NANOS + 1];

    final DecimalSums decimals = new DecimalSums();

    Moments() {
        Arrays.setAll(sums, unused -> new ExactSum());
    }

    boolean hasFloats() {
        return counts[FLOATS] != 0;
    }

    long durations() {
        return counts[DURATIONS];
    }

    void addFloat(double value, long weight, boolean withSquare) {
        counts[FLOATS] += weight;
        if (Double.isNaN(value)) {
            counts[NANS] += weight;
        } else if (Double.isInfinite(value)) {
            counts[value > 0 ? PLUS_INFINITIES : MINUS_INFINITIES] += weight;
        } else {
            int exponent = Math.getExponent(value) - 52;
            long mantissa = (long) Math.scalb(value, -exponent);
            sums[VALUES].add(mantissa, weight, exponent);
            if (withSquare) {
                addSquare(mantissa, exponent, weight);
            }
        }
    }

    /** Adds the square of {@code mantissa * 2^exponent}. */
    void addSquare(long mantissa, int exponent, long weight) {
        sums[SQUARES].addSquare(mantissa, weight, exponent);
    }

    void addDuration(DurationValue duration, long weight) {
        counts[DURATIONS] += weight;
        sums[MONTHS].add(duration.months(), weight, 0);
        sums[DAYS].add(duration.days(), weight, 0);
        sums[NANOS].add(duration.nanos(), weight, 0);
        long low = duration.seconds() * DurationValue.NANOS_PER_SECOND;
        sums[NANOS].add(low & 0xFFFF_FFFFL, weight, 0);
        sums[NANOS].add(low >>> 32, weight, 32);
        sums[NANOS].add(Math.multiplyHigh(duration.seconds(), DurationValue.NANOS_PER_SECOND), weight, 64);
    }

    /** The state as a Cypher value, which any column or cell can hold. */
    List<Long> write() {
        List<Long> out = new ArrayList<>();
        Arrays.stream(counts).forEach(out::add);
        for (ExactSum sum : sums) {
            sum.writeTo(out);
        }
        decimals.writeTo(out);
        return out;
    }

    /** Adds {@code weight} times a state from {@link #write}. */
    void add(List<?> written, long weight) {
        PrimitiveIterator.OfLong in =
                written.stream().mapToLong(Long.class::cast).iterator();
        for (int i = 0; i < counts.length; i++) {
            counts[i] += in.nextLong() * weight;
        }
        for (ExactSum sum : sums) {
            sum.add(in, weight);
        }
        decimals.add(in, weight);
    }

    /** The floats plus the given integer, over a divisor, rounded once. */
    double mean(BigInteger integers, long divisor) {
        if (counts[NANS] != 0 || (counts[PLUS_INFINITIES] != 0 && counts[MINUS_INFINITIES] != 0)) {
            return Double.NaN;
        } else if (counts[PLUS_INFINITIES] != 0 || counts[MINUS_INFINITIES] != 0) {
            return counts[PLUS_INFINITIES] != 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        int exponent = Math.min(0, sums[VALUES].exponent());
        return ExactSum.round(total(integers, exponent), BigInteger.valueOf(divisor), exponent);
    }

    /** The decimals and integers, plus the floats' own sum as {@code +} would add it, over a divisor. */
    Number decimalMean(BigInteger integers, long divisor) {
        double floats = hasFloats() ? mean(BigInteger.ZERO, 1) : 0;
        if (!Double.isFinite(floats)) {
            return floats;
        }
        BigDecimal sum = decimals.sum().add(new BigDecimal(integers));
        sum = hasFloats() ? sum.add(Decimals.of(floats)) : sum;
        return Decimals.checked(divisor == 1 ? sum : DecimalArithmetic.divide(sum, BigDecimal.valueOf(divisor)));
    }

    /** The root of the squared deviations of {@code count} numbers over {@code freedom}. */
    double deviation(BigInteger integers, long count, long freedom) {
        if (counts[NANS] != 0 || counts[PLUS_INFINITIES] != 0 || counts[MINUS_INFINITIES] != 0) {
            return Double.NaN;
        }
        int exponent = Math.min(0, Math.min(sums[VALUES].exponent(), sums[SQUARES].exponent() / 2));
        BigInteger n = BigInteger.valueOf(count);
        // All is counted in units of 2^exponent / 10^scale.
        BigDecimal decimalSum = decimals.sum();
        BigInteger unit = BigInteger.TEN.pow(decimalSum.scale());
        BigInteger total = total(integers, exponent)
                .multiply(unit)
                .add(decimalSum.unscaledValue().shiftLeft(-exponent));
        BigInteger squares = scaled(SQUARES, 2 * exponent)
                .multiply(unit.pow(2))
                .add(decimals.sumOfSquares().unscaledValue().shiftLeft(-2 * exponent));
        BigInteger spread = squares.multiply(n).subtract(total.pow(2));
        BigInteger divisor = n.multiply(BigInteger.valueOf(freedom)).multiply(unit.pow(2));
        // The variance may be out of a float's range while its root is not.
        int half = (spread.bitLength() - divisor.bitLength()) / 2;
        return Math.scalb(Math.sqrt(ExactSum.round(spread, divisor, -2 * half)), exponent + half);
    }

    /** The durations over a divisor. What is left of months goes to days, and of days to seconds. */
    DurationValue meanDuration(long divisor) {
        BigInteger n = BigInteger.valueOf(divisor);
        BigInteger day = BigInteger.valueOf(DurationValue.SECONDS_PER_DAY);
        BigInteger[] months = scaled(MONTHS, 0).divideAndRemainder(n);
        BigInteger[] days = scaled(DAYS, 0)
                .multiply(day)
                .add(months[1].multiply(BigInteger.valueOf(DurationValue.SECONDS_PER_MONTH)))
                .divideAndRemainder(n.multiply(day));
        BigInteger[] seconds = scaled(NANOS, 0)
                .add(days[1].multiply(NANOS_PER_SECOND))
                .divide(n)
                .divideAndRemainder(NANOS_PER_SECOND);
        try {
            return DurationValue.of(
                    months[0].longValueExact(),
                    days[0].longValueExact(),
                    seconds[0].longValueExact(),
                    seconds[1].longValueExact());
        } catch (ArithmeticException overflow) {
            throw new EvaluationException(ErrorCode.VALUE_OUT_OF_RANGE, "The sum of the durations is too large");
        }
    }

    private BigInteger total(BigInteger integers, int exponent) {
        return scaled(VALUES, exponent).add(integers.shiftLeft(-exponent));
    }

    private BigInteger scaled(int sum, int exponent) {
        return sums[sum].scaled(exponent);
    }
}
