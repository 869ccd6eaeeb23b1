package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import org.flinkcypher.jobs.source.cell.DecimalCells;
import org.flinkcypher.value.DurationValue;
import org.jspecify.annotations.Nullable;

/**
 * A type that only the name in a Kafka Connect schema tells from a number or a text. {@link #read} throws the JDK's
 * usual unchecked exceptions for a value that does not fit.
 */
enum SemanticType {
    DECIMAL,
    VARIABLE_SCALE_DECIMAL,
    EPOCH_DAY,
    MILLI_TIME,
    MICRO_TIME,
    NANO_TIME,
    MILLI_TIMESTAMP,
    MICRO_TIMESTAMP,
    NANO_TIMESTAMP,
    MICRO_DURATION,
    NANO_DURATION,
    ISO_DATE,
    ISO_LOCAL_TIME,
    ISO_OFFSET_TIME,
    ISO_LOCAL_DATE_TIME,
    ISO_ZONED_DATE_TIME,
    ISO_DURATION,
    DURATION_PARTS;

    /** Leads the name of a logical type of Avro. */
    static final String AVRO = "avro.";

    /** What Debezium writes for PostgreSQL's {@code infinity} in a timestamp without a zone, in microseconds. */
    private static final long POSITIVE_INFINITY = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE_INFINITY = -9_223_372_036_832_400_000L;

    private static final ImmutableMap<String, SemanticType> BY_NAME = ImmutableMap.<String, SemanticType>builder()
            .put("org.apache.kafka.connect.data.Decimal", DECIMAL)
            .put("org.apache.kafka.connect.data.Date", EPOCH_DAY)
            .put("org.apache.kafka.connect.data.Time", MILLI_TIME)
            .put("org.apache.kafka.connect.data.Timestamp", MILLI_TIMESTAMP)
            .put("io.debezium.data.VariableScaleDecimal", VARIABLE_SCALE_DECIMAL)
            .put("io.debezium.time.Date", EPOCH_DAY)
            .put("io.debezium.time.Time", MILLI_TIME)
            .put("io.debezium.time.MicroTime", MICRO_TIME)
            .put("io.debezium.time.NanoTime", NANO_TIME)
            .put("io.debezium.time.Timestamp", MILLI_TIMESTAMP)
            .put("io.debezium.time.MicroTimestamp", MICRO_TIMESTAMP)
            .put("io.debezium.time.NanoTimestamp", NANO_TIMESTAMP)
            .put("io.debezium.time.MicroDuration", MICRO_DURATION)
            .put("io.debezium.time.NanoDuration", NANO_DURATION)
            .put("io.debezium.time.IsoDate", ISO_DATE)
            .put("io.debezium.time.IsoTime", ISO_LOCAL_TIME)
            .put("io.debezium.time.IsoTimestamp", ISO_ZONED_DATE_TIME)
            .put("io.debezium.time.ZonedTime", ISO_OFFSET_TIME)
            .put("io.debezium.time.ZonedTimestamp", ISO_ZONED_DATE_TIME)
            .put("io.debezium.time.Interval", ISO_DURATION)
            .put("org.neo4j.connectors.kafka.LocalDate", ISO_DATE)
            .put("org.neo4j.connectors.kafka.LocalTime", ISO_LOCAL_TIME)
            .put("org.neo4j.connectors.kafka.OffsetTime", ISO_OFFSET_TIME)
            .put("org.neo4j.connectors.kafka.LocalDateTime", ISO_LOCAL_DATE_TIME)
            .put("org.neo4j.connectors.kafka.ZonedDateTime", ISO_ZONED_DATE_TIME)
            .put("org.neo4j.connectors.kafka.Duration", DURATION_PARTS)
            .put(AVRO + "decimal", DECIMAL)
            .put(AVRO + "big-decimal", VARIABLE_SCALE_DECIMAL)
            .put(AVRO + "date", EPOCH_DAY)
            .put(AVRO + "time-millis", MILLI_TIME)
            .put(AVRO + "time-micros", MICRO_TIME)
            .put(AVRO + "timestamp-millis", MILLI_TIMESTAMP)
            .put(AVRO + "timestamp-micros", MICRO_TIMESTAMP)
            .put(AVRO + "timestamp-nanos", NANO_TIMESTAMP)
            .put(AVRO + "local-timestamp-millis", MILLI_TIMESTAMP)
            .put(AVRO + "local-timestamp-micros", MICRO_TIMESTAMP)
            .put(AVRO + "local-timestamp-nanos", NANO_TIMESTAMP)
            .put(AVRO + "duration", DURATION_PARTS)
            .buildOrThrow();

    static @Nullable SemanticType named(String name) {
        return BY_NAME.get(name);
    }

    Object read(JsonNode value, JsonNode schema) {
        return switch (this) {
            case DECIMAL ->
                decimal(
                        value,
                        Integer.parseInt(schema.path("parameters").path("scale").asText()));
            case VARIABLE_SCALE_DECIMAL -> decimal(value.path("value"), Math.toIntExact(integer(value.path("scale"))));
            case EPOCH_DAY -> LocalDate.ofEpochDay(integer(value));
            case MILLI_TIME -> timeOfDay(value, ChronoUnit.MILLIS);
            case MICRO_TIME -> timeOfDay(value, ChronoUnit.MICROS);
            case NANO_TIME -> timeOfDay(value, ChronoUnit.NANOS);
            case MILLI_TIMESTAMP -> timestamp(integer(value), ChronoUnit.MILLIS);
            case MICRO_TIMESTAMP -> timestamp(integer(value), ChronoUnit.MICROS);
            case NANO_TIMESTAMP -> timestamp(integer(value), ChronoUnit.NANOS);
            case MICRO_DURATION -> duration(Period.ZERO, Duration.of(integer(value), ChronoUnit.MICROS));
            case NANO_DURATION -> duration(Period.ZERO, Duration.ofNanos(integer(value)));
            case ISO_DATE -> LocalDate.parse(value.asText(), DateTimeFormatter.ISO_DATE);
            case ISO_LOCAL_TIME -> LocalTime.parse(value.asText(), DateTimeFormatter.ISO_TIME);
            case ISO_OFFSET_TIME -> OffsetTime.parse(value.asText());
            case ISO_LOCAL_DATE_TIME -> LocalDateTime.parse(value.asText());
            case ISO_ZONED_DATE_TIME -> zonedDateTime(value.asText());
            case ISO_DURATION -> isoDuration(value.asText());
            case DURATION_PARTS ->
                DurationValue.of(
                        integer(value.path("months")),
                        integer(value.path("days")),
                        integer(value.path("seconds")),
                        integer(value.path("nanoseconds")));
        };
    }

    static long integer(JsonNode value) {
        if (!value.isIntegralNumber() || !value.canConvertToLong()) {
            throw new IllegalArgumentException();
        }
        return value.longValue();
    }

    /** The converter writes the unscaled value's bytes in base64, or else a JSON number. */
    private static BigDecimal decimal(JsonNode value, int scale) {
        if (value.isNumber()) {
            BigDecimal number = DecimalCells.checked(value.decimalValue());
            return DecimalCells.checked(number.add(DecimalCells.checked(BigDecimal.valueOf(0, scale))));
        }
        return DecimalCells.checked(
                new BigDecimal(new BigInteger(Base64.getDecoder().decode(value.asText())), scale));
    }

    private static LocalTime timeOfDay(JsonNode value, ChronoUnit unit) {
        return LocalTime.ofNanoOfDay(Duration.of(integer(value), unit).toNanos());
    }

    /** A timestamp without a zone is in UTC, as it is in a CSV file. */
    private static ZonedDateTime timestamp(long count, ChronoUnit unit) {
        return Instant.EPOCH.plus(count, unit).atZone(ZoneOffset.UTC);
    }

    private static ZonedDateTime zonedDateTime(String text) {
        return switch (text) {
            case "infinity" -> timestamp(POSITIVE_INFINITY, ChronoUnit.MICROS);
            case "-infinity" -> timestamp(NEGATIVE_INFINITY, ChronoUnit.MICROS);
            default -> ZonedDateTime.parse(text);
        };
    }

    /** Debezium always writes both halves, as in {@code P1Y2M3DT4H5M6.78S}. */
    private static DurationValue isoDuration(String text) {
        int timePart = text.indexOf('T');
        if (timePart < 0) {
            throw new IllegalArgumentException();
        }
        return duration(Period.parse(text.substring(0, timePart)), Duration.parse("P" + text.substring(timePart)));
    }

    @SuppressWarnings({"JavaPeriodGetDays", "JavaDurationGetSecondsToToSeconds"})
    private static DurationValue duration(Period period, Duration time) {
        return DurationValue.of(period.toTotalMonths(), period.getDays(), time.getSeconds(), time.getNano());
    }
}
