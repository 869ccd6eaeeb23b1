package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ANY;
import static org.flinkcypher.function.Accepts.BOOLEAN;
import static org.flinkcypher.function.Accepts.INTEGER;
import static org.flinkcypher.function.Accepts.LIST;
import static org.flinkcypher.function.ScalarFunction.optional;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.Stats;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.util.Combinations;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.Ordering;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Cypher 25's {@code coll} functions and APOC's, which differ from them only at nulls and bad indexes. A set keeps its first items' order. */
final class CollectionFunctions {

    private CollectionFunctions() {}

    static List<ScalarFunction> all() {
        return Stream.of(cypher(), sets(), searches(), shapes(), numbers())
                .flatMap(List::stream)
                .toList();
    }

    private static List<ScalarFunction> cypher() {
        return List.of(
                new ScalarFunction(
                        "coll.distinct", List.of(LIST), CollectionFunctions::sameItems, a -> distinct(list(a[0]))),
                new ScalarFunction("coll.indexOf", List.of(LIST, ANY), Type.INTEGER, a -> indexOf(a[0], a[1])),
                new ScalarFunction(
                                "coll.flatten",
                                List.of(LIST, INTEGER),
                                CollectionFunctions::mixed,
                                a -> flatten(list(a[0]), within(optional(a, 1, Long.class, 1L), Long.MAX_VALUE))
                                        .toList())
                        .requiring(1),
                new ScalarFunction(
                                "coll.insert",
                                List.of(LIST, INTEGER, ANY),
                                CollectionFunctions::mixed,
                                a -> a[0] == null || a[1] == null
                                        ? null
                                        : splice(
                                                a[0],
                                                within((Long) a[1], list(a[0]).size()),
                                                0,
                                                Collections.singletonList(a[2])))
                        .seeingNulls(),
                new ScalarFunction(
                        "coll.remove",
                        List.of(LIST, INTEGER),
                        CollectionFunctions::sameItems,
                        a -> splice(a[0], within((Long) a[1], list(a[0]).size() - 1L), 1, List.of())));
    }

    private static List<ScalarFunction> sets() {
        return List.of(
                new ScalarFunction(
                        "apoc.coll.toSet", List.of(LIST), CollectionFunctions::sameItems, a -> distinct(list(a[0]))),
                new ScalarFunction(
                        "apoc.convert.toSet",
                        List.of(ANY),
                        CollectionFunctions::mixed,
                        a -> distinct(Containers.items(a[0]))),
                new ScalarFunction(
                        "apoc.convert.toList", List.of(ANY), CollectionFunctions::mixed, a -> Containers.items(a[0])),
                ofTwo(
                        "unionAll",
                        a -> (a[0] == null && a[1] == null) ? null : SharedList.concat(list(a[0]), list(a[1]))),
                ofTwo(
                        "union",
                        a -> (a[0] == null && a[1] == null)
                                ? null
                                : distinct(SharedList.concat(list(a[0]), list(a[1])))),
                ofTwo("intersection", a -> distinct(among(a[0], a[1], true))),
                ofTwo("removeAll", a -> a[0] == null ? null : among(a[0], a[1], false)),
                ofTwo("subtract", a -> a[0] == null ? null : distinct(among(a[0], a[1], false))),
                ofTwo(
                        "disjunction",
                        a -> (a[0] == null && a[1] == null)
                                ? null
                                : distinct(SharedList.concat(among(a[0], a[1], false), among(a[1], a[0], false)))),
                new ScalarFunction(
                                "apoc.coll.duplicates",
                                List.of(LIST),
                                CollectionFunctions::sameItems,
                                a -> groups(list(a[0]))
                                        .filter(same -> same.size() > 1)
                                        .map(same -> same.get(0))
                                        .toList())
                        .forNull(List.of()),
                new ScalarFunction("apoc.coll.frequencies", List.of(LIST), Type.listOf(Type.MAP), a -> counted(a[0], 1))
                        .forNull(List.of()),
                new ScalarFunction(
                                "apoc.coll.duplicatesWithCount",
                                List.of(LIST),
                                Type.listOf(Type.MAP),
                                a -> counted(a[0], 2))
                        .forNull(List.of()),
                new ScalarFunction(
                                "apoc.coll.frequenciesAsMap",
                                List.of(LIST),
                                Type.MAP,
                                a -> groups(list(a[0]))
                                        .collect(Collectors.toMap(
                                                same -> ValueText.of(same.get(0)),
                                                same -> (long) same.size(),
                                                Long::sum)))
                        .forNull(Map.of()));
    }

    private static List<ScalarFunction> searches() {
        return List.of(
                new ScalarFunction("apoc.coll.indexOf", List.of(LIST, ANY), Type.INTEGER, a -> indexOf(a[0], a[1]))
                        .forNull(-1L),
                new ScalarFunction(
                                "apoc.coll.contains", List.of(LIST, ANY), Type.BOOLEAN, a -> indexOf(a[0], a[1]) >= 0)
                        .forNull(false),
                new ScalarFunction(
                                "apoc.coll.containsAll",
                                List.of(LIST, LIST),
                                Type.BOOLEAN,
                                a -> !list(a[0]).isEmpty()
                                        && among(a[1], a[0], false).isEmpty())
                        .forNull(false),
                new ScalarFunction(
                                "apoc.coll.occurrences",
                                List.of(LIST, ANY),
                                Type.INTEGER,
                                a -> (long) among(a[0], Collections.singletonList(a[1]), true)
                                        .size())
                        .seeingNulls(),
                new ScalarFunction(
                                "apoc.coll.containsDuplicates",
                                List.of(LIST),
                                Type.BOOLEAN,
                                a -> distinct(list(a[0])).size() < list(a[0]).size())
                        .forNull(false),
                new ScalarFunction(
                                "apoc.coll.different",
                                List.of(LIST),
                                Type.BOOLEAN,
                                a -> distinct(list(a[0])).size() == list(a[0]).size())
                        .forNull(false),
                new ScalarFunction(
                                "apoc.coll.isEqualCollection",
                                List.of(LIST, LIST),
                                Type.BOOLEAN,
                                a -> (a[0] == null) == (a[1] == null)
                                        && Ordering.ORDER.compare(
                                                        SortFunctions.sorted(a[0]), SortFunctions.sorted(a[1]))
                                                == 0)
                        .seeingNulls());
    }

    private static List<ScalarFunction> shapes() {
        return List.of(
                new ScalarFunction(
                                "apoc.coll.flatten",
                                List.of(LIST, BOOLEAN),
                                CollectionFunctions::mixed,
                                a -> flatten(list(a[0]), optional(a, 1, Boolean.class, false) ? Long.MAX_VALUE : 1)
                                        .toList())
                        .requiring(1)
                        .forNull(List.of()),
                editing("insert", List.of(LIST, INTEGER, ANY), 0, a -> splice(a[0], (Long) a[1], 0, List.of(a[2]))),
                editing("insertAll", List.of(LIST, INTEGER, LIST), 0, a -> splice(a[0], (Long) a[1], 0, list(a[2]))),
                editing("set", List.of(LIST, INTEGER, ANY), 1, a -> splice(a[0], (Long) a[1], 1, List.of(a[2]))),
                editing(
                                "remove",
                                List.of(LIST, INTEGER, INTEGER),
                                1,
                                a -> splice(a[0], (Long) a[1], Math.max(0, optional(a, 2, Long.class, 1L)), List.of()))
                        .requiring(2),
                new ScalarFunction(
                        "apoc.coll.zip",
                        List.of(LIST, LIST),
                        CollectionFunctions::mixed,
                        a -> list(a[1]).isEmpty() ? List.of() : zip(list(a[0]), list(a[1]), 0)),
                new ScalarFunction(
                        "apoc.coll.pairs",
                        List.of(LIST),
                        CollectionFunctions::mixed,
                        a -> zip(list(a[0]), list(a[0]), 1)),
                new ScalarFunction(
                        "apoc.coll.pairsMin",
                        List.of(LIST),
                        CollectionFunctions::mixed,
                        a -> Containers.slice(zip(list(a[0]), list(a[0]), 1), 0L, -1L)),
                new ScalarFunction(
                        "apoc.coll.pairWithOffset",
                        List.of(LIST, INTEGER),
                        CollectionFunctions::mixed,
                        a -> zip(list(a[0]), list(a[0]), (Long) a[1])),
                new ScalarFunction(
                        "apoc.coll.partition",
                        List.of(LIST, INTEGER),
                        CollectionFunctions::mixed,
                        a -> Lists.partition(
                                        list(a[0]), Ints.saturatedCast(within((Long) a[1] - 1, Integer.MAX_VALUE) + 1))
                                .stream()
                                .map(ArrayList::new)
                                .toList()),
                new ScalarFunction(
                                "apoc.coll.combinations",
                                List.of(LIST, INTEGER, INTEGER),
                                CollectionFunctions::mixed,
                                a -> combinations(
                                        list(a[0]), (Long) a[1], Math.max((Long) a[1], optional(a, 2, Long.class, 0L))))
                        .requiring(2)
                        .forNull(List.of()),
                new ScalarFunction("apoc.coll.fill", List.of(ANY, INTEGER), CollectionFunctions::mixed, a -> {
                    List<?> copies = Collections.nCopies(Limits.checkItems((Long) a[1]), a[0]);
                    Limits.checkNested(copies);
                    return copies;
                }),
                new ScalarFunction(
                        "apoc.coll.dropDuplicateNeighbors",
                        List.of(LIST),
                        CollectionFunctions::sameItems,
                        a -> IntStream.range(0, list(a[0]).size())
                                .filter(i -> i == 0
                                        || Ordering.ORDER.compare(
                                                        list(a[0]).get(i - 1),
                                                        list(a[0]).get(i))
                                                != 0)
                                .mapToObj(list(a[0])::get)
                                .toList()));
    }

    private static List<ScalarFunction> numbers() {
        return List.of(
                new ScalarFunction(
                        "apoc.coll.sum",
                        List.of(LIST),
                        Type.NUMBER,
                        a -> list(a[0]).isEmpty() ? null : sum(a[0])),
                new ScalarFunction(
                        "apoc.coll.avg",
                        List.of(LIST),
                        Type.NUMBER,
                        a -> list(a[0]).isEmpty()
                                ? null
                                : Arithmetic.apply(Operation.DIVIDE, sum(a[0]), (long)
                                        list(a[0]).size())),
                new ScalarFunction(
                        "apoc.coll.sumLongs",
                        List.of(LIST),
                        Type.INTEGER,
                        a -> numbers(a[0]).mapToLong(Number::longValue).reduce(0, Math::addExact)),
                new ScalarFunction("apoc.coll.stdev", List.of(LIST, BOOLEAN), Type.FLOAT, a -> {
                            Stats stats = Stats.of(numbers(a[0]).toList());
                            return stats.count() == 0
                                    ? null
                                    : (Object)
                                            (stats.count() > 1 && optional(a, 1, Boolean.class, true)
                                                    ? stats.sampleStandardDeviation()
                                                    : stats.populationStandardDeviation());
                        })
                        .requiring(1),
                new ScalarFunction("apoc.coll.runningTotal", List.of(LIST), Type.listOf(Type.NUMBER), a -> {
                    List<@Nullable Object> totals = new ArrayList<>();
                    numbers(a[0])
                            .forEach(number -> totals.add(
                                    totals.isEmpty()
                                            ? number
                                            : Arithmetic.apply(Operation.ADD, totals.get(totals.size() - 1), number)));
                    return totals;
                }));
    }

    private static ScalarFunction ofTwo(String name, ScalarFunction.Body body) {
        return new ScalarFunction("apoc.coll." + name, List.of(LIST, LIST), CollectionFunctions::itemsOfBoth, body)
                .seeingNulls();
    }

    /** With a null, or an index that has fewer than so many items from it on, APOC leaves the list as it is. */
    private static ScalarFunction editing(
            String name, List<Accepts> parameters, int itemsNeeded, ScalarFunction.Body body) {
        return new ScalarFunction(
                        "apoc.coll." + name,
                        parameters,
                        CollectionFunctions::mixed,
                        a -> Arrays.asList(a).contains(null)
                                        || (Long) a[1] < 0
                                        || (Long) a[1] > list(a[0]).size() - itemsNeeded
                                ? a[0]
                                : body.apply(a))
                .seeingNulls();
    }

    /** Null counts as empty. */
    static List<?> list(@Nullable Object value) {
        return value == null ? List.of() : (List<?>) value;
    }

    private static long within(long index, long greatest) {
        if (index < 0 || index > greatest) {
            throw new IllegalArgumentException("an index or size is out of range");
        }
        return index;
    }

    private static Stream<List<@Nullable Object>> groups(List<?> items) {
        Map<@Nullable Object, List<@Nullable Object>> groups = new LinkedHashMap<>();
        items.forEach(item -> groups.computeIfAbsent(Equality.canonical(item), unused -> new ArrayList<>(1))
                .add(item));
        return groups.values().stream();
    }

    private static List<?> distinct(List<?> items) {
        return groups(items).map(same -> same.get(0)).toList();
    }

    private static List<?> counted(Object items, int least) {
        return groups(list(items))
                .filter(same -> same.size() >= least)
                .map(same -> Containers.map(new Object[] {"item", same.get(0), "count", (long) same.size()}))
                .toList();
    }

    static List<?> among(@Nullable Object items, @Nullable Object others, boolean wanted) {
        Set<@Nullable Object> known = new HashSet<>();
        list(others).forEach(other -> known.add(Equality.canonical(other)));
        return list(items).stream()
                .filter(item -> known.contains(Equality.canonical(item)) == wanted)
                .toList();
    }

    private static long indexOf(Object items, Object value) {
        return Iterables.indexOf(list(items), item -> Boolean.TRUE.equals(Equality.equal(item, value)));
    }

    private static Stream<?> flatten(List<?> items, long depth) {
        return items.stream()
                .flatMap(item ->
                        item instanceof List<?> inner && depth > 0 ? flatten(inner, depth - 1) : Stream.of(item));
    }

    private static List<?> splice(Object items, long at, long removed, List<?> inserted) {
        List<?> list = list(items);
        return SharedList.concat(
                SharedList.concat(list.subList(0, (int) at), inserted),
                list.subList((int) (at + Math.min(removed, list.size() - at)), list.size()));
    }

    private static List<?> zip(List<?> firsts, List<?> seconds, long offset) {
        List<?> pairs = IntStream.range(0, firsts.size())
                .mapToObj(i -> Arrays.asList(
                        firsts.get(i),
                        offset >= -i && offset < seconds.size() - i ? seconds.get((int) (i + offset)) : null))
                .toList();
        Limits.checkNested(pairs);
        return pairs;
    }

    private static List<?> combinations(List<?> items, long least, long most) {
        List<List<?>> all = new ArrayList<>();
        long cells = 0;
        for (long size = least; size >= 1 && size <= Math.min(most, items.size()); size++) {
            for (int[] chosen : new Combinations(items.size(), (int) size)) {
                all.add(Arrays.stream(chosen).mapToObj(items::get).toList());
                cells = Limits.countItems(all.get(all.size() - 1), cells);
            }
        }
        return all;
    }

    private static Stream<Number> numbers(Object items) {
        return list(items).stream().map(item -> {
            if (item instanceof Number number) {
                return number;
            }
            throw new IllegalArgumentException("it takes numbers, but got " + ValueText.describe(item));
        });
    }

    /** A float, unless a decimal makes it exact. */
    private static Object sum(Object items) {
        return numbers(items).reduce(0.0, (sum, number) ->
                (Number) Objects.requireNonNull(Arithmetic.apply(Operation.ADD, sum, number)));
    }

    static Type sameItems(List<Type> types) {
        return Type.listOf(types.get(0).item());
    }

    /** A list of anything that the arguments hold. */
    private static Type mixed(List<Type> types) {
        return Type.listOf(types.stream().anyMatch(Type::mayHoldEntity) ? Type.ANY : Type.STORED);
    }

    private static Type itemsOfBoth(List<Type> types) {
        return Type.listOf(Type.either(types.get(0).item(), types.get(1).item()));
    }
}
