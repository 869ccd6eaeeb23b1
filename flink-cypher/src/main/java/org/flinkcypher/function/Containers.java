package org.flinkcypher.function;

import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Builds lists and maps, and reads inside values. */
public final class Containers {
    private Containers() {}

    /** Where a list is wanted, any other value stands for a list of itself. */
    public static List<?> items(Object value) {
        return value instanceof List<?> list ? list : List.of(value);
    }

    /** A node's labels or a relationship's type; a list of labels and a type's name stand for themselves. */
    public static Collection<?> labels(Object value) {
        if (value instanceof NodeValue node) {
            return node.labels();
        } else if (value instanceof RelationshipValue relationship) {
            return List.of(relationship.type());
        } else if (value instanceof List || value instanceof String) {
            return items(value);
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH,
                "A label test expects a node or a relationship, but got " + ValueText.describe(value));
    }

    static List<?> labelNames(@Nullable Object given) {
        if (given == null || !items(given).stream().allMatch(name -> name instanceof String text && !text.isEmpty())) {
            throw new EvaluationException(
                    ErrorCode.TYPE_MISMATCH,
                    "A computed label or type must be a name or a list of names, but is " + ValueText.describe(given));
        }
        return items(given);
    }

    public static @Nullable Object property(@Nullable Object target, String key) {
        if (target == null) {
            return null;
        } else if (target instanceof Entity entity) {
            return entity.properties().get(key);
        } else if (target instanceof Map<?, ?> map) {
            return map.get(key);
        }
        return target instanceof PointValue point ? Points.component(point, key) : TemporalComponents.read(target, key);
    }

    static Map<?, ?> entries(Object value) {
        if (value instanceof Entity entity) {
            return entity.properties();
        } else if (value instanceof Map<?, ?> map) {
            return map;
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH,
                "Expected a map, a node or a relationship, but got " + ValueText.describe(value));
    }

    static @Nullable Object index(@Nullable Object target, @Nullable Object index) {
        if (target == null || index == null) {
            return null;
        } else if (target instanceof List<?> list && Decimals.narrowed(index) instanceof Long position) {
            long at = position < 0 ? position + list.size() : position;
            return at >= 0 && at < list.size() ? list.get((int) at) : null;
        } else if ((target instanceof Map
                        || target instanceof Entity
                        || target instanceof TemporalAccessor
                        || target instanceof DurationValue
                        || target instanceof PointValue)
                && index instanceof String key) {
            return property(target, key);
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH,
                "Cannot index " + ValueText.describe(target) + " by " + ValueText.describe(index));
    }

    static @Nullable Object slice(@Nullable Object target, @Nullable Object from, @Nullable Object to) {
        if (target == null || from == null || to == null) {
            return null;
        } else if (!(target instanceof List)) {
            throw new EvaluationException(ErrorCode.TYPE_MISMATCH, "Cannot slice " + ValueText.describe(target));
        }
        List<?> list = (List<?>) target;
        int start = bound(from, list.size());
        return SharedList.slice(list, start, Math.max(start, bound(to, list.size())));
    }

    private static int bound(Object given, int size) {
        if (given instanceof Number number) {
            long position = number.longValue();
            return (int) (position < 0 ? Math.max(0, position + size) : Math.min(position, size));
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH, "A slice is bounded by numbers, but got " + ValueText.describe(given));
    }

    public static @Nullable Boolean in(@Nullable Object value, @Nullable Object list) {
        if (list == null) {
            return null;
        }
        boolean open = false;
        for (Object item : items(list)) {
            Boolean equal = Equality.equal(value, item);
            if (equal == null) {
                open = true;
            } else if (equal) {
                return true;
            }
        }
        return open ? null : Boolean.FALSE;
    }

    static Object list(@Nullable Object[] items) {
        return new ArrayList<>(Arrays.asList(items));
    }

    static Object map(@Nullable Object[] keysAndValues) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }

    static Object mapOfPairs(Object pairs) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (Object item : items(pairs)) {
            if (item instanceof List<?> pair) {
                if (!(pair.get(0) instanceof String key)) {
                    throw new EvaluationException(
                            ErrorCode.TYPE_MISMATCH,
                            "A map's key must be a string, but is " + ValueText.describe(pair.get(0)));
                }
                map.put(key, pair.get(1));
            }
        }
        return map;
    }

    static Map<String, @Nullable Object> mapValues(Map<?, ?> map, Function<@Nullable Object, @Nullable Object> change) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>();
        map.forEach((key, value) -> changed.put(String.valueOf(key), change.apply(value)));
        return changed;
    }

    static @Nullable Object merge(@Nullable Object[] maps) {
        Map<Object, @Nullable Object> merged = new LinkedHashMap<>();
        for (Object map : maps) {
            if (map == null) {
                return null;
            }
            merged.putAll(entries(map));
        }
        return merged;
    }

    static @Nullable Object otherEntries(@Nullable Object[] operands) {
        Map<?, ?> map = (Map<?, ?>) operands[0];
        List<?> keys = (List<?>) Objects.requireNonNull(operands[1]);
        if (map == null || keys.containsAll(map.keySet())) {
            return null;
        }
        Map<Object, @Nullable Object> others = new LinkedHashMap<>(map);
        keys.forEach(others::remove);
        return others;
    }
}
