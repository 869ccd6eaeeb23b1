package org.flinkcypher.value;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The order of {@code ORDER BY}, {@code min} and {@code max}, which covers all values. Null is last. */
public final class Ordering {
    /** Ties exactly the values that {@code DISTINCT} takes as the same. Entities go by id. */
    public static final Comparator<@Nullable Object> ORDER = (left, right) -> compare(left, right, false);

    /** Agrees with {@link #ORDER}, and breaks its ties: only identical values compare as 0. */
    public static final Comparator<@Nullable Object> STRICT = (left, right) -> {
        int order = compare(left, right, false);
        return order != 0 ? order : compare(left, right, true);
    };

    private static final Comparator<BigDecimal> BY_VALUE_AND_SCALE =
            Comparator.<BigDecimal>naturalOrder().thenComparingInt(BigDecimal::scale);

    private Ordering() {}

    /** Exact, also beyond 2^53. NaN is above every other number. {@link Decimals} says how a float meets a decimal. */
    public static int compareNumbers(Number left, Number right) {
        if (left instanceof BigDecimal || right instanceof BigDecimal) {
            return compareWithDecimal(left, right);
        } else if (left instanceof Long a) {
            return right instanceof Long b ? Long.compare(a, b) : compareMixed(a, right.doubleValue());
        } else if (right instanceof Long b) {
            return -compareMixed(b, left.doubleValue());
        }
        return Double.compare(left.doubleValue() + 0.0, right.doubleValue() + 0.0);
    }

    private static int compareWithDecimal(Number left, Number right) {
        if (!Decimals.isFinite(left)) {
            return Double.compare(left.doubleValue(), 0);
        } else if (!Decimals.isFinite(right)) {
            return Double.compare(0, right.doubleValue());
        }
        return Decimals.of(left).compareTo(Decimals.of(right));
    }

    public static int compareMixed(long left, double right) {
        if (Double.isNaN(right) || right >= 0x1p63) {
            return -1;
        }
        long whole = (long) right;
        return left != whole ? Long.compare(left, whole) : Double.compare((double) whole, right + 0.0);
    }

    /** By code point, where Java's own order goes by UTF-16 unit. */
    public static int compareStrings(String left, String right) {
        int common = Math.min(left.length(), right.length());
        for (int i = 0; i < common; i++) {
            char a = left.charAt(i);
            char b = right.charAt(i);
            if (a != b) {
                return (Character.isSurrogate(a) ? a + 0x10000 : a) - (Character.isSurrogate(b) ? b + 0x10000 : b);
            }
        }
        return left.length() - right.length();
    }

    private static int compare(@Nullable Object left, @Nullable Object right, boolean strict) {
        if (left == right) {
            return 0;
        } else if (left == null || right == null) {
            return left == null ? 1 : -1;
        } else if (!strict && left instanceof Number a && right instanceof Number b) {
            return compareNumbers(a, b);
        }
        ValueKind kind = ValueKind.of(left);
        ValueKind otherKind = ValueKind.of(right);
        if (kind != otherKind) {
            return kind.compareTo(otherKind);
        }
        return switch (kind) {
            case MAP -> compareMaps((Map<?, ?>) left, (Map<?, ?>) right, strict);
            case NODE, RELATIONSHIP -> compareEntities((Entity) left, (Entity) right, strict);
            case LIST -> compareLists((List<?>) left, (List<?>) right, strict);
            case PATH -> comparePaths((PathValue) left, (PathValue) right, strict);
            case POINT -> ((PointValue) left).compareTo((PointValue) right);
            case DATE_TIME -> ((ZonedDateTime) left).compareTo((ZonedDateTime) right);
            case LOCAL_DATE_TIME -> ((LocalDateTime) left).compareTo((LocalDateTime) right);
            case DATE -> ((LocalDate) left).compareTo((LocalDate) right);
            case TIME -> ((OffsetTime) left).compareTo((OffsetTime) right);
            case LOCAL_TIME -> ((LocalTime) left).compareTo((LocalTime) right);
            case DURATION -> ((DurationValue) left).compareTo((DurationValue) right);
            case STRING -> compareStrings((String) left, (String) right);
            case BOOLEAN -> ((Boolean) left).compareTo((Boolean) right);
            case INTEGER -> ((Long) left).compareTo((Long) right);
            case FLOAT -> ((Double) left).compareTo((Double) right);
            case DECIMAL -> BY_VALUE_AND_SCALE.compare((BigDecimal) left, (BigDecimal) right);
            case NULL -> 0;
        };
    }

    private static int compareLists(List<?> left, List<?> right, boolean strict) {
        int common = Math.min(left.size(), right.size());
        for (int i = 0; i < common; i++) {
            int order = compare(left.get(i), right.get(i), strict);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }

    private static int compareMaps(Map<?, ?> left, Map<?, ?> right, boolean strict) {
        if (left.size() != right.size()) {
            return Integer.compare(left.size(), right.size());
        }
        List<?> keys = left.keySet().stream().sorted(ORDER).toList();
        int order = compareLists(keys, right.keySet().stream().sorted(ORDER).toList(), false);
        for (int i = 0; order == 0 && i < keys.size(); i++) {
            order = compare(left.get(keys.get(i)), right.get(keys.get(i)), strict);
        }
        return order;
    }

    private static int compareEntities(Entity left, Entity right, boolean strict) {
        int order = Long.compare(left.id(), right.id());
        return order != 0 || !strict ? order : compareLists(contents(left), contents(right), true);
    }

    private static List<Object> contents(Entity entity) {
        return entity instanceof RelationshipValue relationship
                ? List.of(relationship.type(), relationship.start(), relationship.end(), entity.properties())
                : List.of(((NodeValue) entity).labels(), entity.properties());
    }

    /** As the lists of their nodes and relationships in turn. */
    private static int comparePaths(PathValue left, PathValue right, boolean strict) {
        int order = compareEntities(left.nodes().get(0), right.nodes().get(0), strict);
        int common = Math.min(left.relationships().size(), right.relationships().size());
        for (int i = 0; order == 0 && i < common; i++) {
            order = compareEntities(
                    left.relationships().get(i), right.relationships().get(i), strict);
            order = order != 0
                    ? order
                    : compareEntities(left.nodes().get(i + 1), right.nodes().get(i + 1), strict);
        }
        return order != 0
                ? order
                : Integer.compare(left.nodes().size(), right.nodes().size());
    }
}
