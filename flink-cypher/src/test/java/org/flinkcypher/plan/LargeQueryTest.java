package org.flinkcypher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.InstantiationUtil;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries near the binder's limits are planned, shipped and run within the stack, or else refused. */
class LargeQueryTest {
    /** Each keeps the graph's one node. */
    static Stream<String> clauses() {
        String subquery = "COUNT { (a)-->(b) WHERE b.k / 2 = 0 }";
        return Stream.of(
                "WITH " + "[".repeat(97) + "a" + "]".repeat(97) + " AS x WHERE x IS NOT NULL",
                "WHERE " + "a.k + ".repeat(190) + "1 > 0",
                "WHERE " + numbered("a.k = #", 5000, " OR ") + " OR " + subquery + " > 0",
                "WHERE " + numbered("a.k > -#", 5000, " AND "),
                "WHERE CASE " + numbered("WHEN a.k = -# THEN 0", 3000, " ") + " ELSE " + subquery + " END = 1",
                "WHERE " + "EXISTS { (a)-->() WHERE ".repeat(90) + "true" + " }".repeat(90),
                "WHERE " + numbered("a.k - # < timestamp() + 2", 100, " OR "),
                "CALL (a) { ".repeat(90) + "RETURN a.k AS x" + " } RETURN max(x) AS x".repeat(89) + " }",
                "WITH a AS x " + ("WITH " + "[".repeat(90) + "x" + "]".repeat(90) + " AS x ").repeat(190),
                "WITH a ORDER BY " + numbered("a.k + #", 2500, ", ") + " LIMIT 1",
                "WITH " + numbered("a.k + # AS c#", 990, ", ") + " ORDER BY " + numbered("c#", 990, ", ") + " LIMIT 1");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("clauses")
    void answers(String clauses) throws IOException, ClassNotFoundException {
        Dataflow dataflow = InstantiationUtil.clone(plan("MATCH (a) " + clauses + " RETURN 1"));
        TestGraph graph = TestGraph.open();
        long node = graph.addNode(List.of(), Map.of("k", 1L));
        graph.addRelationship("R", node, node, Map.of());
        long[] rows = {0};
        SimulatedJob job = SimulatedJob.plain(dataflow, 1, new ResultCollector.Listener() {
            @Override
            public void rows(int query, long time, Batch changes) {
                IntStream.range(0, changes.size()).forEach(row -> rows[0] += changes.weight(row));
            }

            @Override
            public void closedThrough(long time) {}
        });
        job.change(Snapshots.INITIAL, TestGraph.open(), graph);
        job.closeThrough(0);
        assertThat(rows[0]).isOne();
    }

    @Test
    void refusesMoreValuesThanThePlannerCanHold() {
        assertThatThrownBy(() -> plan("MATCH (a) RETURN a ORDER BY " + numbered("a.k + #", 8000, ",")))
                .isInstanceOf(QueryException.class)
                .hasMessageContaining("too many different values");
    }

    @Test
    void refusesTooManyShufflesInARow() {
        assertThatThrownBy(() -> plan("MATCH " + numbered("(n#)", 300, ", ") + " RETURN 1"))
                .isInstanceOf(QueryException.class)
                .hasMessageContaining("more than 250 shuffles");
    }

    private static Dataflow plan(String query) {
        return Planner.plan(
                List.of(new NamedQuery("large", query)),
                TestGraph.OPEN,
                new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true));
    }

    private static String numbered(String part, int count, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> part.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(separator));
    }
}
