package org.flinkcypher.testing;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** The aggregates of numbers among which is a decimal, as docs/numbers.md states them. */
public final class NaiveDecimals {
    private NaiveDecimals() {}

    public static boolean anyIn(List<Object> values) {
        return values.stream().anyMatch(BigDecimal.class::isInstance);
    }

    public static Number sum(List<Object> values) {
        BigDecimal exact = BigDecimal.ZERO;
        BigDecimal floats = BigDecimal.ZERO;
        double unbounded = 0;
        for (Object value : values) {
            if (!(value instanceof Double real)) {
                exact = exact.add(written(value));
            } else if (Double.isFinite(real)) {
                floats = floats.add(new BigDecimal(real));
            } else {
                unbounded += real;
            }
        }
        if (unbounded != 0) {
            return unbounded;
        }
        return values.stream().anyMatch(Double.class::isInstance) ? exact.add(written(floats.doubleValue())) : exact;
    }

    public static Number average(List<Object> values) {
        Number total = sum(values);
        if (!(total instanceof BigDecimal sum)) {
            return total;
        }
        BigDecimal count = BigDecimal.valueOf(values.size());
        BigDecimal byPlaces =
                sum.divide(count, Math.max(18, sum.stripTrailingZeros().scale()), RoundingMode.HALF_UP);
        BigDecimal byDigits = sum.divide(count, new MathContext(12, RoundingMode.HALF_UP));
        return padded(byDigits.scale() > byPlaces.scale() ? byDigits : byPlaces, sum.scale());
    }

    public static Number between(Object lower, Object upper, BigDecimal share) {
        double floats = (lower instanceof Double a ? a : 0) + (upper instanceof Double b ? b : 0);
        if (!Double.isFinite(floats)) {
            return floats;
        }
        BigDecimal mix = written(lower)
                .multiply(BigDecimal.ONE.subtract(share))
                .add(written(upper).multiply(share));
        return padded(mix, Math.max(written(lower).scale(), written(upper).scale()));
    }

    /** A float is rounded to ever more digits, until they read back as it. */
    private static BigDecimal written(Object number) {
        if (!(number instanceof Double real)) {
            return new BigDecimal(number.toString());
        }
        BigDecimal exact = new BigDecimal(real);
        int digits = Math.abs(real) < 0x1p63 && real == Math.rint(real) ? 19 : 2;
        while (exact.round(new MathContext(digits)).doubleValue() != real) {
            digits++;
        }
        return padded(exact.round(new MathContext(digits)), 1);
    }

    private static BigDecimal padded(BigDecimal number, int scale) {
        return number.setScale(Math.max(scale, number.stripTrailingZeros().scale()));
    }
}
