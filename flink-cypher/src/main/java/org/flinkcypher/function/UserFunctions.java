package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ANY;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.ValueKind;
import org.jspecify.annotations.Nullable;

/** Finds the {@link UserFunction}s on the class path, and keeps their faults from reaching the engine. */
final class UserFunctions {

    private UserFunctions() {}

    static List<ScalarFunction> all() {
        return ServiceLoader.load(UserFunction.class, UserFunction.class.getClassLoader()).stream()
                .map(provider -> adapted(provider.get()))
                .toList();
    }

    private static ScalarFunction adapted(UserFunction function) {
        return new ScalarFunction(function.name(), Collections.nCopies(function.arguments(), ANY), Type.STORED, a -> {
                    try {
                        Object result = function.apply(Collections.unmodifiableList(Arrays.asList(a.clone())));
                        Limits.checkNested(result);
                        return toValue(result);
                    } catch (RuntimeException e) {
                        throw new EvaluationException(ErrorCode.INVALID_ARGUMENT, function.name() + "(): " + e);
                    }
                })
                .seeingNulls()
                .readingProperties();
    }

    private static @Nullable Object toValue(@Nullable Object result) {
        if (result instanceof Integer number) {
            return number.longValue();
        }
        return switch (ValueKind.of(result)) {
            case LIST ->
                CollectionFunctions.list(result).stream()
                        .map(UserFunctions::toValue)
                        .toList();
            case MAP ->
                Containers.mapValues(Containers.entries(Objects.requireNonNull(result)), UserFunctions::toValue);
            case DECIMAL -> Decimals.checked((BigDecimal) Objects.requireNonNull(result));
            case NODE, RELATIONSHIP, PATH ->
                throw new IllegalArgumentException("A function cannot give a part of the graph");
            default -> result;
        };
    }
}
