package org.flinkcypher.function;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Map;
import org.flinkcypher.value.ValueText;

/** {@code date.truncate} and its like. A time zone among the fields replaces the old one, and moves no clock. */
final class Truncation {
    private static final Map<String, ChronoUnit> TIME_UNITS = Map.of(
            "hour", ChronoUnit.HOURS,
            "minute", ChronoUnit.MINUTES,
            "second", ChronoUnit.SECONDS,
            "millisecond", ChronoUnit.MILLIS,
            "microsecond", ChronoUnit.MICROS);

    private Truncation() {}

    static Temporal truncate(TemporalKind kind, String unitName, Temporal value, Map<?, ?> given) {
        String unit = unitName.toLowerCase(Locale.ROOT);
        TemporalParts parts = TemporalParts.of(value);
        TemporalFields fields = new TemporalFields(given);
        ChronoUnit timeUnit = TIME_UNITS.get(unit);
        LocalDate date = parts.date();
        LocalTime time = parts.time();
        if (timeUnit != null && kind.hasTime && time != null) {
            time = time.truncatedTo(timeUnit);
            if (timeUnit == ChronoUnit.MILLIS) {
                fields.keepFraction(unit, time.getLong(ChronoField.MILLI_OF_SECOND));
            } else if (timeUnit == ChronoUnit.MICROS) {
                fields.keepFraction(unit, time.getLong(ChronoField.MICRO_OF_SECOND));
            }
        } else if (unit.equals("day")) {
            time = LocalTime.MIDNIGHT;
        } else if (timeUnit == null && kind.hasDate && date != null) {
            date = truncate(date, unit);
            time = LocalTime.MIDNIGHT;
        } else {
            throw new DateTimeException(
                    "cannot truncate " + ValueText.describe(value) + " to " + ValueText.brief(unitName));
        }
        ZoneId zone = fields.takeZone();
        return fields.over(
                kind,
                zone == null
                        ? new TemporalParts(date, time, parts.zone(), parts.offset())
                        : new TemporalParts(date, time, zone, null));
    }

    private static LocalDate truncate(LocalDate date, String unit) {
        return switch (unit) {
            case "millennium" -> firstOfYears(date, 1000);
            case "century" -> firstOfYears(date, 100);
            case "decade" -> firstOfYears(date, 10);
            case "year" -> firstOfYears(date, 1);
            case "weekyear" -> date.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1).with(DayOfWeek.MONDAY);
            case "quarter" -> date.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> date.withDayOfMonth(1);
            case "week" -> date.with(DayOfWeek.MONDAY);
            default -> throw new DateTimeException("there is no unit " + ValueText.brief(unit));
        };
    }

    private static LocalDate firstOfYears(LocalDate date, int years) {
        return LocalDate.of(Math.floorDiv(date.getYear(), years) * years, 1, 1);
    }
}
