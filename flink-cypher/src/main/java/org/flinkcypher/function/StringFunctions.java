package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.NUMBER;
import static org.flinkcypher.function.Accepts.STRING;
import static org.flinkcypher.function.Accepts.STRING_OR_LIST;
import static org.flinkcypher.function.ScalarFunction.optional;

import com.google.common.base.Enums;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions and lengths count code points. */
final class StringFunctions {
    private StringFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                ofText("toLower", text -> text.toLowerCase(Locale.ROOT)),
                ofText("lower", text -> text.toLowerCase(Locale.ROOT)),
                ofText("toUpper", text -> text.toUpperCase(Locale.ROOT)),
                ofText("upper", text -> text.toUpperCase(Locale.ROOT)),
                new ScalarFunction(
                                "normalize",
                                List.of(STRING, STRING),
                                Type.STRING,
                                a -> Normalizer.normalize((String) a[0], form(a)))
                        .requiring(1),
                new ScalarFunction(
                                "isNormalized",
                                List.of(Accepts.ANY, STRING),
                                Type.BOOLEAN,
                                a -> a[0] instanceof String text
                                        ? (Object) Normalizer.isNormalized(text, form(a))
                                        : null)
                        .requiring(1),
                ofText("trim", String::strip),
                trimming("btrim", true, true),
                trimming("ltrim", true, false),
                trimming("rtrim", false, true),
                new ScalarFunction("char_length", List.of(STRING), Type.INTEGER, a -> length((String) a[0])),
                new ScalarFunction("character_length", List.of(STRING), Type.INTEGER, a -> length((String) a[0])),
                cutting("left", List.of(STRING, NUMBER), a -> cut((String) a[0], 0, (Long) a[1])),
                cutting(
                        "right",
                        List.of(STRING, NUMBER),
                        a -> cut((String) a[0], Math.max(0, length((String) a[0]) - (Long) a[1]), Long.MAX_VALUE)),
                cutting(
                                "substring",
                                List.of(STRING, NUMBER, NUMBER),
                                a -> cut((String) a[0], (Long) a[1], a.length > 2 ? (Long) a[2] : Long.MAX_VALUE))
                        .requiring(2),
                new ScalarFunction(
                                "replace",
                                List.of(STRING, STRING, STRING, Accepts.INTEGER),
                                Type.STRING,
                                a -> replace(
                                        (String) a[0],
                                        (String) a[1],
                                        (String) a[2],
                                        optional(a, 3, Long.class, Long.MAX_VALUE)))
                        .requiring(3),
                new ScalarFunction(
                        "split",
                        List.of(STRING, STRING_OR_LIST),
                        Type.listOf(Type.STRING),
                        a -> split((String) a[0], Containers.items(a[1]))),
                new ScalarFunction(
                        "string.indexOf",
                        List.of(STRING, STRING),
                        Type.INTEGER,
                        a -> indexOf((String) a[0], (String) a[1])),
                new ScalarFunction(
                        "string.join",
                        List.of(Accepts.LIST, STRING),
                        Type.STRING,
                        a -> TextFunctions.join(strings("string.join", (List<?>) a[0]), (String) a[1])),
                new ScalarFunction(
                        "string.regexReplace", List.of(STRING, STRING, STRING), Type.STRING, TextFunctions::replace),
                new ScalarFunction(
                                "randomUUID",
                                List.of(),
                                Type.STRING,
                                a -> UUID.randomUUID().toString())
                        .random());
    }

    private static Normalizer.Form form(Object[] a) {
        return Enums.getIfPresent(Normalizer.Form.class, optional(a, 1, String.class, "NFC"))
                .toJavaUtil()
                .orElseThrow(() -> new IllegalArgumentException("the form must be NFC, NFD, NFKC or NFKD"));
    }

    static ScalarFunction ofText(String name, UnaryOperator<String> body) {
        return new ScalarFunction(name, List.of(STRING), Type.STRING, a -> body.apply((String) a[0]));
    }

    private static ScalarFunction trimming(String name, boolean left, boolean right) {
        return new ScalarFunction(name, List.of(STRING, STRING), Type.STRING, a -> {
                    String text = (String) a[0];
                    IntPredicate goes = a.length > 1 ? c -> ((String) a[1]).indexOf(c) >= 0 : Character::isWhitespace;
                    int from = 0;
                    int to = text.length();
                    while (left && from < to && goes.test(text.codePointAt(from))) {
                        from = text.offsetByCodePoints(from, 1);
                    }
                    // As in Neo4j, rtrim() with given characters leaves the first one standing.
                    int least = left || a.length == 1 || text.isEmpty() ? from : text.offsetByCodePoints(0, 1);
                    while (right && least < to && goes.test(text.codePointBefore(to))) {
                        to = text.offsetByCodePoints(to, -1);
                    }
                    return text.substring(from, to);
                })
                .requiring(1);
    }

    /** A position or length that has a fraction loses it. */
    private static ScalarFunction cutting(String name, List<Accepts> parameters, ScalarFunction.Body body) {
        return new ScalarFunction(name, parameters, Type.STRING, a -> {
            for (int i = 1; i < a.length; i++) {
                a[i] = ((Number) a[i]).longValue();
                if ((Long) a[i] < 0) {
                    throw new EvaluationException(
                            ErrorCode.INVALID_ARGUMENT, name + "() expects an integer from 0 up, but got " + a[i]);
                }
            }
            return body.apply(a);
        });
    }

    private static long length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static long indexOf(String text, String search) {
        int at = text.indexOf(search);
        return at < 0 ? -1 : text.codePointCount(0, at);
    }

    /** The items that are not null. */
    private static List<String> strings(String function, List<?> items) {
        List<String> strings = new ArrayList<>();
        for (Object item : items) {
            if (item instanceof String string) {
                strings.add(string);
            } else if (item != null) {
                throw new EvaluationException(
                        ErrorCode.TYPE_MISMATCH, function + "() expects strings, but got " + ValueText.describe(item));
            }
        }
        return strings;
    }

    private static String cut(String text, long start, long length) {
        long available = length(text) - start;
        if (available <= 0) {
            return "";
        }
        int from = text.offsetByCodePoints(0, (int) start);
        return text.substring(from, length >= available ? text.length() : text.offsetByCodePoints(from, (int) length));
    }

    private static String replace(String text, String search, String replacement, long limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("the limit cannot be negative");
        }
        StringBuilder result = new StringBuilder();
        int copied = 0;
        int at = text.indexOf(search);
        for (long left = limit; left > 0 && at >= 0; left--) {
            Limits.checkStringLength(
                    (long) result.length() + replacement.length() + text.length() - copied - search.length());
            result.append(text, copied, at).append(replacement);
            copied = at + search.length();
            at = search.isEmpty() && at == text.length() ? -1 : text.indexOf(search, Math.max(copied, at + 1));
        }
        return result.append(text, copied, text.length()).toString();
    }

    /** An empty delimiter splits between all characters. */
    private static @Nullable List<String> split(String text, List<?> given) {
        if (given.stream().anyMatch(Objects::isNull)) {
            return null;
        }
        List<String> delimiters = strings("split", given);
        boolean everywhere = delimiters.removeIf(String::isEmpty);
        List<String> parts = new ArrayList<>();
        int from = 0;
        int at = 0;
        while (at < text.length()) {
            int skipped = delimiterLength(text, at, delimiters);
            if (skipped > 0 || (everywhere && at > from)) {
                Limits.checkItems(parts.size() + 2L);
                parts.add(text.substring(from, at));
                from = at + skipped;
            }
            at += skipped > 0 ? skipped : Character.charCount(text.codePointAt(at));
        }
        parts.add(text.substring(from));
        return parts;
    }

    private static int delimiterLength(String text, int at, List<String> delimiters) {
        for (String delimiter : delimiters) {
            if (text.startsWith(delimiter, at)) {
                return delimiter.length();
            }
        }
        return 0;
    }
}
