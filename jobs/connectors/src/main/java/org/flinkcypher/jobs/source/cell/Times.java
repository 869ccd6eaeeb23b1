package org.flinkcypher.jobs.source.cell;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.definition.CsvOptions.DateOrder;
import org.flinkcypher.value.DurationValue;
import org.jspecify.annotations.Nullable;

/** Reads the usual spellings of dates and times. Each method returns null for text that is none of them. */
public final class Times {
    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + " ?(?<half>[AP]M)? ?(?<utc>Z|UTC|GMT)?(?<offset>[+-]\\d\\d(?::?\\d\\d)?)?(?: UTC)?(?:\\[(?<zone>[\\w/+-]+)])?";
    private static final Pattern TIME = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern DATE = Pattern.compile(
            "(?:(?<y1>\\d{4})(?<mark1>[-/])(?<m1>\\d\\d?)\\k<mark1>(?<d1>\\d\\d?)"
                    + "|(?<first>\\d\\d?)(?<mark2>[-/.])(?<next>\\d\\d?)\\k<mark2>(?<y2>\\d{4})"
                    + "|(?:[A-Z]{3}, )?(?<d3>\\d\\d?)[ -](?<m3>[A-Z]{3,9})[ -](?<y3>\\d{4})"
                    + "|(?<m4>[A-Z]{3,9})\\.? (?<d4>\\d\\d?),? (?<y4>\\d{4}))"
                    + "(?:(?:T|,? )" + CLOCK + ")?",
            Pattern.CASE_INSENSITIVE);

    private Times() {}

    /** Whether the text starts as {@code 01/02/2024} does, where only the order tells day from month. */
    public static boolean dependsOnOrder(String text) {
        int mark = text.length() < 8 ? 0 : Character.isDigit(text.charAt(1)) ? 2 : 1;
        return mark > 0 && "-/".indexOf(text.charAt(mark)) >= 0 && Character.isDigit(text.charAt(mark + 1));
    }

    /**
     * A {@code LocalDate}, a {@code LocalDateTime} or a {@code ZonedDateTime}.
     *
     * @param order where it is null, the day comes first
     */
    public static @Nullable Temporal date(String text, @Nullable DateOrder order) {
        Matcher parts = DATE.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        try {
            LocalDate date = day(parts, order);
            if (parts.group("hour") == null) {
                return date;
            }
            LocalDateTime local = date.atTime(clock(parts));
            ZoneOffset offset = offset(parts);
            if (parts.group("zone") != null) {
                ZoneId zone = ZoneId.of(parts.group("zone"));
                return offset == null ? local.atZone(zone) : ZonedDateTime.ofInstant(local, offset, zone);
            }
            return offset == null ? local : local.atZone(offset);
        } catch (DateTimeException noSuchDate) {
            return null;
        }
    }

    /** A {@code LocalTime} or an {@code OffsetTime}. */
    static @Nullable Temporal time(String text) {
        Matcher parts = TIME.matcher(text);
        try {
            if (!parts.matches()) {
                return null;
            }
            ZoneOffset offset = offset(parts);
            return offset == null ? clock(parts) : OffsetTime.of(clock(parts), offset);
        } catch (DateTimeException noSuchTime) {
            return null;
        }
    }

    @SuppressWarnings("JavaPeriodGetDays") // The months are taken too.
    static @Nullable DurationValue duration(String text) {
        String[] parts = text.toUpperCase(Locale.ROOT).split("T", 2);
        try {
            Period days = parts.length == 2 && parts[0].equals("P") ? Period.ZERO : Period.parse(parts[0]);
            Duration time = parts.length == 2
                    ? Duration.parse((text.startsWith("-") ? "-PT" : "PT") + parts[1])
                    : Duration.ZERO;
            return DurationValue.of(days.toTotalMonths(), days.getDays(), time.getSeconds(), time.getNano());
        } catch (DateTimeException unreadable) {
            return null;
        }
    }

    /** A date or a timestamp as a moment, in UTC unless it is zoned. */
    public static @Nullable ZonedDateTime zoned(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay(ZoneOffset.UTC);
        }
        if (value instanceof LocalDateTime local) {
            return local.atZone(ZoneOffset.UTC);
        }
        return value instanceof ZonedDateTime moment ? moment : null;
    }

    private static LocalDate day(Matcher parts, @Nullable DateOrder order) {
        if (parts.group("y1") != null) {
            return LocalDate.of(number(parts, "y1"), number(parts, "m1"), number(parts, "d1"));
        }
        if (parts.group("y2") != null) {
            return order == DateOrder.MONTH_FIRST
                    ? LocalDate.of(number(parts, "y2"), number(parts, "first"), number(parts, "next"))
                    : LocalDate.of(number(parts, "y2"), number(parts, "next"), number(parts, "first"));
        }
        String form = parts.group("y3") != null ? "3" : "4";
        return LocalDate.of(number(parts, "y" + form), month(parts.group("m" + form)), number(parts, "d" + form));
    }

    private static Month month(String name) {
        for (Month month : Month.values()) {
            if (month.name().startsWith(name.toUpperCase(Locale.ROOT))) {
                return month;
            }
        }
        throw new DateTimeException(name);
    }

    private static LocalTime clock(Matcher parts) {
        int hour = number(parts, "hour");
        if (parts.group("half") != null && hour <= 12) {
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
        }
        String fraction = parts.group("fraction") == null ? "" : parts.group("fraction");
        int nanos = Integer.parseInt((fraction + "000000000").substring(0, 9));
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), nanos);
    }

    private static @Nullable ZoneOffset offset(Matcher parts) {
        if (parts.group("offset") != null) {
            return ZoneOffset.of(parts.group("offset"));
        }
        return parts.group("utc") == null ? null : ZoneOffset.UTC;
    }

    private static int number(Matcher parts, String name) {
        return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
    }
}
