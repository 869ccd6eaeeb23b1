package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.INSTANT;
import static org.flinkcypher.function.Accepts.INTEGER;
import static org.flinkcypher.function.Accepts.STRING;
import static org.flinkcypher.function.ScalarFunction.optional;

import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.ValueText;

/** APOC's functions of times since the epoch. Their patterns are those of {@link SimpleDateFormat}, which reads leniently. */
final class EpochFunctions {

    private static final String DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";
    private static final String ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX";

    private EpochFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                new ScalarFunction(
                                "apoc.date.format",
                                List.of(INTEGER, STRING, STRING, STRING),
                                Type.STRING,
                                a -> a[0] == null ? null : format(a).format(millis(a)))
                        .requiring(1)
                        .seeingNulls(),
                new ScalarFunction(
                                "apoc.date.parse",
                                List.of(STRING, STRING, STRING, STRING),
                                Type.INTEGER,
                                a -> a[0] == null || a[0].equals("")
                                        ? null
                                        : (Object) unit(a, 1)
                                                .convert(parse(format(a), (String) a[0]), TimeUnit.MILLISECONDS))
                        .requiring(1)
                        .seeingNulls(),
                new ScalarFunction(
                                "apoc.date.toISO8601",
                                List.of(INTEGER, STRING),
                                Type.STRING,
                                a -> format(ISO_PATTERN, "").format(millis(a)))
                        .requiring(1),
                new ScalarFunction(
                        "apoc.date.fromISO8601",
                        List.of(STRING),
                        Type.INTEGER,
                        a -> Instant.from(TemporalParser.parse(TemporalKind.DATE_TIME, (String) a[0]))
                                .toEpochMilli()),
                new ScalarFunction(
                        "apoc.date.convert",
                        List.of(INTEGER, STRING, STRING),
                        Type.INTEGER,
                        a -> unit(a, 2).convert((Long) a[0], unit(a, 1))),
                new ScalarFunction(
                        "apoc.date.add",
                        List.of(INTEGER, STRING, INTEGER, STRING),
                        Type.INTEGER,
                        a -> Math.addExact((Long) a[0], unit(a, 1).convert((Long) a[2], unit(a, 3)))),
                new ScalarFunction(
                                "apoc.date.field",
                                List.of(INTEGER, STRING, STRING),
                                Type.INTEGER,
                                a -> Instant.ofEpochMilli((Long) a[0])
                                        .atZone(TemporalParser.zone(optional(a, 2, String.class, "UTC")))
                                        .getLong(field(optional(a, 1, String.class, "d"))))
                        .requiring(1),
                new ScalarFunction(
                                "apoc.date.convertFormat",
                                List.of(STRING, STRING, STRING),
                                Type.STRING,
                                a -> a[0].equals("")
                                        ? null
                                        : TemporalPatterns.named(optional(a, 2, String.class, "yyyy-MM-dd"))
                                                .format(TemporalPatterns.parse(
                                                        TemporalKind.DATE_TIME,
                                                        (String) a[0],
                                                        TemporalPatterns.named((String) a[1]))))
                        .requiring(2),
                new ScalarFunction(
                                "apoc.temporal.format",
                                List.of(INSTANT, STRING),
                                Type.STRING,
                                a -> TemporalPatterns.named(optional(a, 1, String.class, "yyyy-MM-dd"))
                                        .format((Temporal) a[0]))
                        .requiring(1));
    }

    private static long millis(Object[] a) {
        return unit(a, 1).toMillis((Long) a[0]);
    }

    private static TimeUnit unit(Object[] a, int index) {
        return switch (field(optional(a, index, String.class, "ms"))) {
            case MILLI_OF_SECOND -> TimeUnit.MILLISECONDS;
            case SECOND_OF_MINUTE -> TimeUnit.SECONDS;
            case MINUTE_OF_HOUR -> TimeUnit.MINUTES;
            case HOUR_OF_DAY -> TimeUnit.HOURS;
            case DAY_OF_MONTH -> TimeUnit.DAYS;
            default -> throw new IllegalArgumentException("months and years have no fixed length");
        };
    }

    private static ChronoField field(String unit) {
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "ms", "milli", "millis", "milliseconds" -> ChronoField.MILLI_OF_SECOND;
            case "s", "second", "seconds" -> ChronoField.SECOND_OF_MINUTE;
            case "m", "minute", "minutes" -> ChronoField.MINUTE_OF_HOUR;
            case "h", "hour", "hours" -> ChronoField.HOUR_OF_DAY;
            case "d", "day", "days" -> ChronoField.DAY_OF_MONTH;
            case "month", "months" -> ChronoField.MONTH_OF_YEAR;
            case "year", "years" -> ChronoField.YEAR;
            default -> throw new IllegalArgumentException("there is no unit " + ValueText.brief(unit));
        };
    }

    private static SimpleDateFormat format(Object[] a) {
        return format(optional(a, 2, String.class, DEFAULT_PATTERN), optional(a, 3, String.class, ""));
    }

    @SuppressWarnings("JavaUtilDate")
    private static SimpleDateFormat format(String pattern, String zone) {
        SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
        format.setTimeZone(TimeZone.getTimeZone(zone.isEmpty() ? "UTC" : zone));
        // By default a year of two digits depends on today's date.
        format.set2DigitYearStart(Date.from(Instant.parse("1950-01-01T00:00:00Z")));
        return format;
    }

    private static long parse(SimpleDateFormat format, String text) {
        try {
            return format.parse(text).toInstant().toEpochMilli();
        } catch (ParseException e) {
            throw new IllegalArgumentException("cannot read " + ValueText.brief(text) + " as " + format.toPattern(), e);
        }
    }
}
