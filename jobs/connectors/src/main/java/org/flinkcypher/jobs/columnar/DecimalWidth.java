package org.flinkcypher.jobs.columnar;

import java.math.BigDecimal;
import org.flinkcypher.state.column.PackedDecimal;
import org.flinkcypher.value.Decimals;

/** The precision and scale of a decimal column that holds all the numbers that it has been shown. */
final class DecimalWidth {
    private static final int DIGITS_IN_128_BITS = 38;
    private static final int DIGITS_IN_256_BITS = 76;

    private int wholeDigits;
    private int scale;
    private long largestWhole;
    private boolean hasLongFloat;

    /** It sees every column of numbers, so integers and floats must cost little. */
    void admit(Number number) {
        if (number instanceof BigDecimal decimal) {
            wholeDigits = Math.max(wholeDigits, decimal.precision() - decimal.scale());
            scale = Math.max(scale, decimal.scale());
        } else if (number instanceof Long integer) {
            largestWhole = Math.max(largestWhole, Math.abs(Math.max(integer, -Long.MAX_VALUE)));
        } else if (!hasLongFloat) {
            long packed = PackedDecimal.ofFloat(number.doubleValue());
            hasLongFloat = packed == PackedDecimal.NONE;
            largestWhole = Math.max(largestWhole, (long) Math.abs(number.doubleValue()));
            scale = Math.max(scale, PackedDecimal.scale(packed));
        }
    }

    boolean holdsAll() {
        return !hasLongFloat && digits() <= DIGITS_IN_256_BITS;
    }

    /** The most that {@link #bytes} hold, so that the files of one result mostly agree. */
    int precision() {
        return digits() <= DIGITS_IN_128_BITS ? DIGITS_IN_128_BITS : DIGITS_IN_256_BITS;
    }

    int bytes() {
        return precision() == DIGITS_IN_128_BITS ? 16 : 32;
    }

    int scale() {
        return scale;
    }

    BigDecimal rescale(Object number) {
        return Decimals.of((Number) number).setScale(scale);
    }

    private int digits() {
        return Math.max(
                        wholeDigits,
                        largestWhole == 0 ? 0 : BigDecimal.valueOf(largestWhole).precision())
                + scale;
    }
}
