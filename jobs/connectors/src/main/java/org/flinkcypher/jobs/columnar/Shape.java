package org.flinkcypher.jobs.columnar;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.ValueKind;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** The type of an output column: what the planner knows, widened until it holds every value that it has been shown. */
final class Shape {
    private static final int MAX_FIELDS = 256;
    private static final int MAX_DEPTH = 16;
    private static final long SECONDS_IN_NANOS = Long.MAX_VALUE / 1_000_000_000 - 1;
    private static final long SECONDS_IN_MICROS = Long.MAX_VALUE / 1_000_000 - 1;

    enum Kind {
        /** Nothing but nulls so far. */
        UNKNOWN,
        BOOLEAN,
        INTEGER,
        FLOAT,
        DECIMAL,
        STRING,
        DATE,
        LOCAL_TIME,
        LOCAL_DATETIME,
        DATETIME,
        /** A temporal value that no column type holds, as ISO 8601 text. */
        ISO_TEXT,
        LIST,
        STRUCT,
        /** Graph elements, and values of several kinds, as JSON text. */
        JSON
    }

    private final int depth;
    private final Map<String, Shape> fields = new TreeMap<>();
    private final DecimalWidth width = new DecimalWidth();
    private Kind kind = Kind.UNKNOWN;
    private @Nullable Shape item;
    private boolean hasIntegerBeyondFloat;
    private boolean hasNanos;
    private long farthestSecond;

    private Shape(int depth) {
        this.depth = depth;
    }

    static Shape of(Type type) {
        Shape shape = new Shape(0);
        shape.expect(type);
        return shape;
    }

    /** Whether values of this type always get the same column type. */
    static boolean isFixed(Type type) {
        return type.kind() == Type.Kind.LIST
                ? isFixed(type.item())
                : kindOf(type) != Kind.UNKNOWN && kindOf(type) != Kind.DECIMAL;
    }

    /** The column type, which is never {@link Kind#UNKNOWN}. */
    Kind kind() {
        boolean outOfRange = farthestSecond > (hasNanos ? SECONDS_IN_NANOS : SECONDS_IN_MICROS);
        return switch (kind) {
            case UNKNOWN -> Kind.STRING;
            case FLOAT -> hasIntegerBeyondFloat ? Kind.JSON : kind;
            case DATE, LOCAL_DATETIME, DATETIME -> outOfRange ? Kind.ISO_TEXT : kind;
            case DECIMAL -> width.holdsAll() ? kind : Kind.JSON;
            case STRUCT -> fields.isEmpty() ? Kind.JSON : kind;
            default -> kind;
        };
    }

    /** Whether times count nanoseconds rather than microseconds. */
    boolean hasNanos() {
        return hasNanos;
    }

    DecimalWidth width() {
        return width;
    }

    Shape item() {
        if (item == null) {
            item = new Shape(depth + 1);
        }
        return item;
    }

    Map<String, Shape> fields() {
        return fields;
    }

    void admit(@Nullable Object value) {
        if (value == null || kind == Kind.JSON) {
            return;
        }
        widen(kindOf(value));
        if (value instanceof Number number) {
            width.admit(number);
        }
        if (value instanceof Long integer) {
            hasIntegerBeyondFloat |= integer > 1L << 53 || integer < -(1L << 53);
        } else if (value instanceof LocalTime time) {
            hasNanos |= time.toNanoOfDay() % 1000 != 0;
        } else if (value instanceof LocalDate || value instanceof LocalDateTime || value instanceof ZonedDateTime) {
            Instant instant = instant(value);
            hasNanos |= instant.getNano() % 1000 != 0;
            farthestSecond = Math.max(farthestSecond, Math.abs(instant.getEpochSecond()));
        } else if (kind == Kind.LIST) {
            ((List<?>) value).forEach(item()::admit);
        } else if (kind == Kind.STRUCT) {
            entries(value)
                    .forEach((key, field) -> fields.computeIfAbsent((String) key, unused -> new Shape(depth + 1))
                            .admit(field));
            if (fields.size() > MAX_FIELDS) {
                kind = Kind.JSON;
            }
        }
    }

    /** The fields of a value that is stored as a struct. */
    static Map<?, ?> entries(Object value) {
        return value instanceof PointValue point ? point.fields() : (Map<?, ?>) value;
    }

    /** A value of one of the kinds that are stored as text. */
    String text(Object value) throws IOException {
        return kind() == Kind.JSON ? JsonValues.text(value) : Objects.requireNonNull(ValueText.of(value));
    }

    /** A time of day or a timestamp, in this shape's unit. */
    long ticks(Object value) {
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / (hasNanos ? 1 : 1000);
        }
        Instant instant = instant(value);
        return hasNanos
                ? instant.getEpochSecond() * 1_000_000_000 + instant.getNano()
                : instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    private void expect(Type type) {
        widen(type.kind() == Type.Kind.LIST ? Kind.LIST : kindOf(type));
        if (kind == Kind.LIST) {
            item().expect(type.item());
        }
    }

    private void widen(Kind other) {
        if ((other == Kind.LIST || other == Kind.STRUCT) && depth == MAX_DEPTH) {
            kind = Kind.JSON;
        } else if (kind == Kind.UNKNOWN) {
            kind = other;
        } else if (kind != other) {
            Kind number = kind == Kind.DECIMAL || other == Kind.DECIMAL ? Kind.DECIMAL : Kind.FLOAT;
            kind = isNumber(kind) && isNumber(other) ? number : Kind.JSON;
        }
    }

    private static boolean isNumber(Kind kind) {
        return kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.DECIMAL;
    }

    private static Instant instant(Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        return value instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : ((ZonedDateTime) value).toInstant();
    }

    private static Kind kindOf(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INTEGER -> Kind.INTEGER;
            case FLOAT -> Kind.FLOAT;
            case DECIMAL -> Kind.DECIMAL;
            case STRING, NULL -> Kind.STRING;
            case NODE, RELATIONSHIP, PATH -> Kind.JSON;
            case ANY, STORED, NUMBER, TEMPORAL, LIST, MAP -> Kind.UNKNOWN;
        };
    }

    private static Kind kindOf(Object value) {
        return switch (ValueKind.of(value)) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INTEGER -> Kind.INTEGER;
            case FLOAT -> Kind.FLOAT;
            case DECIMAL -> Kind.DECIMAL;
            case STRING -> Kind.STRING;
            case DATE -> Kind.DATE;
            case LOCAL_TIME -> Kind.LOCAL_TIME;
            case LOCAL_DATE_TIME -> Kind.LOCAL_DATETIME;
            case DATE_TIME -> Kind.DATETIME;
            case TIME, DURATION -> Kind.ISO_TEXT;
            case LIST -> Kind.LIST;
            case MAP, POINT -> Kind.STRUCT;
            case NULL, NODE, RELATIONSHIP, PATH -> Kind.JSON;
        };
    }
}
