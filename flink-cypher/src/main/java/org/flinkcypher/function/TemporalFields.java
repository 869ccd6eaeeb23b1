package org.flinkcypher.function;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalField;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** A map of fields, such as {@code {year: 1984, week: 10}}, as a date or time. Each field is used up as it is read. */
final class TemporalFields {
    private static final List<String> FRACTIONS = List.of("millisecond", "microsecond", "nanosecond");

    /** As in Neo4j, a part that is null has its first value. */
    private static final ImmutableMap<String, Long> FOR_NULL = ImmutableMap.<String, Long>builder()
            .putAll(Maps.toMap(
                    List.of("quarter", "month", "week", "day", "ordinalday", "dayofweek", "dayofquarter"),
                    unused -> 1L))
            .putAll(Maps.toMap(Iterables.concat(List.of("year", "hour", "minute", "second"), FRACTIONS), unused -> 0L))
            .buildOrThrow();

    private final Map<String, Object> fields = new HashMap<>();

    TemporalFields(Map<?, ?> given) {
        for (Object key : new TreeSet<Object>(given.keySet())) {
            String name = key.toString().toLowerCase(Locale.ROOT);
            Object value = given.get(key) != null ? given.get(key) : FOR_NULL.get(name);
            if (value == null) {
                throw new DateTimeException("the field " + ValueText.brief(key) + " is null");
            }
            fields.put(name, value);
        }
    }

    static Temporal build(TemporalKind kind, Map<?, ?> given) {
        TemporalFields fields = new TemporalFields(given);
        ZoneId zone = fields.takeZone();
        TemporalParts base = fields.takeBase(kind);
        if (zone == null) {
            return fields.over(kind, base);
        }
        return base.zone() == null
                ? fields.over(kind, new TemporalParts(base.date(), base.time(), zone, null))
                : atSameInstant(fields.over(kind, base), zone);
    }

    private static Temporal atSameInstant(Temporal value, ZoneId zone) {
        if (value instanceof ZonedDateTime time) {
            return time.withZoneSameInstant(zone);
        }
        return value instanceof OffsetTime time ? time.withOffsetSameInstant(TemporalKind.fixedOffset(zone)) : value;
    }

    @Nullable
    ZoneId takeZone() {
        Object zone = fields.remove("timezone");
        if (zone == null || zone instanceof String) {
            return zone == null ? null : TemporalParser.zone((String) zone);
        }
        throw new DateTimeException("timezone must be a string, but is " + ValueText.describe(zone));
    }

    /** The value that the other fields change: an epoch time, or parts selected from other values. */
    private TemporalParts takeBase(TemporalKind kind) {
        if (kind == TemporalKind.DATE_TIME && fields.containsKey("epochmillis")) {
            return TemporalParts.of(
                    Instant.ofEpochMilli(takeInteger("epochmillis")).atZone(ZoneOffset.UTC));
        } else if (kind == TemporalKind.DATE_TIME && fields.containsKey("epochseconds")) {
            return TemporalParts.of(
                    Instant.ofEpochSecond(takeInteger("epochseconds")).atZone(ZoneOffset.UTC));
        } else if (fields.containsKey("datetime")) {
            return takeSelected("datetime", true, true);
        }
        TemporalParts date = kind.hasDate ? takeSelected("date", true, false) : TemporalParts.NONE;
        TemporalParts time = kind.hasTime ? takeSelected("time", false, true) : TemporalParts.NONE;
        return new TemporalParts(date.date(), time.time(), time.zone(), time.offset());
    }

    private TemporalParts takeSelected(String name, boolean needsDate, boolean needsTime) {
        Object value = fields.remove(name);
        TemporalParts parts = value instanceof Temporal temporal ? TemporalParts.of(temporal) : TemporalParts.NONE;
        if (value != null && ((needsDate && parts.date() == null) || (needsTime && parts.time() == null))) {
            throw new DateTimeException("cannot take a " + name + " from " + ValueText.describe(value));
        }
        return parts;
    }

    /** The base, changed by all the fields that are left. */
    Temporal over(TemporalKind kind, TemporalParts base) {
        LocalDate date = kind.hasDate ? takeDate(base.date()) : null;
        LocalTime time = kind.hasTime ? takeTime(base.time()) : null;
        if (!fields.isEmpty()) {
            throw new DateTimeException(
                    "the field " + ValueText.brief(new TreeSet<>(fields.keySet()).first()) + " does not fit here");
        }
        return kind.of(new TemporalParts(date, time, base.zone(), base.offset()));
    }

    private @Nullable LocalDate takeDate(@Nullable LocalDate base) {
        boolean byWeek = fields.containsKey("week") || fields.containsKey("dayofweek");
        boolean byQuarter = fields.containsKey("quarter") || fields.containsKey("dayofquarter");
        if (base == null) {
            requireInOrder("year", "month", "day");
            requireInOrder("year", "week", "dayofweek");
            requireInOrder("year", "quarter", "dayofquarter");
            requireInOrder("year", "ordinalday");
            if (!fields.containsKey("year")) {
                return null;
            }
        }
        // The year 1 starts on a Monday, so its first day is the first of every kind.
        LocalDate date = Objects.requireNonNullElse(base, LocalDate.of(1, 1, 1));
        if (byWeek) {
            date = set(set(date, "year", IsoFields.WEEK_BASED_YEAR), "week", IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            return set(date, "dayofweek", ChronoField.DAY_OF_WEEK);
        }
        date = set(date, "year", ChronoField.YEAR);
        if (byQuarter) {
            return set(set(date, "quarter", IsoFields.QUARTER_OF_YEAR), "dayofquarter", IsoFields.DAY_OF_QUARTER);
        } else if (fields.containsKey("ordinalday")) {
            return set(date, "ordinalday", ChronoField.DAY_OF_YEAR);
        }
        return set(set(date, "month", ChronoField.MONTH_OF_YEAR), "day", ChronoField.DAY_OF_MONTH);
    }

    private LocalDate set(LocalDate date, String name, TemporalField field) {
        return fields.containsKey(name)
                ? date.with(field, date.range(field).checkValidValue(takeInteger(name), field))
                : date;
    }

    private @Nullable LocalTime takeTime(@Nullable LocalTime base) {
        if (base == null) {
            FRACTIONS.forEach(fraction -> requireInOrder("hour", "minute", "second", fraction));
            if (!fields.containsKey("hour")) {
                return null;
            }
        }
        LocalTime time = Objects.requireNonNullElse(base, LocalTime.MIDNIGHT);
        time = fields.containsKey("hour") ? time.with(ChronoField.HOUR_OF_DAY, takeInteger("hour")) : time;
        time = fields.containsKey("minute") ? time.with(ChronoField.MINUTE_OF_HOUR, takeInteger("minute")) : time;
        time = fields.containsKey("second") ? time.with(ChronoField.SECOND_OF_MINUTE, takeInteger("second")) : time;
        return FRACTIONS.stream().anyMatch(fields::containsKey) ? time.withNano(takeFraction()) : time;
    }

    /** Each part counts within the next larger one that is given. */
    private int takeFraction() {
        long nanos = 0;
        long within = 1_000_000_000;
        long unit = 1_000_000;
        for (String name : FRACTIONS) {
            if (fields.containsKey(name)) {
                long amount = takeInteger(name);
                if (amount < 0 || amount >= within / unit) {
                    throw new DateTimeException(
                            name + " must be from 0 to " + (within / unit - 1) + ", but is " + amount);
                }
                nanos += amount * unit;
                within = unit;
            }
            unit /= 1000;
        }
        return (int) nanos;
    }

    /** Makes smaller fractions count within what a truncation to this unit has left. */
    void keepFraction(String unit, long amount) {
        if (FRACTIONS.stream().anyMatch(fields::containsKey)) {
            fields.putIfAbsent(unit, amount);
        }
    }

    private void requireInOrder(String... names) {
        for (int i = 1; i < names.length; i++) {
            if (fields.containsKey(names[i]) && !fields.containsKey(names[i - 1])) {
                throw new DateTimeException(names[i] + " cannot be given without " + names[i - 1]);
            }
        }
    }

    private long takeInteger(String name) {
        Object value = fields.remove(name);
        if (Decimals.narrowed(value) instanceof Long number) {
            return number;
        }
        throw new DateTimeException(name + " must be an integer, but is " + ValueText.describe(value));
    }
}
