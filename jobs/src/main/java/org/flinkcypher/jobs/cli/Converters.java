package org.flinkcypher.jobs.cli;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import org.apache.flink.configuration.MemorySize;
import org.flinkcypher.cluster.FlinkDurations;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** How the values of options are read. */
final class Converters {
    private Converters() {}

    /** To epoch milliseconds. A time without a zone is in UTC, and a date stands for its start. */
    static final class Time implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                return text.matches("-?\\d+")
                        ? Long.parseLong(text)
                        : parse(text.replace(' ', 'T')).toInstant().toEpochMilli();
            } catch (DateTimeException | NumberFormatException | ArithmeticException e) {
                throw new TypeConversionException("'" + text
                        + "' is neither epoch milliseconds nor an ISO 8601 time such as 2026-03-01T09:30:00Z");
            }
        }

        private static ZonedDateTime parse(String text) {
            if (!text.contains("T")) {
                return LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC);
            }
            TemporalAccessor time =
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from);
            return time instanceof LocalDateTime local ? local.atZone(ZoneOffset.UTC) : (ZonedDateTime) time;
        }
    }

    static final class Parallelism implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("[1-9]\\d{0,3}")) {
                throw new TypeConversionException("'" + text + "' is not a number from 1 to 9999");
            }
            return Integer.valueOf(text);
        }
    }

    /** A Flink duration of whole milliseconds, at least one. */
    static final class Interval implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            String wrong =
                    "'" + text + "' is not a duration of one or more whole milliseconds, such as 100ms, 1s or 1d";
            try {
                Duration interval = FlinkDurations.parse(text);
                if (interval.toMillis() < 1 || !interval.equals(Duration.ofMillis(interval.toMillis()))) {
                    throw new TypeConversionException(wrong);
                }
                return interval;
            } catch (IllegalArgumentException | ArithmeticException e) {
                throw new TypeConversionException(wrong);
            }
        }
    }

    static final class Size implements ITypeConverter<MemorySize> {
        @Override
        public MemorySize convert(String text) {
            if (!text.matches("(?i)[1-9]\\d{0,5} ?[mg]b?")) {
                throw new TypeConversionException("'" + text + "' is not a size such as 256m or 2g");
            }
            return MemorySize.parse(text);
        }
    }
}
