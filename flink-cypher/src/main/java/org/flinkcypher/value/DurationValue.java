package org.flinkcypher.value;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * An amount of time in three parts that do not convert into each other: months, days and seconds. The nanoseconds are
 * from 0 to 999,999,999 and count forwards from the seconds. Arithmetic that overflows throws {@link
 * ArithmeticException}.
 */
public record DurationValue(long months, long days, long seconds, int nanos)
        implements Comparable<DurationValue>, Serializable {
    public static final long NANOS_PER_SECOND = 1_000_000_000L;
    public static final long SECONDS_PER_DAY = 86_400;

    /** A twelfth of the average Gregorian year. */
    public static final long SECONDS_PER_MONTH = 2_629_746;

    public DurationValue {
        if (nanos < 0 || nanos >= NANOS_PER_SECOND) {
            throw new IllegalArgumentException("Nanoseconds out of range: " + nanos);
        }
    }

    /** Takes any number of nanoseconds. */
    public static DurationValue of(long months, long days, long seconds, long nanos) {
        return new DurationValue(months, days, Math.addExact(seconds, Math.floorDiv(nanos, NANOS_PER_SECOND)), (int)
                Math.floorMod(nanos, NANOS_PER_SECOND));
    }

    public DurationValue plus(DurationValue other) {
        return of(
                Math.addExact(months, other.months),
                Math.addExact(days, other.days),
                Math.addExact(seconds, other.seconds),
                (long) nanos + other.nanos);
    }

    public DurationValue negated() {
        return of(Math.negateExact(months), Math.negateExact(days), Math.negateExact(seconds), -nanos);
    }

    /** By average length, as {@code ORDER BY} has it, and then part by part. */
    @Override
    public int compareTo(DurationValue other) {
        int order = averageSeconds().compareTo(other.averageSeconds());
        order = order != 0 ? order : Integer.compare(nanos, other.nanos);
        order = order != 0 ? order : Long.compare(months, other.months);
        return order != 0 ? order : Long.compare(days, other.days);
    }

    private BigInteger averageSeconds() {
        return BigInteger.valueOf(months)
                .multiply(BigInteger.valueOf(SECONDS_PER_MONTH))
                .add(BigInteger.valueOf(days).multiply(BigInteger.valueOf(SECONDS_PER_DAY)))
                .add(BigInteger.valueOf(seconds));
    }

    /** Spelled out because a record's own hash may differ between JVMs. */
    @Override
    public int hashCode() {
        return Long.hashCode(((months * 31 + days) * 31 + seconds) * 31 + nanos);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof DurationValue duration
                && months == duration.months
                && days == duration.days
                && seconds == duration.seconds
                && nanos == duration.nanos;
    }

    /** ISO 8601, each part with its own sign. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("P");
        append(text, months / 12, 'Y');
        append(text, months % 12, 'M');
        append(text, days, 'D');
        if (seconds != 0 || nanos != 0) {
            boolean borrowed = seconds < 0 && nanos != 0;
            long whole = borrowed ? seconds + 1 : seconds;
            BigDecimal rest = BigDecimal.valueOf(whole % 60)
                    .add(BigDecimal.valueOf(borrowed ? nanos - NANOS_PER_SECOND : nanos, 9));
            text.append('T');
            append(text, whole / 3600, 'H');
            append(text, whole % 3600 / 60, 'M');
            if (rest.signum() != 0) {
                text.append(rest.stripTrailingZeros().toPlainString()).append('S');
            }
        }
        return text.length() == 1 ? "PT0S" : text.toString();
    }

    private static void append(StringBuilder text, long amount, char unit) {
        if (amount != 0) {
            text.append(amount).append(unit);
        }
    }
}
