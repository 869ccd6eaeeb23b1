package org.flinkcypher.syntax;

import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.syntax.grammar.CypherParser;

/** The values of number and string tokens. */
public final class Literals {
    private static final Pattern INTEGER = Pattern.compile("0|[1-9][0-9]*+|0x[0-9a-f]++|0o[0-7]++");

    private Literals() {}

    /** The sign is taken here because the least integer has no positive counterpart. */
    public static long integer(Token token, boolean negative) {
        String text = token.getText().replace("_", "").toLowerCase(Locale.ROOT);
        if (!INTEGER.matcher(text).matches()) {
            String advice = text.matches("0[0-9]++") ? ": leave out the leading zero, or write 0o for octal" : "";
            throw fault(SyntaxErrors.quoted(token) + " is not a number" + advice, token);
        }
        int radix = text.startsWith("0x") ? 16 : text.startsWith("0o") ? 8 : 10;
        try {
            return Long.parseLong((negative ? "-" : "") + text.substring(radix == 10 ? 0 : 2), radix);
        } catch (NumberFormatException e) {
            throw fault(SyntaxErrors.quoted(token) + " is too large for a 64-bit integer", token);
        }
    }

    public static double floating(Token token) {
        double value = Double.parseDouble(token.getText().replace("_", ""));
        if (Double.isInfinite(value)) {
            throw fault(SyntaxErrors.quoted(token) + " is too large for a float", token);
        }
        return value;
    }

    /** Of a string, or a piece of an interpolated one. A backslash that starts no escape stays in the text, which regular expressions rely on. */
    public static String string(Token token) {
        String text = token.getText();
        boolean isTemplate = token.getType() != CypherParser.STRING;
        StringBuilder value = new StringBuilder();
        int next = token.getType() == CypherParser.TEMPLATE || token.getType() == CypherParser.TEMPLATE_HEAD ? 2 : 1;
        while (next < text.length() - 1) {
            char c = text.charAt(next++);
            if (c != '\\') {
                value.append(c);
                continue;
            }
            char escape = text.charAt(next++);
            switch (escape) {
                case 'b' -> value.append('\b');
                case 'f' -> value.append('\f');
                case 'n' -> value.append('\n');
                case 'r' -> value.append('\r');
                case 't' -> value.append('\t');
                case '\\', '\'', '"' -> value.append(escape);
                case '{', '}' -> value.append(isTemplate ? "" : "\\").append(escape);
                case 'u' -> {
                    value.append(codeUnit(text.substring(next, Math.min(next + 4, text.length())), token));
                    next += 4;
                }
                default -> value.append('\\').append(escape);
            }
        }
        return value.toString();
    }

    private static char codeUnit(String digits, Token token) {
        if (digits.length() < 4 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw fault("In a string, \\u needs four hexadecimal digits after it. Write \\\\ for a backslash", token);
        }
        return (char) HexFormat.fromHexDigits(digits);
    }

    private static QueryException fault(String message, Token token) {
        return new QueryException(ErrorCode.SYNTAX_ERROR, message, Tokens.position(token));
    }
}
