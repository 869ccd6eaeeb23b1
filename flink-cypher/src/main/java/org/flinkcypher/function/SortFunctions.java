package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.INTEGER;
import static org.flinkcypher.function.Accepts.LIST;
import static org.flinkcypher.function.Accepts.STRING;
import static org.flinkcypher.function.CollectionFunctions.list;
import static org.flinkcypher.function.ScalarFunction.optional;

import java.text.Collator;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** The functions of Cypher 25 and APOC that sort a list, or take its least or greatest item. */
final class SortFunctions {
    private SortFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                sorting("coll.sort", List.of(LIST), a -> sorted(a[0])),
                choosing("coll.min", a -> Containers.index(sorted(a[0]), 0L)),
                choosing("coll.max", a -> Containers.index(sorted(a[0]), -1L)),
                choosing("apoc.coll.min", a -> Containers.index(sorted(a[0]), 0L)),
                choosing(
                        "apoc.coll.max",
                        a -> list(a[0]).stream()
                                .filter(Objects::nonNull)
                                .max(Ordering.ORDER)
                                .orElse(null)),
                sorting("apoc.coll.sort", List.of(LIST), a -> sorted(a[0])).forNull(List.of()),
                sorting(
                                "apoc.coll.sortText",
                                List.of(LIST),
                                a -> sorted(
                                        a[0],
                                        Comparator.comparing(ValueText::of, Collator.getInstance(Locale.ENGLISH))))
                        .forNull(List.of()),
                sortingByKey("apoc.coll.sortMaps"),
                sortingByKey("apoc.coll.sortNodes"),
                sorting("apoc.coll.sortMulti", List.of(LIST, LIST, INTEGER, INTEGER), SortFunctions::sortMulti)
                        .requiring(1)
                        .forNull(List.of())
                        .readingProperties());
    }

    static List<?> sorted(@Nullable Object items) {
        return sorted(items, Ordering.ORDER);
    }

    private static ScalarFunction sorting(String name, List<Accepts> parameters, ScalarFunction.Body body) {
        return new ScalarFunction(name, parameters, CollectionFunctions::sameItems, body);
    }

    private static ScalarFunction sortingByKey(String name) {
        return sorting(name, List.of(LIST, STRING), a -> sorted(a[0], byKey(a[1])))
                .forNull(List.of())
                .readingProperties();
    }

    private static ScalarFunction choosing(String name, ScalarFunction.Body body) {
        return new ScalarFunction(name, List.of(LIST), types -> types.get(0).item(), body);
    }

    private static List<?> sorted(@Nullable Object items, Comparator<@Nullable Object> order) {
        return list(items).stream().sorted(order).toList();
    }

    /** Descending, unless the key starts with {@code ^}. A missing value is the least. */
    private static Comparator<@Nullable Object> byKey(@Nullable Object written) {
        String key = ValueText.of(written);
        Comparator<@Nullable Object> ascending = Comparator.comparing(
                item -> Containers.property(item, key.startsWith("^") ? key.substring(1) : key),
                Comparator.nullsFirst(Ordering.ORDER));
        return key.startsWith("^") ? ascending : ascending.reversed();
    }

    private static Object sortMulti(Object[] a) {
        Comparator<@Nullable Object> order = list(a.length > 1 ? a[1] : null).stream()
                .map(SortFunctions::byKey)
                .reduce(Comparator::thenComparing)
                .orElse(com.google.common.collect.Ordering.allEqual());
        long limit = optional(a, 2, Long.class, -1L);
        return sorted(a[0], order).stream()
                .skip(Math.max(0, optional(a, 3, Long.class, 0L)))
                .limit(limit < 0 ? Long.MAX_VALUE : limit)
                .toList();
    }
}
