package org.flinkcypher.api;

import com.google.common.primitives.Primitives;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Converts between Cypher's values and those that Flink rows hold. */
final class JavaValues {
    private static final Set<Class<?>> INTEGERS = Set.of(Long.class, Integer.class, Short.class, Byte.class);
    private static final Set<Class<?>> FLOATS = Set.of(Double.class, Float.class);
    private static final Set<Class<?>> UNCHANGED = Set.of(
            Long.class,
            Double.class,
            Boolean.class,
            String.class,
            LocalDate.class,
            LocalTime.class,
            OffsetTime.class,
            LocalDateTime.class,
            ZonedDateTime.class,
            DurationValue.class,
            PointValue.class);

    private JavaValues() {}

    static Type cypherType(Class<?> javaType) {
        Class<?> boxed = Primitives.wrap(javaType);
        if (INTEGERS.contains(boxed)) {
            return Type.INTEGER;
        }
        if (FLOATS.contains(boxed)) {
            return Type.FLOAT;
        }
        if (boxed == BigDecimal.class) {
            return Type.DECIMAL;
        }
        if (boxed == Boolean.class) {
            return Type.BOOLEAN;
        }
        if (boxed.isArray()) {
            return Type.listOf(cypherType(boxed.getComponentType()));
        }
        if (Temporal.class.isAssignableFrom(boxed)) {
            return Type.TEMPORAL;
        }
        return boxed == String.class ? Type.STRING : Type.STORED;
    }

    static Map<String, Object> parameters(Map<String, ?> given) {
        Map<String, Object> parameters = new HashMap<>();
        given.forEach((name, value) -> parameters.put(name, toCypher(value)));
        return parameters;
    }

    static @Nullable Object toCypher(@Nullable Object value) {
        if (value == null || UNCHANGED.contains(value.getClass())) {
            return value;
        }
        if (value instanceof Number number) {
            return number(number);
        }
        if (value instanceof Character character) {
            return character.toString();
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, Object> converted = new LinkedHashMap<>();
            map.forEach((name, item) -> converted.put(String.valueOf(name), toCypher(item)));
            return Collections.unmodifiableMap(converted);
        }
        if (value instanceof Row row && row.getFieldNames(true) != null) {
            Map<String, Object> converted = new LinkedHashMap<>();
            row.getFieldNames(true).forEach(name -> converted.put(name, toCypher(row.getField(name))));
            return Collections.unmodifiableMap(converted);
        }
        return value instanceof List<?> || value.getClass().isArray() ? list(value) : temporal(value);
    }

    /** The type of a result column. What is not known to be a number, a truth value or a list of them is text. */
    static TypeInformation<?> flinkType(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BOOLEAN;
            case INTEGER -> Types.LONG;
            case FLOAT, NUMBER -> Types.DOUBLE;
            case DECIMAL -> Types.BIG_DEC;
            case LIST -> Types.OBJECT_ARRAY(flinkType(type.item()));
            default -> Types.STRING;
        };
    }

    /** Fails where the type cannot hold the value exactly. Any value can be had as text. */
    static @Nullable Object fromCypher(@Nullable Object value, Class<?> type) {
        if (value == null || type.isInstance(value)) {
            return value;
        }
        if (type == String.class) {
            return ValueText.of(value);
        }
        Number number = value instanceof Number given ? convertExactly(given, type) : null;
        if (number != null) {
            return number;
        }
        if (value instanceof ZonedDateTime time && type == Instant.class) {
            return time.toInstant();
        }
        if (value instanceof List<?> items && type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, fromCypher(items.get(i), Primitives.wrap(type.getComponentType())));
            }
            return array;
        }
        throw new IllegalArgumentException(
                "A result column of type " + type.getSimpleName() + " cannot hold " + ValueText.describe(value));
    }

    private static @Nullable Number convertExactly(Number number, Class<?> type) {
        if (type == BigDecimal.class) {
            return Decimals.isFinite(number) ? Decimals.of(number) : null;
        } else if (type == Float.class) {
            Number wide = number instanceof Double ? number : convertExactly(number, Double.class);
            return wide != null && number(wide.floatValue()).equals(wide) ? Float.valueOf(wide.floatValue()) : null;
        } else if (number instanceof Double) {
            return null;
        } else if (type == Double.class) {
            return Decimals.toFloatExactly(Decimals.of(number));
        }
        if (!(Equality.canonical(number) instanceof Long whole)) {
            return null;
        }
        if (type == Long.class) {
            return whole;
        }
        return Stream.<Number>of(whole.intValue(), whole.shortValue(), whole.byteValue())
                .filter(narrow -> type.isInstance(narrow) && narrow.longValue() == whole)
                .findAny()
                .orElse(null);
    }

    private static Object number(Number number) {
        if (INTEGERS.contains(number.getClass())) {
            return number.longValue();
        }
        if (number instanceof BigDecimal decimal) {
            return Decimals.checked(decimal);
        }
        if (number instanceof BigInteger whole) {
            return Decimals.checked(new BigDecimal(whole));
        }
        return Double.valueOf(number.toString());
    }

    private static List<Object> list(Object items) {
        List<Object> converted = new ArrayList<>();
        if (items instanceof List<?> list) {
            list.forEach(item -> converted.add(toCypher(item)));
        } else {
            for (int i = 0; i < Array.getLength(items); i++) {
                converted.add(toCypher(Array.get(items, i)));
            }
        }
        return Collections.unmodifiableList(converted);
    }

    private static Object temporal(Object value) {
        if (value instanceof Instant instant) {
            return instant.atZone(ZoneOffset.UTC);
        }
        if (value instanceof OffsetDateTime time) {
            return time.toZonedDateTime();
        }
        if (value instanceof Duration duration) {
            return DurationValue.of(0, 0, duration.toSeconds(), duration.toNanosPart());
        }
        if (value instanceof Period period) {
            return DurationValue.of(period.toTotalMonths(), period.get(ChronoUnit.DAYS), 0, 0);
        }
        throw new IllegalArgumentException("Cypher has no value for a "
                + value.getClass().getName() + ". Use numbers, text, java.time values, arrays, lists or maps.");
    }
}
