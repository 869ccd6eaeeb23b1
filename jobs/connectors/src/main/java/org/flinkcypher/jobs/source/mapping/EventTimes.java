package org.flinkcypher.jobs.source.mapping;

import java.io.Serializable;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Notation;
import org.flinkcypher.jobs.source.cell.Times;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.value.Decimals;
import org.jspecify.annotations.Nullable;

/**
 * Reads a time column as epoch milliseconds. A finer time is rounded up, so that no snapshot shows it early.
 *
 * @param unit of a number; null for milliseconds, where a number that looks like another unit is refused
 */
public record EventTimes(@Nullable TimeUnit unit, Notation notation) implements Serializable {
    public static final EventTimes MILLISECONDS = new EventTimes(TimeUnit.MILLISECONDS, Notation.UNKNOWN);

    private static final long LIMIT = 1L << 62;

    /** From 1985 to 2286 in seconds, and the first months of 1970 in milliseconds. */
    private static final long LEAST_SECONDS = 500_000_000L;

    private static final long MOST_SECONDS = 10_000_000_000L;

    /** The unit in which a number is a likely time, where that is not milliseconds. */
    public static @Nullable TimeUnit otherUnit(double number) {
        for (TimeUnit unit : new TimeUnit[] {TimeUnit.SECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS}) {
            double seconds = number / unit.convert(1, TimeUnit.SECONDS);
            if (seconds >= LEAST_SECONDS && seconds < MOST_SECONDS) {
                return unit;
            }
        }
        return null;
    }

    public static String doubt(Object value, TimeUnit likely) {
        String name = likely.name().toLowerCase(Locale.ROOT);
        return BadDataException.quote(value) + " looks like epoch " + name + ", but a time is in milliseconds."
                + " Say 'timeUnit: " + name + "' or 'timeUnit: milliseconds' on the table";
    }

    EventTimes under(CsvOptions options) {
        return new EventTimes(unit, notation.under(options));
    }

    long millis(Row row, int cell) {
        if (unit == TimeUnit.MILLISECONDS && row.isLong(cell) && row.longAt(cell) >>> 62 == 0) {
            return row.longAt(cell);
        }
        Object value = row.get(cell);
        if (value == null) {
            throw new BadDataException("The time is empty. Rows of the initial graph go in a file without this column");
        }
        return millis(value);
    }

    private long scaled(long number) {
        refuseOtherUnit((double) number, number);
        if (unit == TimeUnit.MICROSECONDS || unit == TimeUnit.NANOSECONDS) {
            return -Math.floorDiv(-inRange(number, number), unit.convert(1, TimeUnit.MILLISECONDS));
        }
        return inRange(unit == TimeUnit.SECONDS ? TimeUnit.SECONDS.toMillis(number) : number, number);
    }

    private long millis(Object cell) {
        Object value = cell;
        if (cell instanceof String text) {
            value = notation.number(text.strip(), true);
            value = value == null ? notation.date(text.strip()) : value;
        }
        if (Decimals.narrowed(value) instanceof Long number) {
            return scaled(number);
        }
        if (value instanceof Number given && Decimals.isFinite(given)) {
            double number = given.doubleValue();
            refuseOtherUnit(number, cell);
            // To whole microseconds first: a decimal fraction is not exact in binary.
            double micros = Math.rint(number * ((unit == null ? TimeUnit.MILLISECONDS : unit).toNanos(1) / 1e3));
            return inRange((long) Math.ceil(micros / 1e3), cell);
        }
        ZonedDateTime moment = Times.zoned(value);
        if (moment == null) {
            throw notATime(cell);
        }
        long whole = inRange(TimeUnit.SECONDS.toMillis(moment.toEpochSecond()), cell);
        return whole - Math.floorDiv(-moment.getNano(), 1_000_000);
    }

    private void refuseOtherUnit(double number, Object cell) {
        TimeUnit likely = unit == null ? otherUnit(number) : null;
        if (likely != null) {
            throw new BadDataException(doubt(cell, likely));
        }
    }

    private static long inRange(long millis, Object cell) {
        if (millis <= -LIMIT || millis >= LIMIT) {
            throw notATime(cell);
        }
        return millis;
    }

    private static BadDataException notATime(Object cell) {
        return new BadDataException(BadDataException.quote(cell)
                + " is not a time: epoch milliseconds, or a timestamp such as 2024-03-01T12:00:00Z");
    }
}
