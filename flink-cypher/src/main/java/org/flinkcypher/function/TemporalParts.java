package org.flinkcypher.function;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import org.jspecify.annotations.Nullable;

/**
 * What a temporal value has of date, time and zone.
 *
 * @param offset which of a named zone's offsets is meant, where that is known
 */
record TemporalParts(
        @Nullable LocalDate date,
        @Nullable LocalTime time,
        @Nullable ZoneId zone,
        @Nullable ZoneOffset offset) {
    static final TemporalParts NONE = new TemporalParts(null, null, null, null);

    static TemporalParts of(TemporalAccessor value) {
        return new TemporalParts(
                value.query(TemporalQueries.localDate()),
                value.query(TemporalQueries.localTime()),
                value.query(TemporalQueries.zone()),
                value.query(TemporalQueries.offset()));
    }
}
