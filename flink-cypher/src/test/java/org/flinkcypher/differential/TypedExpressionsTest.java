package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.semantics.Binder;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.junit.jupiter.api.Test;

/**
 * Mixes elements with values of every type. Inferred types decide what is kept as an id and which properties travel
 * with it, so a wrong one is a wrong answer.
 */
class TypedExpressionsTest {
    private static final List<String> LEAVES = List.of(
            "a",
            "b",
            "r",
            "p",
            "a",
            "r",
            "a.v",
            "r.m",
            "(1)",
            "(2.0)",
            "'v'",
            "(null)",
            "(true)",
            "[]",
            "[a, b]",
            "[r]",
            "{v: a}",
            "duration('P1D')");
    private static final List<String> FORMS = List.of(
            "# + #",
            "# + #",
            "# - #",
            "# * #",
            "# / #",
            "# ^ #",
            "-#",
            "# = #",
            "# < #",
            "# IN #",
            "[#]",
            "[#, #]",
            "[#, #][b.v % 2]",
            "#[#]",
            "#[0]",
            "#[1..]",
            "#.v",
            "#:A",
            "{v: #}",
            "{v: #}.v",
            "coalesce(#, #)",
            "nullIf(#, #)",
            "CASE WHEN a.v > 1 THEN # ELSE # END",
            "CASE # WHEN # THEN # END",
            "head(#)",
            "last(#)",
            "tail(#)",
            "reverse(#)",
            "abs(#)",
            "nodes(#)",
            "relationships(#)",
            "labels(#)",
            "type(#)",
            "keys(#)",
            "properties(#)",
            "endNode(#)",
            "length(#)",
            "[x IN # | x]",
            "[x IN # | x.v]",
            "[x IN # WHERE (x)-->() | [x, #]]",
            "[x IN [#] | x {.*, .v}]",
            "[(a)-->(b) | #]",
            "reduce(t = #, x IN # | x)",
            "reduce(t = #, x IN # | t + x)",
            "reduce(t = #, x IN [1, 2] | [t])",
            "reduce(t = #, x IN [1, 2] | CASE x WHEN 1 THEN # ELSE t.v END)",
            "COLLECT { UNWIND # AS x RETURN x }");
    private static final List<String> USES = List.of(
            "WITH # AS y RETURN y",
            "WITH # AS y RETURN y.v",
            "WITH DISTINCT # AS y RETURN y",
            "UNWIND # AS y RETURN y, count(*)",
            "UNWIND # AS y RETURN y.s",
            "WITH # AS y OPTIONAL MATCH (y)-->(c) RETURN c.id",
            "WITH collect(#) AS y RETURN y",
            "WITH r, max(#) AS y RETURN y",
            "WITH sum(#) AS y RETURN y",
            "CALL (*) { RETURN # AS y UNION RETURN # AS y } RETURN y");

    @Test
    void agreeWithTheNaiveEvaluator() {
        List<Scenario> scenarios = new ArrayList<>();
        long first = Long.getLong("firstSeed", 0);
        for (long seed = first; seed < first + Long.getLong("seeds", 600); seed++) {
            Dice dice = new Dice(~seed);
            String query = "MATCH p = (a)-[r]->(b) " + fill(dice.of(USES), dice, dice.between(1, 2));
            try {
                Binder.bind(query);
                Scenario.random(seed, query)
                        .filter(scenario -> scenario.snapshots().get(0).rows().isPresent())
                        .ifPresent(scenarios::add);
            } catch (QueryException illTyped) {
                assertThat(illTyped.position()).isNotNull();
            }
        }

        assertThat(scenarios).hasSizeGreaterThan(100);
        Faults.requireNone(scenarios.stream());
    }

    private static String fill(String form, Dice dice, int depth) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < form.length(); i++) {
            char c = form.charAt(i);
            if (c != '#') {
                text.append(c);
            } else if (depth == 0) {
                text.append(dice.of(LEAVES));
            } else {
                String inner = dice.of(FORMS).replace("x", "x" + depth).replaceAll("\\bt\\b", "t" + depth);
                text.append('(').append(fill(inner, dice, dice.below(depth))).append(')');
            }
        }
        return text.toString();
    }
}
