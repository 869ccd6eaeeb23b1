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
     * A {@code Long}, a {@code Double} or null.
     *
     * @param declared whether the text is known to be a number; if not, {@code 007}, {@code +49} and {@code 555 123} are
     *     taken for codes, as is a whole number beyond 64 bits
     */
    public static @Nullable Number parse(String text, char decimal, boolean declared) {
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
            Long whole = group == ' ' && !declared ? null : Longs.tryParse(plain.toString());
            if (whole != null || !declared) {
                return whole;
            }
            return finite(plain);
        }
        return fraction(text, at, decimal, leading > 0, plain);
    }

    private static @Nullable Double fraction(
            String text, int from, char decimal, boolean hasDigits, StringBuilder plain) {
        int at = from;
        if (at < text.length() && text.charAt(at) == decimal) {
            at = digits(text, at + 1, plain.append('.'));
            if (at == from + 1) {
                return null;
            }
        } else if (!hasDigits) {
            return notFinite(text);
        }
        if (at + 1 < text.length() && Character.toLowerCase(text.charAt(at)) == 'e') {
            plain.append('e');
            if ("+-".indexOf(text.charAt(++at)) >= 0) {
                plain.append(text.charAt(at++));
            }
            int end = digits(text, at, plain);
            at = end == at ? -1 : end;
        }
        return at == text.length() ? finite(plain) : null;
    }

    private static @Nullable Double finite(StringBuilder plain) {
        double value = Double.parseDouble(plain.toString());
        return Double.isFinite(value) ? value : null;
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
