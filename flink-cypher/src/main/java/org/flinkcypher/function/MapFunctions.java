package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ANY;
import static org.flinkcypher.function.Accepts.BOOLEAN;
import static org.flinkcypher.function.Accepts.KEYED;
import static org.flinkcypher.function.Accepts.LIST;
import static org.flinkcypher.function.Accepts.MAP;
import static org.flinkcypher.function.Accepts.STRING;
import static org.flinkcypher.function.CollectionFunctions.list;
import static org.flinkcypher.function.ScalarFunction.optional;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Entity;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** APOC's functions of maps. A node or relationship stands for its properties, and null for no entries. */
final class MapFunctions {

    private MapFunctions() {}

    static List<ScalarFunction> all() {
        return Stream.of(
                        making("merge", List.of(KEYED, KEYED), a -> with(a[0], pairs(entries(a[1])))),
                        making(
                                "mergeList",
                                List.of(LIST),
                                a -> with(
                                        null,
                                        list(a[0]).stream()
                                                .flatMap(map -> pairs(entries(map)).stream())
                                                .toList())),
                        making("fromPairs", List.of(LIST), a -> with(null, list(a[0]))),
                        making("setPairs", List.of(KEYED, LIST), a -> with(a[0], list(a[1]))),
                        making("fromValues", List.of(LIST), a -> with(null, Lists.partition(list(a[0]), 2))),
                        making("setValues", List.of(KEYED, LIST), a -> with(a[0], Lists.partition(list(a[1]), 2))),
                        making("fromLists", List.of(LIST, LIST), a -> with(null, zip(list(a[0]), list(a[1])))),
                        making("setLists", List.of(KEYED, LIST, LIST), a -> with(a[0], zip(list(a[1]), list(a[2])))),
                        making(
                                "setKey",
                                List.of(KEYED, STRING, ANY),
                                a -> with(a[0], List.of(Arrays.asList(a[1], a[2])))),
                        making(
                                "setEntry",
                                List.of(KEYED, STRING, ANY),
                                a -> with(a[0], List.of(Arrays.asList(a[1], a[2])))),
                        making(
                                        "removeKey",
                                        List.of(KEYED, STRING, MAP),
                                        a -> without(entries(a[0]), Collections.singletonList(a[1]), isRecursive(a)))
                                .requiring(2),
                        making(
                                        "removeKeys",
                                        List.of(KEYED, LIST, MAP),
                                        a -> without(entries(a[0]), list(a[1]), isRecursive(a)))
                                .requiring(2),
                        making(
                                "clean",
                                List.of(KEYED, LIST, LIST),
                                a -> new LinkedHashMap<>(Maps.filterValues(
                                        without(entries(a[0]), list(a[1]), false),
                                        value -> value != null
                                                && CollectionFunctions.among(List.of(value), a[2], true)
                                                        .isEmpty()))),
                        making(
                                "groupBy",
                                List.of(LIST, STRING),
                                a -> new LinkedHashMap<>(
                                        Maps.transformValues(grouped(a), same -> same.get(same.size() - 1)))),
                        making("groupByMulti", List.of(LIST, STRING), MapFunctions::grouped),
                        making(
                                        "flatten",
                                        List.of(KEYED, STRING),
                                        a -> flatten(
                                                entries(a[0]),
                                                "",
                                                optional(a, 1, String.class, "."),
                                                new LinkedHashMap<>()))
                                .requiring(1),
                        making(
                                        "submap",
                                        List.of(KEYED, LIST, LIST, BOOLEAN),
                                        a -> with(null, zip(list(a[1]), several(a))))
                                .requiring(2),
                        new ScalarFunction(
                                        "apoc.map.mget",
                                        List.of(KEYED, LIST, LIST, BOOLEAN),
                                        Type.listOf(Type.ANY),
                                        MapFunctions::several)
                                .requiring(2),
                        new ScalarFunction(
                                        "apoc.map.get",
                                        List.of(KEYED, STRING, ANY, BOOLEAN),
                                        Type.ANY,
                                        a -> get(a, a[1], a.length > 2 ? a[2] : null))
                                .requiring(2)
                                .seeingNulls(),
                        new ScalarFunction(
                                        "apoc.map.values",
                                        List.of(KEYED, LIST, BOOLEAN),
                                        Type.listOf(Type.ANY),
                                        a -> list(a.length > 1 ? a[1] : null).stream()
                                                .filter(key -> optional(a, 2, Boolean.class, false)
                                                        || (key != null
                                                                && entries(a[0]).containsKey(key)))
                                                .map(key -> key == null
                                                        ? null
                                                        : entries(a[0]).get(key))
                                                .toList())
                                .requiring(1),
                        new ScalarFunction(
                                        "apoc.map.sortedProperties",
                                        List.of(KEYED, BOOLEAN),
                                        Type.listOf(Type.ANY),
                                        a -> pairs(entries(a[0])).stream()
                                                .sorted(Comparator.comparing(
                                                        pair -> (String) pair.get(0),
                                                        optional(a, 1, Boolean.class, true)
                                                                ? String.CASE_INSENSITIVE_ORDER
                                                                : Comparator.<String>naturalOrder()))
                                                .toList())
                                .requiring(1),
                        new ScalarFunction(
                                "apoc.convert.toMap",
                                List.of(ANY),
                                Type.MAP,
                                a -> a[0] instanceof Map || a[0] instanceof Entity ? entries(a[0]) : null))
                .map(ScalarFunction::readingProperties)
                .toList();
    }

    private static ScalarFunction making(String name, List<Accepts> parameters, ScalarFunction.Body body) {
        return new ScalarFunction("apoc.map." + name, parameters, Type.MAP, body).seeingNulls();
    }

    private static Map<?, ?> entries(@Nullable Object value) {
        return value == null ? Map.of() : Containers.entries(value);
    }

    /** By key, since equal maps may hold their entries in any order. */
    private static List<List<?>> pairs(Map<?, ?> map) {
        return map.keySet().stream()
                .sorted(Ordering.ORDER)
                .<List<?>>map(key -> Arrays.asList(key, map.get(key)))
                .toList();
    }

    private static List<?> zip(List<?> keys, List<?> values) {
        if (keys.size() != values.size()) {
            throw new IllegalArgumentException("there must be as many keys as values");
        }
        return IntStream.range(0, keys.size())
                .mapToObj(i -> Arrays.asList(keys.get(i), values.get(i)))
                .toList();
    }

    private static Map<Object, @Nullable Object> with(@Nullable Object map, List<?> pairs) {
        Map<Object, @Nullable Object> all = new LinkedHashMap<>(entries(map));
        for (Object pair : pairs) {
            Object key = Containers.index(pair, 0L);
            if (key != null) {
                all.put(ValueText.of(key), Containers.index(pair, 1L));
            }
        }
        return all;
    }

    private static boolean isRecursive(Object[] a) {
        return a.length > 2 && Boolean.TRUE.equals(entries(a[2]).get("recursive"));
    }

    /** An inner map that is left empty goes too, and so does a list that holds only such maps. */
    private static Map<?, ?> without(Map<?, ?> map, List<?> keys, boolean recursive) {
        Map<Object, @Nullable Object> kept = new LinkedHashMap<>();
        map.forEach((key, value) -> {
            Object inner = recursive ? within(value, keys) : value;
            if (!keys.contains(key) && (inner != null || value == null)) {
                kept.put(key, inner);
            }
        });
        return kept;
    }

    private static @Nullable Object within(@Nullable Object value, List<?> keys) {
        if (value instanceof Map<?, ?> map) {
            Map<?, ?> rest = without(map, keys, true);
            return rest.isEmpty() ? null : rest;
        } else if (value instanceof List<?> items && !items.isEmpty()) {
            List<?> rest = items.stream()
                    .map(item -> within(item, keys))
                    .filter(Objects::nonNull)
                    .toList();
            return rest.isEmpty() ? null : rest;
        }
        return value;
    }

    private static Map<String, List<Object>> grouped(Object[] a) {
        Map<String, List<Object>> groups = new LinkedHashMap<>();
        for (Object item : list(a[0])) {
            Object key = a[1] == null ? null : entries(item).get(a[1]);
            if (key != null) {
                groups.computeIfAbsent(ValueText.of(key), unused -> new ArrayList<>())
                        .add(item);
            }
        }
        return groups;
    }

    private static Map<String, @Nullable Object> flatten(
            Map<?, ?> map, String prefix, String delimiter, Map<String, @Nullable Object> flat) {
        for (List<?> pair : pairs(map)) {
            if (pair.get(1) instanceof Map<?, ?> inner) {
                flatten(inner, prefix + pair.get(0) + delimiter, delimiter, flat);
            } else {
                flat.put(prefix + pair.get(0), pair.get(1));
            }
        }
        return flat;
    }

    private static List<?> several(Object[] a) {
        List<?> keys = list(a[1]);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> get(a, keys.get(i), Containers.index(a.length > 2 ? a[2] : null, (long) i)))
                .toList();
    }

    private static @Nullable Object get(Object[] a, @Nullable Object key, @Nullable Object otherwise) {
        if (key != null && entries(a[0]).containsKey(key)) {
            return entries(a[0]).get(key);
        } else if (otherwise == null && optional(a, 3, Boolean.class, true)) {
            throw new IllegalArgumentException("the map has no key " + ValueText.brief(key));
        }
        return otherwise;
    }
}
