package org.flinkcypher.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.flinkcypher.ir.Query;
import org.flinkcypher.semantics.Binder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine is judged by the naive evaluator and the random scenarios, so they are checked themselves. */
class NaiveEvaluatorTest {
    @ParameterizedTest
    @MethodSource("org.flinkcypher.testing.RecordedCases#all")
    void agreesWithNeo4j(Scenario scenario) {
        Query query = Binder.bind(scenario.query());
        Answers answers = scenario.answers();
        for (Scenario.Snapshot snapshot : scenario.snapshots()) {
            List<List<Object>> rows =
                    NaiveEvaluator.answer(query, snapshot.graph(), scenario.parameters(), 0, new Effort(5_000_000));
            List<List<Object>> expected = snapshot.rows().orElseThrow();

            assertThat(answers.bag(rows))
                    .as("%s at %d", scenario, snapshot.time())
                    .isEqualTo(answers.bag(expected));
            if (scenario.ordered()) {
                assertThat(rows.stream().map(answers::row))
                        .isEqualTo(expected.stream().map(answers::row).toList());
            }
        }
    }

    @Test
    void randomScenariosCoverTheLanguageAndTheirAnswersChange() {
        List<Scenario> scenarios =
                LongStream.range(0, 400).mapToObj(Scenario::random).toList();

        assertThat(String.join("\n", scenarios.stream().map(Scenario::query).toList()))
                .contains("OPTIONAL MATCH", "EXISTS {", "COUNT {", "COLLECT {", "CALL (", "UNION", "UNWIND", "DISTINCT")
                .contains(
                        "LIMIT",
                        "SHORTEST",
                        "){1,2} (",
                        "shortestPath",
                        "allShortestPaths",
                        "*0..]",
                        "reduce(",
                        "single(",
                        "timestamp()",
                        "$p");
        assertThat(scenarios)
                .filteredOn(scenario -> scenario.snapshots().stream()
                                .map(Scenario.Snapshot::rows)
                                .distinct()
                                .count()
                        > 2)
                .hasSizeGreaterThan(150);
        assertThat(scenarios)
                .anyMatch(scenario -> scenario.mustFail()
                        && scenario.snapshots().get(2).rows().isEmpty());
    }
}
