package org.flinkcypher.function;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.state.column.PackedDecimal;
import org.flinkcypher.value.Decimals;

/** {@code + - * / %} on decimals. Only a quotient is ever rounded. */
public final class DecimalArithmetic {
    private static final int QUOTIENT_PLACES = 18;
    private static final int QUOTIENT_DIGITS = 12;
    private static final MathContext LEADING_DIGIT = new MathContext(1, RoundingMode.DOWN);

    private DecimalArithmetic() {}

    /** Throws {@link ArithmeticException} on a divisor of 0. */
    static BigDecimal apply(Operation operation, BigDecimal left, BigDecimal right) {
        return Decimals.checked(
                switch (operation) {
                    case ADD -> left.add(right);
                    case SUBTRACT -> left.subtract(right);
                    case MULTIPLY -> left.multiply(right);
                    case DIVIDE -> divide(left, right);
                    case MODULO -> left.remainder(right).setScale(Math.max(left.scale(), right.scale()));
                    default -> throw new IllegalArgumentException("Not decimal arithmetic: " + operation);
                });
    }

    /** The same on {@link PackedDecimal}s, or {@link PackedDecimal#NONE} where they cannot tell. */
    public static long applyPacked(Operation operation, long left, long right) {
        return switch (operation) {
            case ADD -> PackedDecimal.add(left, right);
            case SUBTRACT -> PackedDecimal.add(left, PackedDecimal.negate(right));
            case MULTIPLY -> PackedDecimal.multiply(left, right);
            case DIVIDE -> {
                long quotient = PackedDecimal.divide(left, right);
                yield PackedDecimal.scale(quotient) <= QUOTIENT_PLACES ? quotient : PackedDecimal.NONE;
            }
            case MODULO -> PackedDecimal.remainder(left, right);
            default -> PackedDecimal.NONE;
        };
    }

    /**
     * Rounds to 18 places, or to more where it takes them to keep 12 significant digits or the dividend's own. Trailing
     * zeros have no say in that, so equal operands give equal quotients.
     */
    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        BigDecimal leading = dividend.divide(divisor, LEADING_DIGIT);
        int places = Math.max(
                Math.max(QUOTIENT_PLACES, leading.scale() + QUOTIENT_DIGITS - 1),
                dividend.stripTrailingZeros().scale());
        return Decimals.trimmed(dividend.divide(divisor, places, RoundingMode.HALF_UP), dividend.scale());
    }
}
