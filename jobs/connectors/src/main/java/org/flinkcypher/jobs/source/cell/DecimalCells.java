package org.flinkcypher.jobs.source.cell;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.Decimals;

/** Reads decimals from sources, and chooses between a float and a decimal for a number of no declared type. */
public final class DecimalCells {
    /** A float keeps any number of so many digits. */
    private static final int FLOAT_DIGITS = 15;

    private DecimalCells() {}

    /** @throws BadDataException if it has too many digits */
    public static BigDecimal checked(BigDecimal number) {
        try {
            return Decimals.checked(number);
        } catch (EvaluationException tooLong) {
            throw new BadDataException(String.valueOf(tooLong.getMessage()));
        }
    }

    /** @throws BadDataException if the number, written as Java reads it, has too many digits */
    public static BigDecimal parse(String number) {
        try {
            return Decimals.parse(number);
        } catch (EvaluationException tooLong) {
            throw new BadDataException(String.valueOf(tooLong.getMessage()));
        }
    }

    /** The float nearest to a written number, unless that would be shown as another number and a decimal would not. */
    public static Number floatUnlessLossy(String written, double nearest) {
        boolean isShort =
                written.length() <= FLOAT_DIGITS && Math.abs(nearest) >= Double.MIN_NORMAL && Double.isFinite(nearest);
        if (isShort) {
            return nearest;
        }
        String shown = NumberOutput.toString(nearest, true);
        if (shown.equals(written)) {
            return nearest;
        }
        try {
            BigDecimal exact = Decimals.parse(written);
            return Double.isFinite(nearest) && exact.compareTo(new BigDecimal(shown)) == 0 ? (Number) nearest : exact;
        } catch (EvaluationException tooLong) {
            return nearest;
        }
    }

    public static Number floatUnlessLossy(BigDecimal number) {
        return floatUnlessLossy(number.toString(), number.doubleValue());
    }
}
