package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ANY;
import static org.flinkcypher.function.Accepts.LIST;
import static org.flinkcypher.function.Accepts.STRING_OR_LIST;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.Equality;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.ValueKind;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Functions of lists, and those that choose among values. */
final class ListFunctions {
    private ListFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                new ScalarFunction("size", List.of(STRING_OR_LIST), Type.INTEGER, a -> size(a[0])),
                new ScalarFunction(
                        "isEmpty",
                        List.of(STRING_OR_LIST.or("a string, a list or a map", ValueKind.MAP)),
                        Type.BOOLEAN,
                        a -> a[0] instanceof Map<?, ?> map ? map.isEmpty() : size(a[0]) == 0),
                new ScalarFunction(
                        "cardinality",
                        List.of(LIST.or("a list, a map or a path", ValueKind.MAP, ValueKind.PATH)),
                        Type.INTEGER,
                        a -> cardinality(a[0])),
                new ScalarFunction("valueType", List.of(ANY), Type.STRING, a -> ValueTypes.describe(a[0]))
                        .seeingNulls(),
                new ScalarFunction("head", List.of(LIST), t -> t.get(0).item(), a -> Containers.index(a[0], 0L)),
                new ScalarFunction("last", List.of(LIST), t -> t.get(0).item(), a -> Containers.index(a[0], -1L)),
                new ScalarFunction(
                        "tail",
                        List.of(LIST),
                        t -> Type.listOf(t.get(0).item()),
                        a -> Containers.slice(a[0], 1L, Long.MAX_VALUE)),
                new ScalarFunction("reverse", List.of(STRING_OR_LIST), t -> t.get(0), a -> reverse(a[0])),
                new ScalarFunction(
                                "range",
                                List.of(ANY, ANY, ANY),
                                Type.listOf(Type.INTEGER),
                                a -> new IntegerRange(bound(a[0]), bound(a[1]), a.length > 2 ? bound(a[2]) : 1))
                        .requiring(2),
                new ScalarFunction(
                                "coalesce",
                                List.of(ANY),
                                t -> t.stream().reduce(Type.NULL, Type::either),
                                ListFunctions::coalesce)
                        .repeatingLast()
                        .seeingNulls(),
                new ScalarFunction(
                                "nullIf",
                                List.of(ANY, ANY),
                                t -> t.get(0),
                                a -> Boolean.TRUE.equals(Equality.equal(a[0], a[1])) ? null : a[0])
                        .seeingNulls());
    }

    /** Checked here because openCypher makes a wrong argument of range() an error of the row, not of the query. */
    private static long bound(Object argument) {
        if (Decimals.narrowed(argument) instanceof Long integer) {
            return integer;
        }
        throw new EvaluationException(
                ErrorCode.TYPE_MISMATCH, "range() expects an integer, but got " + ValueText.describe(argument));
    }

    private static long size(Object value) {
        return value instanceof String string ? string.codePointCount(0, string.length()) : ((List<?>) value).size();
    }

    private static long cardinality(Object value) {
        if (value instanceof PathValue path) {
            return (long) path.nodes().size() + path.relationships().size();
        }
        return value instanceof Map<?, ?> map ? map.size() : size(value);
    }

    private static Object reverse(Object value) {
        if (value instanceof String string) {
            return new StringBuilder(string).reverse().toString();
        }
        List<?> reversed = new ArrayList<>((List<?>) value);
        Collections.reverse(reversed);
        return reversed;
    }

    private static @Nullable Object coalesce(Object[] values) {
        for (Object value : values) {
            if (value != null) {
                return value;
            }
        }
        return null;
    }
}
