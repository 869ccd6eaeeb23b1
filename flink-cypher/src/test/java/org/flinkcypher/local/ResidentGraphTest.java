package org.flinkcypher.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResidentGraphTest {
    private static final int PEOPLE = 14;

    private final TestGraph everyoneKnowsEveryone = complete();
    private final List<String> tablesRead = new ArrayList<>();
    private final ResidentGraph graph = new ResidentGraph(TestGraph.OPEN, this::read, 3, true);

    @AfterEach
    void close() {
        graph.close();
    }

    @Test
    void readsEachTableOnceAndScansNothingForAQueryFromOneNode() {
        String query = "MATCH ({id: $id})-->()-->(b) RETURN count(*)";
        for (long id = 0; id < 3; id++) {
            ResidentGraph.Answer answer = graph.execute(query, Map.of("id", id), 0);
            assertThat(answer.rows().get(0).row(0)).containsExactly((PEOPLE - 1L) * (PEOPLE - 1L));
            assertThat(answer.profile().get())
                    .contains("reads shared", PEOPLE - 1 + " rows")
                    .doesNotContain("Scan");
        }
        assertThat(tablesRead).containsExactlyInAnyOrder(TestGraph.NODES, TestGraph.RELATIONSHIPS);
    }

    @Test
    void aKeptPlanAnswersForEachRunsOwnValuesAndClock() {
        String query = "MATCH (a)-->(b) WHERE a.id = $id AND b.id < $below RETURN count(*), timestamp()";
        for (long below = 1; below < PEOPLE; below++) {
            assertThat(graph.execute(query, Map.of("id", 3L, "below", below), below / 5)
                            .rows()
                            .get(0)
                            .row(0))
                    .containsExactly(below > 3 ? below - 1 : below, below / 5);
        }
    }

    @Test
    void goesOnAfterAQueryIsCancelledOrFails() {
        assertThat(firstValue("MATCH (a)-->() RETURN count(a)")).isEqualTo(PEOPLE * (PEOPLE - 1L));
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> firstValue("MATCH p = ()-[*12]->() RETURN count(DISTINCT p)"))
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> firstValue("MATCH (a) RETURN 1 / a.id")).isInstanceOf(EvaluationException.class);
        assertThat(firstValue("MATCH (a) RETURN max(a.id)")).isEqualTo(PEOPLE - 1L);
    }

    @Test
    void aUnionKeepsItsBranchesInOrder() {
        assertThat(firstValue(
                        "CALL () { RETURN 'z' AS x UNION RETURN 'a' AS x UNION RETURN 'z' AS x } RETURN collect(x)"))
                .isEqualTo(List.of("z", "a"));
        String query = "MATCH (a) RETURN a.id AS x ORDER BY x DESC LIMIT 2 UNION ALL UNWIND [7, 1, 4] AS x RETURN x";
        assertThat(graph.execute(query, Map.of(), 0).rows().stream()
                        .flatMap(rows -> IntStream.range(0, rows.size())
                                .mapToObj(row -> rows.row(row).get(0))))
                .containsExactly(PEOPLE - 1L, PEOPLE - 2L, 7L, 1L, 4L);
    }

    @Test
    void aShortestPathUnderAConditionIsFoundWithoutListingAllPaths() {
        assertThat(firstValue(
                        "MATCH p = allShortestPaths(({id: 0})-[*]->({id: 1})) WHERE length(p) > 1 RETURN count(p)"))
                .isEqualTo(PEOPLE - 2L);
    }

    private Object firstValue(String query) {
        return graph.execute(query, Map.of(), 0).rows().get(0).row(0).get(0);
    }

    private void read(List<TableProjection> tables, BiConsumer<Integer, Batch> rows) {
        for (int table = 0; table < tables.size(); table++) {
            tablesRead.add(tables.get(table).table());
            rows.accept(table, everyoneKnowsEveryone.batch(tables.get(table)));
        }
    }

    private static TestGraph complete() {
        TestGraph graph = TestGraph.open();
        List<Long> people = new ArrayList<>();
        for (long id = 0; id < PEOPLE; id++) {
            long person = graph.addNode(List.of(), Map.of("id", id));
            for (long other : people) {
                graph.addRelationship("KNOWS", person, other, Map.of());
                graph.addRelationship("KNOWS", other, person, Map.of());
            }
            people.add(person);
        }
        return graph;
    }
}
