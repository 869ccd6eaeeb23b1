package org.flinkcypher.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.ir.Type;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.RandomValues;
import org.flinkcypher.value.ValueKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionsTest {
    static Stream<String> names() {
        return Functions.all().stream()
                .map(ScalarFunction::name)
                .filter(name -> !name.endsWith("Node") && !name.startsWith("test."))
                .sorted();
    }

    /** The planner relies on result types, and any other exception would end a job for a row that is later retracted. */
    @ParameterizedTest
    @MethodSource("names")
    void givesItsDeclaredTypeOrFailsCleanly(String name) {
        ScalarFunction function =
                Functions.lookup(name.toLowerCase(Locale.ROOT)).orElseThrow();
        Dice dice = new Dice(name.hashCode());
        for (int round = 0; round < 1500; round++) {
            Object[] arguments =
                    new Object[dice.between(function.minArguments(), Math.min(function.maxArguments(), 4))];
            Arrays.setAll(arguments, i -> RandomValues.any(dice, 1));
            List<Type> types = Arrays.stream(arguments).map(unused -> Type.ANY).toList();
            try {
                Object result = function.apply(arguments);

                assertThat(result == null
                                || Accepts.of("", ValueKind.of(result)).admits(function.resultType(types)))
                        .as("%s of %s gave %s", name, Arrays.toString(arguments), result)
                        .isTrue();
            } catch (EvaluationException e) {
                assertThat(e.getMessage()).doesNotContain("java.");
            }
        }
    }
}
