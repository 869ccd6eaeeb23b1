package org.flinkcypher.function;

import static java.util.Map.entry;

import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** The components of temporal values, such as {@code d.year}. Their names take any case. */
final class TemporalComponents {
    private static final Map<String, TemporalField> FIELDS = Map.ofEntries(
            entry("year", ChronoField.YEAR),
            entry("quarter", IsoFields.QUARTER_OF_YEAR),
            entry("month", ChronoField.MONTH_OF_YEAR),
            entry("week", IsoFields.WEEK_OF_WEEK_BASED_YEAR),
            entry("weekyear", IsoFields.WEEK_BASED_YEAR),
            entry("day", ChronoField.DAY_OF_MONTH),
            entry("ordinalday", ChronoField.DAY_OF_YEAR),
            entry("dayofweek", ChronoField.DAY_OF_WEEK),
            entry("weekday", ChronoField.DAY_OF_WEEK),
            entry("dayofquarter", IsoFields.DAY_OF_QUARTER),
            entry("quarterday", IsoFields.DAY_OF_QUARTER),
            entry("hour", ChronoField.HOUR_OF_DAY),
            entry("minute", ChronoField.MINUTE_OF_HOUR),
            entry("second", ChronoField.SECOND_OF_MINUTE),
            entry("millisecond", ChronoField.MILLI_OF_SECOND),
            entry("microsecond", ChronoField.MICRO_OF_SECOND),
            entry("nanosecond", ChronoField.NANO_OF_SECOND),
            entry("offsetseconds", ChronoField.OFFSET_SECONDS),
            entry("epochseconds", ChronoField.INSTANT_SECONDS));

    private TemporalComponents() {}

    static Object read(Object value, String key) {
        String name = key.toLowerCase(Locale.ROOT);
        Object component = null;
        try {
            if (value instanceof Temporal time) {
                component = read(time, name);
            } else if (value instanceof DurationValue duration) {
                component = read(duration, name);
            }
        } catch (ArithmeticException e) {
            throw new EvaluationException(
                    ErrorCode.VALUE_OUT_OF_RANGE, "The result overflows: " + ValueText.brief(value) + "." + key);
        }
        if (component == null) {
            throw new EvaluationException(
                    ErrorCode.TYPE_MISMATCH, "Cannot read ." + key + " of " + ValueText.describe(value));
        }
        return component;
    }

    private static @Nullable Object read(Temporal time, String name) {
        TemporalField field = FIELDS.get(name);
        if (field != null) {
            return time.isSupported(field) ? (Object) time.getLong(field) : null;
        } else if (!time.isSupported(ChronoField.OFFSET_SECONDS)) {
            return null;
        }
        return switch (name) {
            case "timezone" -> time.query(TemporalQueries.zone()).getId();
            case "offset" -> time.query(TemporalQueries.offset()).getId();
            case "offsetminutes" -> time.getLong(ChronoField.OFFSET_SECONDS) / 60;
            case "epochmillis" ->
                time instanceof ZonedDateTime zoned ? (Object) zoned.toInstant().toEpochMilli() : null;
            default -> null;
        };
    }

    private static @Nullable Long read(DurationValue duration, String name) {
        long months = duration.months();
        long seconds = duration.seconds();
        long nanos = duration.nanos();
        return switch (name) {
            case "years" -> months / 12;
            case "quarters" -> months / 3;
            case "months" -> months;
            case "quartersofyear" -> months / 3 % 4;
            case "monthsofquarter" -> months % 3;
            case "monthsofyear" -> months % 12;
            case "weeks" -> duration.days() / 7;
            case "days" -> duration.days();
            case "daysofweek" -> duration.days() % 7;
            case "hours" -> seconds / 3600;
            case "minutes" -> seconds / 60;
            case "seconds" -> seconds;
            case "milliseconds" -> Math.addExact(Math.multiplyExact(seconds, 1_000), nanos / 1_000_000);
            case "microseconds" -> Math.addExact(Math.multiplyExact(seconds, 1_000_000), nanos / 1_000);
            case "nanoseconds" -> Math.addExact(Math.multiplyExact(seconds, 1_000_000_000), nanos);
            case "minutesofhour" -> seconds / 60 % 60;
            case "secondsofminute" -> seconds % 60;
            case "millisecondsofsecond" -> nanos / 1_000_000;
            case "microsecondsofsecond" -> nanos / 1_000;
            case "nanosecondsofsecond" -> nanos;
            default -> null;
        };
    }
}
