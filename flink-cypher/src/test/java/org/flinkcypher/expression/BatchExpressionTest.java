package org.flinkcypher.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.function.Operations;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Effort;
import org.flinkcypher.testing.NaiveEvaluator;
import org.flinkcypher.testing.RandomValues;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;

class BatchExpressionTest {
    private static final List<String> FORMS = List.of(
            "# + #",
            "# - #",
            "# * #",
            "# / #",
            "# % #",
            "# ^ #",
            "-#",
            "# = #",
            "# <> #",
            "# < #",
            "# <= #",
            "# > #",
            "# >= #",
            "# AND #",
            "# OR #",
            "# AND # AND #",
            "# < # OR # / # = #",
            "# XOR #",
            "NOT #",
            "# IS NULL",
            "# IS NOT NULL",
            "# IN #",
            "# IN [1, 2.0, 'a', [1, null]]",
            "# IN [0, null, [1]]",
            "[#, #]",
            "#[#]",
            "#.x",
            "coalesce(#, #, #)",
            "CASE WHEN # < # THEN # WHEN # THEN # ELSE # END",
            "CASE WHEN # = # THEN # END",
            "#:A",
            "# STARTS WITH #",
            "[x IN # WHERE x <> # | x + #]",
            "reduce(t = #, x IN # | t + x)",
            "abs(#)");

    private record Failed(String message) {}

    /** A row must give the same value, or the same message, in any batch: or its retraction would not cancel it. */
    @Test
    void batchesSingleRowsAndTheNaiveEvaluatorAgree() {
        int compared = 0;
        for (int seed = 0; seed < 1500; seed++) {
            Dice dice = new Dice(seed);
            String text = expression(dice, dice.between(1, 3));
            try {
                BoundExpression bound = BoundExpression.of(text);
                BatchExpression values = BatchExpression.compile(bound.expression(), bound.layout());
                BatchPredicate predicate = BatchPredicate.compile(bound.expression(), bound.layout());
                for (int round = 0; round < 3; round++) {
                    compare(text, bound, values, predicate, batch(dice));
                }
                compared++;
            } catch (QueryException illTyped) {
                assertThat(illTyped.position()).isNotNull();
            }
        }
        assertThat(compared).isGreaterThan(700);
    }

    private static void compare(
            String text, BoundExpression bound, BatchExpression values, BatchPredicate predicate, Batch batch) {
        Map<Integer, Object> failures = new HashMap<>();
        Column column = values.evaluate(batch, (row, error) -> failures.put(row, new Failed(error.getMessage())));
        int[] selected = new int[batch.size()];
        Map<Integer, Object> truths = new HashMap<>();
        int count = predicate.select(batch, selected, (row, error) -> truths.put(row, new Failed(error.getMessage())));
        Arrays.stream(selected, 0, count).forEach(row -> truths.put(row, true));
        for (int row = 0; row < batch.size(); row++) {
            List<Object> cells = batch.row(row);
            Supplier<Object> alone = () -> bound.evaluate(cells.get(0), cells.get(1), cells.get(2));
            Object expected = outcome(alone);

            assertThat(failures.getOrDefault(row, column.get(row)))
                    .as("%s of %s", text, cells)
                    .isEqualTo(expected);
            assertThat(outcome(() -> naive(bound, cells)))
                    .as("%s of %s", text, cells)
                    .isEqualTo(expected);
            assertThat(truths.getOrDefault(row, false))
                    .as("%s of %s", text, cells)
                    .isEqualTo(outcome(() -> Boolean.TRUE.equals(Operations.truth(alone.get()))));
        }
        assertThat(failures.keySet()).allMatch(column::isNull);
    }

    private static Object naive(BoundExpression bound, List<Object> cells) {
        Map<String, Object> parameters = new HashMap<>();
        IntStream.range(0, 3).forEach(i -> parameters.put("abc".substring(i, i + 1), cells.get(i)));
        return NaiveEvaluator.answer(bound.query(), TestGraph.open(), parameters, 0, Effort.unlimited())
                .get(0)
                .get(0);
    }

    private static Object outcome(Supplier<Object> evaluation) {
        try {
            return evaluation.get();
        } catch (EvaluationException e) {
            return new Failed(e.getMessage());
        }
    }

    private static String expression(Dice dice, int depth) {
        if (depth == 0) {
            return dice.percent(85)
                    ? dice.pick("a", "b", "c")
                    : dice.pick("(0)", "(1)", "(1.5)", "(null)", "'a'", "(1 / 0)");
        }
        StringBuilder text = new StringBuilder("(");
        for (char c : dice.of(FORMS).toCharArray()) {
            text.append(c == '#' ? expression(dice, dice.below(depth)) : c);
        }
        return text.append(')').toString();
    }

    /** Columns of one kind take the unboxed loops, and mixed ones the others. */
    private static Batch batch(Dice dice) {
        List<Supplier<Object>> sources = new ArrayList<>();
        for (int column = 0; column < 3; column++) {
            Object repeated = RandomValues.list(dice, 2);
            sources.add(dice.<Supplier<Object>>of(List.of(
                    () -> RandomValues.integer(dice),
                    () -> (long) dice.between(1, 4),
                    () -> dice.pick(null, RandomValues.integer(dice), RandomValues.real(dice)),
                    () -> RandomValues.real(dice),
                    () -> RandomValues.decimal(dice),
                    () -> BigDecimal.valueOf(dice.between(-2000, 2000), dice.below(4)),
                    () -> RandomValues.string(dice),
                    () -> dice.pick(true, false, null),
                    () -> repeated,
                    () -> RandomValues.any(dice, 2))));
        }
        BatchBuilder rows = new BatchBuilder(3);
        for (int left = dice.below(14); left > 0; left--) {
            rows.addValues(sources.stream().map(Supplier::get).toList(), 1);
        }
        return rows.build();
    }

    @Test
    void aVariableIsItsColumn() {
        BoundExpression bound = BoundExpression.of("b");
        Batch batch = batch(new Dice(3));

        assertThat(BatchExpression.compile(bound.expression(), bound.layout()).evaluate(batch, (row, message) -> {}))
                .isSameAs(batch.column(1));
    }
}
