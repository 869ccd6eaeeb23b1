package org.flinkcypher.value;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.PackedDecimal;
import org.jspecify.annotations.Nullable;

/** Cypher's two kinds of sameness: {@code =}, and the equivalence of {@code DISTINCT} and grouping. */
public final class Equality {
    private Equality() {}

    /** Cypher's {@code =}: null where a null leaves it open. NaN equals nothing, and entities compare by id. */
    public static @Nullable Boolean equal(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        } else if (left instanceof String) {
            return left.equals(right);
        } else if (left instanceof Number a) {
            return right instanceof Number b && !isNaN(a) && Ordering.compareNumbers(a, b) == 0;
        } else if (left instanceof Entity a) {
            return right instanceof Entity b && a.getClass() == b.getClass() && a.id() == b.id();
        } else if (left instanceof PathValue) {
            return right instanceof PathValue && Ordering.ORDER.compare(left, right) == 0;
        } else if (left instanceof List<?> a) {
            return right instanceof List<?> b ? equalLists(a, b) : Boolean.FALSE;
        } else if (left instanceof Map<?, ?> a) {
            return right instanceof Map<?, ?> b ? equalMaps(a, b) : Boolean.FALSE;
        }
        return left.equals(right);
    }

    private static @Nullable Boolean equalLists(List<?> left, List<?> right) {
        if (left.size() != right.size()) {
            return false;
        }
        boolean open = false;
        for (int i = 0; i < left.size(); i++) {
            Boolean equal = equal(left.get(i), right.get(i));
            if (equal == null) {
                open = true;
            } else if (!equal) {
                return false;
            }
        }
        return open ? null : Boolean.TRUE;
    }

    private static @Nullable Boolean equalMaps(Map<?, ?> left, Map<?, ?> right) {
        if (!left.keySet().equals(right.keySet())) {
            return false;
        }
        boolean open = false;
        for (Map.Entry<?, ?> entry : left.entrySet()) {
            Boolean equal = equal(entry.getValue(), right.get(entry.getKey()));
            if (equal == null) {
                open = true;
            } else if (!equal) {
                return false;
            }
        }
        return open ? null : Boolean.TRUE;
    }

    /**
     * One representative of all the values that {@code DISTINCT} takes as the same: a number becomes the integer,
     * or else the float, that it equals, and an entity its bare id, at any depth. It is a key, not a value to show. Where
     * nothing changes it is the same object.
     */
    public static @Nullable Object canonical(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Long) {
            return value;
        } else if (value instanceof Double number) {
            return isWhole(number) ? (Object) number.longValue() : value;
        } else if (value instanceof BigDecimal number) {
            return Decimals.canonical(number);
        } else if (value instanceof NodeValue node) {
            return bare(node);
        } else if (value instanceof RelationshipValue relationship) {
            return bare(relationship);
        } else if (value instanceof PathValue path) {
            PathValue bare = new PathValue(
                    path.nodes().stream().map(Equality::bare).toList(),
                    path.relationships().stream().map(Equality::bare).toList());
            return bare.equals(path) ? path : bare;
        } else if (value instanceof List<?> list) {
            return canonicalList(list);
        } else if (value instanceof Map<?, ?> map) {
            return canonicalMap(map);
        }
        return value;
    }

    /** A value that is identical for operands that are {@code =}, and null for one that equals nothing. */
    public static @Nullable Object joinKey(@Nullable Object value) {
        return Boolean.TRUE.equals(equal(value, value)) ? canonical(value) : null;
    }

    /** Appends the {@link #canonical} form of a {@link PackedDecimal}. */
    public static void addCanonicalDecimal(long packed, Column target) {
        double real = PackedDecimal.toFloat(packed);
        if (Double.isNaN(real)) {
            target.add(Decimals.canonical(PackedDecimal.toBigDecimal(packed)));
        } else if (isWhole(real)) {
            target.addLong((long) real);
        } else {
            target.addDouble(real);
        }
    }

    public static boolean isNaN(Number number) {
        return number instanceof Double real && real.isNaN();
    }

    /** Whether some integer equals this float. */
    public static boolean isWhole(double value) {
        return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63;
    }

    private static NodeValue bare(NodeValue node) {
        return node.labels().isEmpty() && node.properties().isEmpty()
                ? node
                : new NodeValue(node.id(), List.of(), Map.of());
    }

    private static RelationshipValue bare(RelationshipValue relationship) {
        RelationshipValue bare = new RelationshipValue(relationship.id(), "", 0, 0, Map.of());
        return bare.equals(relationship) ? relationship : bare;
    }

    private static List<?> canonicalList(List<?> list) {
        List<@Nullable Object> changed = null;
        for (int i = 0; i < list.size(); i++) {
            Object item = list.get(i);
            Object canonical = canonical(item);
            if (canonical != item && changed == null) {
                changed = new ArrayList<>(list.subList(0, i));
            }
            if (changed != null) {
                changed.add(canonical);
            }
        }
        return changed == null ? list : changed;
    }

    private static Map<?, ?> canonicalMap(Map<?, ?> map) {
        Map<Object, @Nullable Object> changed = null;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            Object canonical = canonical(entry.getValue());
            if (canonical != entry.getValue()) {
                changed = changed == null ? new LinkedHashMap<>(map) : changed;
                changed.put(entry.getKey(), canonical);
            }
        }
        return changed == null ? map : changed;
    }
}
