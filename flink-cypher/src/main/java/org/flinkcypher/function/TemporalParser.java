package org.flinkcypher.function;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Reads the ISO 8601 forms of dates and times that Cypher takes: basic and extended, whole or cut short. */
final class TemporalParser {
    private static final String YEAR = "(\\d{4}|[+-]\\d{1,9})";
    private static final List<DateForm> DATE_FORMS = List.of(
            new DateForm(YEAR + "(?:-(\\d{1,2})(?:-(\\d{1,2}))?)?", "month", "day"),
            new DateForm("(\\d{4})(\\d{2})(\\d{2})?", "month", "day"),
            new DateForm(YEAR + "-?W(\\d{1,2})(?:-?(\\d))?", "week", "dayOfWeek"),
            new DateForm(YEAR + "-?Q(\\d)(?:-?(\\d{1,2}))?", "quarter", "dayOfQuarter"),
            new DateForm(YEAR + "-?(\\d{3})", "ordinalDay"));
    private static final Pattern TIME = Pattern.compile("T?(?<hour>\\d{1,2})(?::?(?<minute>\\d{1,2})"
            + "(?::?(?<second>\\d{1,2})(?:[.,](?<fraction>\\d{1,9}))?)?)?"
            + "(?<offset>Z|[+-]\\d{2}(?::?\\d{2}){0,2})?(?:\\[(?<zone>[^\\]]+)\\])?");

    /** The groups of the pattern are the year and then these fields. */
    private record DateForm(Pattern pattern, List<String> fields) {
        DateForm(String pattern, String... fields) {
            this(Pattern.compile(pattern), List.of(fields));
        }
    }

    private TemporalParser() {}

    static Temporal parse(TemporalKind kind, String text) {
        int split = kind.hasDate ? text.indexOf('T') : 0;
        LocalDate date = kind.hasDate ? date(split < 0 ? text : text.substring(0, split), text) : null;
        if (split < 0) {
            return kind.of(new TemporalParts(date, null, null, null));
        }
        Matcher clock = TIME.matcher(text.substring(split));
        if (!kind.hasTime || !clock.matches()) {
            throw unreadable(text);
        }
        ZoneOffset offset = clock.group("offset") == null ? null : ZoneOffset.of(clock.group("offset"));
        ZoneId zone = clock.group("zone") == null ? offset : zone(clock.group("zone"));
        if (zone != null && !kind.hasZone) {
            throw new DateTimeException(ValueText.brief(text) + " has a time zone, which a local value cannot hold");
        }
        String fraction = clock.group("fraction") == null ? "" : clock.group("fraction");
        LocalTime time = LocalTime.of(
                number(clock.group("hour")),
                number(clock.group("minute")),
                number(clock.group("second")),
                number((fraction + "000000000").substring(0, 9)));
        Temporal value = kind.of(new TemporalParts(date, time, zone, offset));
        if (offset != null
                && value instanceof ZonedDateTime zoned
                && !zoned.getOffset().equals(offset)) {
            throw new DateTimeException("the offset and the time zone of " + ValueText.brief(text) + " disagree");
        }
        return value;
    }

    static ZoneId zone(String name) {
        try {
            return ZoneId.of(name.replace(' ', '_'));
        } catch (DateTimeException e) {
            throw new DateTimeException("there is no time zone " + ValueText.brief(name), e);
        }
    }

    private static LocalDate date(String part, String text) {
        for (DateForm form : DATE_FORMS) {
            Matcher matcher = form.pattern.matcher(part);
            if (matcher.matches()) {
                Map<String, Long> fields = new HashMap<>();
                for (int group = 1; group <= matcher.groupCount() && matcher.group(group) != null; group++) {
                    fields.put(group == 1 ? "year" : form.fields.get(group - 2), Long.valueOf(matcher.group(group)));
                }
                return (LocalDate) TemporalFields.build(TemporalKind.DATE, fields);
            }
        }
        throw unreadable(text);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    static DateTimeException unreadable(String text) {
        return new DateTimeException("cannot read " + ValueText.brief(text) + " as ISO 8601 text of that kind");
    }
}
