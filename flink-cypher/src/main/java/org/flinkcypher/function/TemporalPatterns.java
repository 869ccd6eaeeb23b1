package org.flinkcypher.function;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.ValueText;

/** Writes and reads dates and times by the patterns of {@link DateTimeFormatter}, in English, and durations by like ones. */
final class TemporalPatterns {

    private static final Map<String, DateTimeFormatter> NAMED = Map.of(
            "date",
            DateTimeFormatter.ISO_LOCAL_DATE,
            "iso_date",
            DateTimeFormatter.ISO_DATE,
            "iso_local_date",
            DateTimeFormatter.ISO_LOCAL_DATE,
            "basic_date",
            DateTimeFormatter.ofPattern("yyyyMMdd", Locale.US),
            "iso_date_time",
            DateTimeFormatter.ISO_DATE_TIME,
            "iso_local_date_time",
            DateTimeFormatter.ISO_LOCAL_DATE_TIME,
            "iso_zoned_date_time",
            DateTimeFormatter.ISO_ZONED_DATE_TIME,
            "iso_offset_date_time",
            DateTimeFormatter.ISO_OFFSET_DATE_TIME,
            "iso_instant",
            DateTimeFormatter.ISO_INSTANT,
            "iso_local_time",
            DateTimeFormatter.ISO_LOCAL_TIME);

    /** Quoted text, a run of one letter, or any other character. */
    private static final Pattern PART = Pattern.compile("'([^']*+)'|([a-zA-Z])\\2*+|.", Pattern.DOTALL);

    /** A duration's units, the largest of each group first. Each takes what the larger ones of its group that are shown leave. */
    private enum Unit {
        YEARS("yYu", 0, 12),
        QUARTERS("qQ", 0, 3),
        MONTHS("ML", 0, 1),
        WEEKS("wW", 1, 7),
        DAYS("dD", 1, 1),
        HOURS("hHkK", 2, 3_600_000_000_000L),
        MINUTES("m", 2, 60_000_000_000L),
        SECONDS("s", 2, 1_000_000_000),
        MILLISECONDS("A", 2, 1_000_000),
        NANOSECONDS("N", 2, 1);

        private final String letters;
        private final int group;
        private final long size;

        Unit(String letters, int group, long size) {
            this.letters = letters;
            this.group = group;
            this.size = size;
        }

        static Unit of(String letter) {
            return Arrays.stream(values())
                    .filter(unit -> unit.letters.contains(letter))
                    .findFirst()
                    .orElseThrow(() -> new DateTimeException("a duration's pattern has no letter " + letter));
        }
    }

    private TemporalPatterns() {}

    static DateTimeFormatter of(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US);
    }

    /** Also takes the names that APOC has for some patterns. */
    static DateTimeFormatter named(String pattern) {
        return Objects.requireNonNullElseGet(NAMED.get(pattern.toLowerCase(Locale.ROOT)), () -> of(pattern));
    }

    static Temporal parse(TemporalKind kind, String text, DateTimeFormatter pattern) {
        return kind.of(TemporalParts.of(pattern.parse(text)));
    }

    static String format(Object value, String pattern) {
        if (!(value instanceof DurationValue duration)) {
            return of(pattern).format((Temporal) value);
        }
        BigInteger[] left = {
            BigInteger.valueOf(duration.months()),
            BigInteger.valueOf(duration.days()),
            BigInteger.valueOf(duration.seconds()).multiply(BigInteger.valueOf(Unit.SECONDS.size))
        };
        Map<Unit, Long> amounts = new EnumMap<>(Unit.class);
        PART.matcher(pattern)
                .results()
                .filter(part -> part.group(2) != null && !isFraction(part))
                .map(part -> Unit.of(part.group(2)))
                .distinct()
                .sorted()
                .forEach(unit -> {
                    if (unit.compareTo(Unit.SECONDS) > 0 && !amounts.containsKey(Unit.MILLISECONDS)) {
                        left[2] = left[2].add(BigInteger.valueOf(duration.nanos()));
                    }
                    BigInteger[] split = left[unit.group].divideAndRemainder(BigInteger.valueOf(unit.size));
                    amounts.put(unit, split[0].longValueExact());
                    left[unit.group] = split[1];
                });
        return PART.matcher(pattern)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(2) == null
                                ? literal(part)
                                : isFraction(part)
                                        ? StringUtils.left(
                                                String.format(Locale.ROOT, "%09d", duration.nanos()),
                                                part.group().length())
                                        : String.format(
                                                Locale.ROOT,
                                                "%0" + part.group().length() + "d",
                                                amounts.get(Unit.of(part.group(2))))));
    }

    static DurationValue parseDuration(String text, String pattern) {
        List<MatchResult> parts = PART.matcher(pattern).results().toList();
        Map<String, Object> fields = new HashMap<>();
        int at = 0;
        Matcher digits = Pattern.compile("-?\\d{1,18}").matcher(text);
        for (MatchResult part : parts) {

            if (part.group(2) == null
                    ? !text.startsWith(literal(part), at)
                    : !digits.region(at, text.length()).lookingAt()) {
                throw mismatch(text, pattern);
            }
            at = part.group(2) == null ? at + literal(part).length() : digits.end();
            if (part.group(2) != null) {
                fields.put(
                        isFraction(part)
                                ? "microseconds"
                                : Unit.of(part.group(2)).name(),
                        new BigDecimal(digits.group())
                                .movePointLeft(isFraction(part) ? digits.group().length() - 6 : 0));
            }
        }
        if (at < text.length()) {
            throw mismatch(text, pattern);
        }
        return Durations.of(fields);
    }

    private static DateTimeException mismatch(String text, String pattern) {
        return new DateTimeException("cannot read " + ValueText.brief(text) + " as " + ValueText.brief(pattern));
    }

    private static boolean isFraction(MatchResult part) {
        return "n".equals(part.group(2)) || "S".equals(part.group(2));
    }

    private static String literal(MatchResult part) {
        return part.group(1) == null ? part.group() : part.group(1).isEmpty() ? "'" : part.group(1);
    }
}
