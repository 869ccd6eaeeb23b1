package org.flinkcypher.value;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of value, in the order in which {@code ORDER BY} puts them. All numbers sort together. */
public enum ValueKind {
    MAP("a map"),
    NODE("a node"),
    RELATIONSHIP("a relationship"),
    LIST("a list"),
    PATH("a path"),
    POINT("a point"),
    DATE_TIME("a date-time"),
    LOCAL_DATE_TIME("a local date-time"),
    DATE("a date"),
    TIME("a time"),
    LOCAL_TIME("a local time"),
    DURATION("a duration"),
    STRING("a string"),
    BOOLEAN("a boolean"),
    INTEGER("an integer"),
    FLOAT("a float"),
    DECIMAL("a decimal"),
    NULL("null");

    private final String description;

    ValueKind(String description) {
        this.description = description;
    }

    /** For messages, such as "an integer". */
    public String description() {
        return description;
    }

    public static ValueKind of(@Nullable Object value) {
        if (value == null) {
            return NULL;
        } else if (value instanceof Long) {
            return INTEGER;
        } else if (value instanceof String) {
            return STRING;
        } else if (value instanceof Double) {
            return FLOAT;
        } else if (value instanceof Boolean) {
            return BOOLEAN;
        } else if (value instanceof BigDecimal) {
            return DECIMAL;
        } else if (value instanceof NodeValue) {
            return NODE;
        } else if (value instanceof RelationshipValue) {
            return RELATIONSHIP;
        } else if (value instanceof PathValue) {
            return PATH;
        } else if (value instanceof ZonedDateTime) {
            return DATE_TIME;
        } else if (value instanceof LocalDateTime) {
            return LOCAL_DATE_TIME;
        } else if (value instanceof LocalDate) {
            return DATE;
        } else if (value instanceof OffsetTime) {
            return TIME;
        } else if (value instanceof LocalTime) {
            return LOCAL_TIME;
        } else if (value instanceof DurationValue) {
            return DURATION;
        } else if (value instanceof PointValue) {
            return POINT;
        } else if (value instanceof List) {
            return LIST;
        } else if (value instanceof Map) {
            return MAP;
        }
        throw new IllegalArgumentException("Not a Cypher value: " + value.getClass());
    }
}
