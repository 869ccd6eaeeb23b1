package org.flinkcypher.jobs.source.cell;

import com.google.common.primitives.Longs;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them, with either decimal mark and with marks between thousands. */
public final class Numbers {
    private static final String OTHER_GROUP_MARKS = " \u00A0\u202F'";

    private Numbers() {}

    public static boolean isNumber(String text) {
        return parse(text, '.', true) != null && !isNotFinite(text);
    }

    public static boolean isNotFinite(String text) {
        return notFinite(text) != null;
    }

    /**
     * An integer, a float, a decimal where a float would lose digits, or null.
     *
     * @param declared whether the text is known to be a number; if not, {@code 007}, {@code +49} and {@code 555 123} are
     *     taken for codes, as is a whole number beyond 64 bits
     */
    public static @Nullable Number parse(String text, char decimal, boolean declared) {
        return parse(text, decimal, declared, false);
    }

    /** The same for a column of decimals. Only NaN and the infinities are floats there. */
    static @Nullable Number parseDecimal(String text, char decimal) {
        return parse(text, decimal, true, true);
    }

    private static @Nullable Number parse(String text, char decimal, boolean declared, boolean exact) {
        StringBuilder plain = new StringBuilder(text.length());
        int at = 0;
        if (text.startsWith("-") || text.startsWith("\u2212") || (declared && text.startsWith("+"))) {
            plain.append(text.charAt(at++) == '+' ? "" : "-");
        }
        int first = at;
        at = digits(text, at, plain);
        int leading = at - first;
        boolean leadingZero = leading > 0 && text.charAt(first) == '0';
        if (leadingZero && leading > 1 && !declared) {
            return null;
        }
        char group = at < text.length() ? text.charAt(at) : 0;
        boolean spaced = OTHER_GROUP_MARKS.indexOf(group) >= 0;
        if ((spaced || group == (decimal == '.' ? ',' : '.')) && leading >= 1 && leading <= 3 && !leadingZero) {
            while (at < text.length() && text.charAt(at) == group) {
                int end = digits(text, at + 1, plain);
                if (end != at + 4) {
                    return null;
                }
                at = end;
            }
        }
        if (at == text.length() && leading > 0) {
            if (exact) {
                return DecimalCells.parse(plain.toString());
            }
            Long whole = group == ' ' && !declared ? null : Longs.tryParse(plain.toString());
            if (whole != null || !declared) {
                return whole;
            }
            return finite(plain);
        }
        if (!fraction(text, at, decimal, leading > 0, plain)) {
            return notFinite(text);
        }
        return exact ? DecimalCells.parse(plain.toString()) : finite(plain);
    }

    /** Appends the places and the exponent, and says whether they are all that is left of the text. */
    private static boolean fraction(String text, int from, char decimal, boolean hasDigits, StringBuilder plain) {
        int at = from;
        if (at < text.length() && text.charAt(at) == decimal) {
            at = digits(text, at + 1, plain.append('.'));
            if (at == from + 1) {
                return false;
            }
        } else if (!hasDigits) {
            return false;
        }
        if (at + 1 < text.length() && Character.toLowerCase(text.charAt(at)) == 'e') {
            plain.append('e');
            if ("+-".indexOf(text.charAt(++at)) >= 0) {
                plain.append(text.charAt(at++));
            }
            int end = digits(text, at, plain);
            at = end == at ? -1 : end;
        }
        return at == text.length();
    }

    private static @Nullable Number finite(StringBuilder plain) {
        String written = plain.toString();
        double value = Double.parseDouble(written);
        return Double.isFinite(value) ? DecimalCells.floatUnlessLossy(written, value) : null;
    }

    private static @Nullable Double notFinite(String text) {
        return switch (text) {
            case "NaN", "nan" -> Double.NaN;
            case "Infinity", "inf", "Inf" -> Double.POSITIVE_INFINITY;
            case "-Infinity", "-inf", "-Inf" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    private static int digits(String text, int from, StringBuilder plain) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        plain.append(text, from, at);
        return at;
    }
}
