package org.flinkcypher.function;

import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.ValueKind;
import org.jspecify.annotations.Nullable;

/**
 * Cypher's names for the types of values. A type is a list of alternatives: a name, or for a list the type of its items.
 * {@code LIST<STRING>} is {@code [['STRING', 'NULL'], 'NULL']}. It is so a value itself, and can stand in a plan.
 */
public final class ValueTypes {
    public static final String NULL = "NULL";

    private static final String LIST = "LIST";

    /** In the order in which a union lists them. */
    private static final List<String> ORDER = List.of(
            NULL,
            "BOOLEAN",
            "STRING",
            "INTEGER",
            "FLOAT",
            "DECIMAL",
            "DATE",
            "LOCAL TIME",
            "ZONED TIME",
            "LOCAL DATETIME",
            "ZONED DATETIME",
            "DURATION",
            "POINT",
            "NODE",
            "RELATIONSHIP",
            "MAP",
            LIST,
            "PATH");

    private ValueTypes() {}

    /** As in Neo4j, every list is a {@code LIST<ANY NOT NULL>}. */
    static boolean has(@Nullable Object value, List<?> type) {
        String name = nameOf(value);
        return type.contains(name)
                || (value != null && (type.contains("ANY") || (type.contains("PROPERTY VALUE") && isProperty(value))))
                || (value instanceof List<?> list
                        && type.stream()
                                .anyMatch(one -> one instanceof List<?> item
                                        && list.stream().allMatch(each -> item.contains("ANY") || has(each, item))));
    }

    /** What {@code valueType()} gives. */
    static String describe(@Nullable Object value) {
        return text(List.of(of(value)));
    }

    private static boolean isProperty(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().allMatch(item -> item != null && !(item instanceof List) && isProperty(item))
                    && list.stream()
                                    .map(item -> item instanceof Number ? "" : nameOf(item))
                                    .distinct()
                                    .count()
                            <= 1;
        }
        return !(value instanceof Map || value instanceof Entity || value instanceof PathValue);
    }

    private static String nameOf(@Nullable Object value) {
        ValueKind kind = ValueKind.of(value);
        return switch (kind) {
            case DATE_TIME -> "ZONED DATETIME";
            case LOCAL_DATE_TIME -> "LOCAL DATETIME";
            case TIME -> "ZONED TIME";
            case LOCAL_TIME -> "LOCAL TIME";
            default -> kind.name();
        };
    }

    private static Object of(@Nullable Object value) {
        if (!(value instanceof List<?> list)) {
            return nameOf(value);
        }
        List<Object> all = list.stream()
                .map(ValueTypes::of)
                .distinct()
                .sorted(ValueTypes::compare)
                .toList();
        return all.stream()
                .filter(one -> all.stream().noneMatch(other -> !other.equals(one) && covers(other, one)))
                .toList();
    }

    private static boolean covers(Object wide, Object narrow) {
        return (wide instanceof List<?> many && narrow instanceof List<?> few)
                ? few.stream().allMatch(one -> many.stream().anyMatch(other -> covers(other, one)))
                : wide.equals(narrow);
    }

    /** Lists go by their items' types: single types first, and then unions. */
    private static int compare(Object left, Object right) {
        if (left instanceof List<?> one && right instanceof List<?> other) {
            return Comparator.<List<Object>, Boolean>comparing(type -> type.size() > 1)
                    .thenComparing(Comparators.lexicographical(ValueTypes::compare))
                    .compare(withoutNull(one), withoutNull(other));
        }
        return Integer.compare(
                ORDER.indexOf(left instanceof List ? LIST : left), ORDER.indexOf(right instanceof List ? LIST : right));
    }

    private static List<Object> withoutNull(List<?> type) {
        return type.stream()
                .filter(one -> !one.equals(NULL))
                .map(Object.class::cast)
                .toList();
    }

    private static String text(List<?> type) {
        boolean nullable = type.contains(NULL);
        if (withoutNull(type).isEmpty()) {
            return nullable ? NULL : "NOTHING";
        }
        return withoutNull(type).stream()
                .map(one -> (one instanceof List<?> item ? "LIST<" + text(item) + ">" : one)
                        + (nullable ? "" : " NOT NULL"))
                .collect(Collectors.joining(" | "));
    }
}
