package org.flinkcypher.function;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Objects;

/** The five kinds of date and time. */
enum TemporalKind {
    DATE("date", true, false, false),
    LOCAL_TIME("localtime", false, true, false),
    TIME("time", false, true, true),
    LOCAL_DATE_TIME("localdatetime", true, true, false),
    DATE_TIME("datetime", true, true, true);

    private final String function;
    final boolean hasDate;
    final boolean hasTime;
    final boolean hasZone;

    TemporalKind(String function, boolean hasDate, boolean hasTime, boolean hasZone) {
        this.function = function;
        this.hasDate = hasDate;
        this.hasTime = hasTime;
        this.hasZone = hasZone;
    }

    String function() {
        return function;
    }

    /** Drops the parts that this kind lacks. A date with no time is at midnight, and the default zone is UTC. */
    Temporal of(TemporalParts parts) {
        ZoneId zone = Objects.requireNonNullElse(parts.zone(), ZoneOffset.UTC);
        if (!hasDate) {
            LocalTime time = parts.time();
            if (time == null) {
                throw new DateTimeException("a time of day is needed, and none is given");
            }
            return hasZone ? OffsetTime.of(time, parts.offset() != null ? parts.offset() : fixedOffset(zone)) : time;
        }
        LocalDate date = parts.date();
        if (date == null) {
            throw new DateTimeException("a date is needed, and none is given");
        } else if (!hasTime) {
            return date;
        }
        LocalTime time = Objects.requireNonNullElse(parts.time(), LocalTime.MIDNIGHT);
        return hasZone ? ZonedDateTime.ofLocal(date.atTime(time), zone, parts.offset()) : date.atTime(time);
    }

    /** Taking the zone's offset of today would make an answer depend on when the query runs. */
    static ZoneOffset fixedOffset(ZoneId zone) {
        if (zone.normalized() instanceof ZoneOffset offset) {
            return offset;
        }
        throw new DateTimeException("the offset of " + zone + " depends on the date: give an offset such as +01:00");
    }
}
