package org.flinkcypher.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.flinkcypher.function.Accepts.BOOLEAN;
import static org.flinkcypher.function.Accepts.INTEGER;
import static org.flinkcypher.function.Accepts.LIST;
import static org.flinkcypher.function.Accepts.STRING;
import static org.flinkcypher.function.CollectionFunctions.list;
import static org.flinkcypher.function.ScalarFunction.optional;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.language.DoubleMetaphone;
import org.apache.commons.codec.language.Soundex;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.apache.commons.text.similarity.HammingDistance;
import org.apache.commons.text.similarity.JaroWinklerDistance;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** APOC's functions of text. As there, positions count UTF-16 units. */
final class TextFunctions {

    /** A distance takes time for each pair of characters. */
    private static final int MOST_PAIRS = 100_000_000;

    private static final Pattern NOT_A_WORD = Pattern.compile("[^\\p{L}\\p{N}_]+");

    private TextFunctions() {}

    static List<ScalarFunction> all() {
        return Stream.of(cutting(), spelling(), comparing(), encoding())
                .flatMap(List::stream)
                .toList();
    }

    private static List<ScalarFunction> cutting() {
        return List.of(
                new ScalarFunction(
                        "apoc.text.join",
                        List.of(LIST, STRING),
                        Type.STRING,
                        a -> join(list(a[0]).stream().map(ValueText::of).toList(), (String) a[1])),
                new ScalarFunction(
                                "apoc.text.split",
                                List.of(STRING, STRING, INTEGER),
                                Type.listOf(Type.STRING),
                                a -> Regex.apply(
                                        a[0],
                                        a[1],
                                        (pattern, text) -> List.of(pattern.split(
                                                text, Ints.saturatedCast(optional(a, 2, Long.class, 0L))))))
                        .requiring(2),
                new ScalarFunction(
                        "apoc.text.replace", List.of(STRING, STRING, STRING), Type.STRING, TextFunctions::replace),
                new ScalarFunction(
                        "apoc.text.regreplace", List.of(STRING, STRING, STRING), Type.STRING, TextFunctions::replace),
                new ScalarFunction(
                                "apoc.text.regexGroups",
                                List.of(STRING, STRING),
                                Type.listOf(Type.listOf(Type.STRING)),
                                a -> Regex.apply(
                                        a[0],
                                        a[1],
                                        (pattern, text) -> pattern.matcher(text)
                                                .results()
                                                .map(match -> IntStream.rangeClosed(0, match.groupCount())
                                                        .mapToObj(match::group)
                                                        .toList())
                                                .toList()))
                        .forNull(List.of()),
                new ScalarFunction(
                                "apoc.text.indexOf",
                                List.of(STRING, STRING, INTEGER, INTEGER),
                                Type.INTEGER,
                                a -> a[0] == null
                                        ? null
                                        : indexes(a).findFirst().orElse(-1L))
                        .requiring(2)
                        .seeingNulls(),
                new ScalarFunction(
                                "apoc.text.indexesOf",
                                List.of(STRING, STRING, INTEGER, INTEGER),
                                Type.listOf(Type.INTEGER),
                                a -> a[0] == null ? null : indexes(a).toList())
                        .requiring(2)
                        .seeingNulls(),
                new ScalarFunction(
                        "apoc.text.charAt",
                        List.of(STRING, INTEGER),
                        Type.INTEGER,
                        a -> (Long) a[1] < 0 || (Long) a[1] >= ((String) a[0]).length()
                                ? null
                                : (Object) (long) ((String) a[0]).charAt(((Long) a[1]).intValue())),
                new ScalarFunction(
                        "apoc.text.code",
                        List.of(INTEGER),
                        Type.STRING,
                        a -> (Long) a[0] < 0 || (Long) a[0] > Character.MAX_VALUE
                                ? null
                                : Character.toString(((Long) a[0]).intValue())),
                new ScalarFunction(
                        "apoc.text.repeat",
                        List.of(STRING, INTEGER),
                        Type.STRING,
                        a -> repeat((String) a[0], (Long) a[1])),
                new ScalarFunction(
                                "apoc.text.lpad", List.of(STRING, INTEGER, STRING), Type.STRING, a -> padding(a) + a[0])
                        .requiring(2),
                new ScalarFunction(
                                "apoc.text.rpad", List.of(STRING, INTEGER, STRING), Type.STRING, a -> a[0] + padding(a))
                        .requiring(2),
                new ScalarFunction(
                                "apoc.text.format",
                                List.of(STRING, LIST, STRING),
                                Type.STRING,
                                a -> a[0] == null || a[1] == null
                                        ? a[0]
                                        : format(
                                                Locale.forLanguageTag(optional(a, 2, String.class, "en")),
                                                (String) a[0],
                                                a[1]))
                        .requiring(2)
                        .seeingNulls()
                        .readingProperties(),
                new ScalarFunction("apoc.util.validatePredicate", List.of(BOOLEAN, STRING, LIST), Type.BOOLEAN, a -> {
                            if (Boolean.TRUE.equals(a[0])) {
                                throw new EvaluationException(
                                        ErrorCode.INVALID_ARGUMENT,
                                        list(a[2]).isEmpty()
                                                ? ValueText.of(a[1])
                                                : format(Locale.ROOT, ValueText.of(a[1]), a[2]));
                            }
                            return true;
                        })
                        .seeingNulls());
    }

    private static List<ScalarFunction> spelling() {
        return List.of(
                ofText("capitalize", StringUtils::capitalize),
                ofText("decapitalize", StringUtils::uncapitalize),
                ofText("capitalizeAll", WordUtils::capitalize),
                ofText("decapitalizeAll", WordUtils::uncapitalize),
                ofText("swapCase", StringUtils::swapCase),
                ofText("clean", TextFunctions::clean),
                ofText("camelCase", text -> StringUtils.uncapitalize(upperCamelCase(text))),
                ofText("upperCamelCase", TextFunctions::upperCamelCase),
                ofText("snakeCase", text -> String.join("-", humps(text)).toLowerCase(Locale.ROOT)),
                ofText("toUpperCase", text -> String.join("_", humps(text)).toUpperCase(Locale.ROOT)),
                new ScalarFunction(
                                "apoc.text.slug",
                                List.of(STRING, STRING),
                                Type.STRING,
                                a -> join(
                                        Splitter.on(NOT_A_WORD).splitToList(((String) a[0]).trim()),
                                        optional(a, 1, String.class, "-")))
                        .requiring(1),
                ofText("phonetic", text -> sounds(text, Soundex.US_ENGLISH::soundex)),
                ofText("doubleMetaphone", text -> sounds(text, new DoubleMetaphone()::doubleMetaphone)));
    }

    private static List<ScalarFunction> comparing() {
        return List.of(
                ofTwo("compareCleaned", Type.BOOLEAN, (one, other) -> clean(one).equals(clean(other)))
                        .forNull(false),
                ofTwo("distance", Type.INTEGER, TextFunctions::edits),
                ofTwo("levenshteinDistance", Type.INTEGER, TextFunctions::edits),
                ofTwo("levenshteinSimilarity", Type.FLOAT, (one, other) -> {
                    double longest = Math.max(1, Math.max(one.length(), other.length()));
                    return (longest - edits(one, other)) / longest;
                }),
                ofTwo(
                        "fuzzyMatch",
                        Type.BOOLEAN,
                        (one, other) -> edits(one, other) <= (one.length() < 3 ? 0 : one.length() < 5 ? 1 : 2)),
                ofTwo("hammingDistance", Type.INTEGER, (one, other) -> (long) new HammingDistance().apply(one, other)),
                ofTwo("jaroWinklerDistance", Type.FLOAT, new JaroWinklerDistance()::apply),
                ofTwo(
                        "sorensenDiceSimilarity",
                        Type.FLOAT,
                        (one, other) -> one.equalsIgnoreCase(other)
                                ? 1.0
                                : 2.0
                                        * Multisets.intersection(letterPairs(one), letterPairs(other))
                                                .size()
                                        / (letterPairs(one).size()
                                                + letterPairs(other).size())));
    }

    private static List<ScalarFunction> encoding() {
        return List.of(
                ofText("urlencode", text -> URLEncoder.encode(text, UTF_8)),
                ofText("urldecode", text -> URLDecoder.decode(text, UTF_8)),
                ofText("base64Encode", text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8))),
                ofText("base64Decode", text -> new String(Base64.getDecoder().decode(text), UTF_8)),
                ofText("base64UrlEncode", text -> Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8))),
                ofText(
                        "base64UrlDecode",
                        text -> new String(Base64.getUrlDecoder().decode(text), UTF_8)),
                new ScalarFunction("apoc.text.byteCount", List.of(STRING, STRING), Type.INTEGER, a -> (long)
                                ((String) a[0]).getBytes(Charset.forName(optional(a, 1, String.class, "UTF-8"))).length)
                        .requiring(1),
                hash("md5", DigestUtils::md5Hex),
                hash("sha1", DigestUtils::sha1Hex),
                hash("sha256", DigestUtils::sha256Hex),
                hash("sha384", DigestUtils::sha384Hex),
                hash("sha512", DigestUtils::sha512Hex));
    }

    private static ScalarFunction ofText(String name, UnaryOperator<String> body) {
        return StringFunctions.ofText("apoc.text." + name, text -> {
            String result = body.apply(text);
            Limits.checkStringLength(result.length());
            return result;
        });
    }

    private static ScalarFunction ofTwo(String name, Type type, BiFunction<String, String, Object> body) {
        return new ScalarFunction("apoc.text." + name, List.of(STRING, STRING), type, a -> {
            if ((long) ((String) a[0]).length() * ((String) a[1]).length() > MOST_PAIRS) {
                throw Limits.exceeded("Two texts would be compared at more than %,d pairs of places", MOST_PAIRS);
            }
            return body.apply((String) a[0], (String) a[1]);
        });
    }

    /** Of the items' texts, one after another. */
    private static ScalarFunction hash(String name, UnaryOperator<String> digest) {
        return new ScalarFunction(
                        "apoc.util." + name,
                        List.of(LIST),
                        Type.STRING,
                        a -> digest.apply(join(
                                list(a[0]).stream()
                                        .map(item -> item == null ? "" : javaText(item))
                                        .toList(),
                                "")))
                .readingProperties();
    }

    /** As Java writes a value, which is what APOC hashes. */
    private static String javaText(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(TextFunctions::javaText).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof Map<?, ?> map) {
            return map.keySet().stream()
                    .sorted(Ordering.ORDER)
                    .map(key -> key + "=" + javaText(map.get(key)))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value instanceof Temporal ? value.toString() : ValueText.of(value);
    }

    static String join(List<String> parts, String delimiter) {
        Limits.checkStringLength(parts.stream()
                .mapToLong(part -> (long) part.length() + delimiter.length())
                .sum());
        return String.join(delimiter, parts);
    }

    private static String repeat(String text, long times) {
        Limits.checkStringLength(LongMath.saturatedMultiply(text.length(), times));
        return text.repeat(Ints.saturatedCast(Math.max(0, times)));
    }

    private static String padding(Object[] a) {
        return repeat(
                StringUtils.left(optional(a, 2, String.class, " "), 1),
                Math.max(0, (Long) a[1]) - ((String) a[0]).length());
    }

    private static String format(Locale locale, String template, Object values) {
        if (Pattern.compile("%[^a-zA-Z%]{0,20}\\d{5}").matcher(template).find()) {
            throw new IllegalArgumentException("a width or precision can have at most four digits");
        }
        return String.format(
                locale,
                template,
                list(values).stream()
                        .map(value -> value instanceof Number || value instanceof Boolean || value instanceof Temporal
                                ? value
                                : javaText(value))
                        .toArray());
    }

    static Object replace(Object[] a) {
        return Regex.apply(a[0], a[1], (pattern, text) -> {
            StringBuilder result = new StringBuilder();
            Matcher matcher = pattern.matcher(text);
            try {
                while (matcher.find()) {
                    matcher.appendReplacement(result, (String) a[2]);
                    Limits.checkStringLength(result.length());
                }
            } catch (IndexOutOfBoundsException e) {
                throw new IllegalArgumentException("the replacement names a group that the pattern lacks", e);
            }
            return matcher.appendTail(result).toString();
        });
    }

    private static Stream<Long> indexes(Object[] a) {
        String text = (String) a[0];
        long to = optional(a, 3, Long.class, -1L);
        int end = (int) (to < 0 ? text.length() : Math.min(to, text.length()));
        return a[1] == null
                ? Stream.empty()
                : IntStream.iterate(
                                text.indexOf((String) a[1], Ints.saturatedCast(optional(a, 2, Long.class, 0L))),
                                at -> at >= 0 && at < end,
                                at -> text.indexOf((String) a[1], at + 1))
                        .mapToObj(Long::valueOf);
    }

    private static String clean(String text) {
        String spelt = StringUtils.replaceEach(
                text.toLowerCase(Locale.ROOT), new String[] {"ä", "ö", "ü", "ß"}, new String[] {"ae", "oe", "ue", "ss"
                });
        return Normalizer.normalize(spelt, Normalizer.Form.NFD).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private static String upperCamelCase(String text) {
        return words(text.replace('_', ' '))
                .map(word -> StringUtils.capitalize(word.toLowerCase(Locale.ROOT)))
                .collect(Collectors.joining());
    }

    /** The words, of which a capital after a small letter starts a new one. */
    private static List<String> humps(String text) {
        return words(text.replaceAll("_|(?<=\\p{Ll})(?=\\p{Lu})", " ")).toList();
    }

    private static Stream<String> words(String text) {
        return Splitter.on(NOT_A_WORD).omitEmptyStrings().splitToStream(text);
    }

    private static String sounds(String text, UnaryOperator<String> code) {
        return words(text).map(code).collect(Collectors.joining());
    }

    private static long edits(String one, String other) {
        return LevenshteinDistance.getDefaultInstance().apply(one, other);
    }

    private static Multiset<String> letterPairs(String text) {
        return Splitter.on(CharMatcher.whitespace())
                .splitToStream(text.toUpperCase(Locale.ROOT))
                .flatMap(word -> IntStream.range(1, word.length()).mapToObj(end -> word.substring(end - 1, end + 1)))
                .collect(ImmutableMultiset.toImmutableMultiset());
    }
}
