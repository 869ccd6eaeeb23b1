package org.flinkcypher.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.SummedAnswer;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What queries share, and what the workers share of a hub. State is counted in bytes and work in rows. */
class SharingTest {
    private static final String TWO_HOPS =
            "MATCH (a:N)-[:E]->(b:N)-[:E]->(c:N) WHERE a.v = %d RETURN c.v %% 5, count(*)";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twentyQueriesKeepLittleMoreThanOne(boolean nodesChange) {
        TestGraph graph = nodes(2_000, nodesChange);
        Dice dice = new Dice(1);
        LongStream.range(0, 20_000).forEach(id -> link(graph, id, dice.below(2_000), dice.below(2_000)));
        assertThat(stateBytes(graph, 20)).isLessThan(stateBytes(graph, 1) * 3 / 2);
    }

    @Test
    void aTriangleKeepsOneIndexOfItsEdgesForEachDirection() {
        String triangle = "MATCH (a)-[:E]->(b)-[:E]->(c)-[:E]->(a) RETURN count(*)";
        assertThat(plan(nodes(1, true), List.of(triangle, TWO_HOPS.formatted(1)))
                        .explain()
                        .lines())
                .filteredOn(line -> line.contains("edges as CSR"))
                .hasSize(2);
    }

    @Test
    void aDirectionThatNoHopReadsHasNoIndex() {
        Dataflow dataflow = plan(nodes(1, true), List.of("MATCH (a {v: 1})-[e:E]->(b) RETURN a, b"));
        assertThat(dataflow.labels())
                .filteredOn(label -> label.state().contains("edges as CSR"))
                .extracting(Dataflow.Label::name)
                .containsExactly("EndCheck", "Index");
    }

    @Test
    void rowsThatCannotMergeHaveNoIndexOfTheirOwn() {
        assertThat(plan(nodes(1, true), List.of("MATCH ()-[e:E]->(b {v: 1}) RETURN b, id(e)"))
                        .labels())
                .filteredOn(label -> label.state().contains("edges as CSR"))
                .hasSize(2);
    }

    @Test
    void anUndirectedHopReadsTheSameTwo() {
        assertThat(plan(nodes(1, true), List.of("MATCH (a {v: 1})-[e:E]-(b) RETURN e.v, b.v"))
                        .explain()
                        .lines())
                .filteredOn(line -> line.contains("edges as CSR"))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aHubsPairsAreMadeInAllWorkers(int seed) {
        int payers = 1_100;
        TestGraph graph = nodes(payers + 1, true);
        LongStream.range(1, 20).forEach(id -> link(graph, id, 0, id));
        TestGraph before = graph.copy();
        LongStream.rangeClosed(1, payers).forEach(id -> link(graph, 100 + id, id, 0));
        TestGraph more = graph.copy();
        LongStream.range(20, 90).forEach(id -> link(more, id, 0, id));
        Dataflow dataflow =
                plan(graph, List.of("MATCH (a)-[s:E]->()-[t:E]->(c) WHERE s.v < t.v RETURN sum(t.v - s.v), count(*)"));
        SummedAnswer answer = new SummedAnswer();
        SimulatedJob job = seed == 0
                ? SimulatedJob.plain(dataflow, 3, answer)
                : SimulatedJob.rough(dataflow, 3, new Dice(seed), answer);
        job.change(Snapshots.INITIAL, new TestGraph(graph.schema()), seed % 2 == 0 ? before : graph);
        job.change(1000, seed % 2 == 0 ? before : graph, graph);
        job.change(2000, graph, more);
        job.closeThrough(2000);

        long sum = 0;
        long count = 0;
        for (TestGraph.Row first : more.rows("E")) {
            for (TestGraph.Row second : more.rows("E")) {
                long gap = second.id() * 37 % 2000 - first.id() * 37 % 2000;
                sum += first.end() == second.start() && gap > 0 ? gap : 0;
                count += first.end() == second.start() && gap > 0 ? 1 : 0;
            }
        }
        assertThat(answer.rows).isEqualTo(Map.of(List.of(sum, count), 1L));
        if (seed == 0) {
            int spreading = dataflow.labels().stream()
                    .map(Dataflow.Label::name)
                    .toList()
                    .indexOf("SpreadHubs");
            assertThat(job.rowsEmitted(spreading))
                    .filteredOn(rows -> rows > 5_000)
                    .hasSizeGreaterThan(1);
        }
    }

    private static long stateBytes(TestGraph graph, int queries) {
        SimulatedJob job = SimulatedJob.plain(
                plan(
                        graph,
                        IntStream.range(0, queries)
                                .mapToObj(TWO_HOPS::formatted)
                                .toList()),
                2,
                new SummedAnswer());
        job.change(Snapshots.INITIAL, new TestGraph(graph.schema()), graph);
        job.closeThrough(Snapshots.INITIAL);
        return job.stateBytes();
    }

    private static Dataflow plan(TestGraph graph, List<String> queries) {
        return Planner.plan(
                queries.stream().map(text -> new NamedQuery(text, text)).toList(),
                graph.schema(),
                new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true));
    }

    private static TestGraph nodes(int count, boolean change) {
        Map<String, Type> properties = Map.of("v", Type.INTEGER);
        TestGraph graph = new TestGraph(new GraphSchema(List.of(
                new TableSchema("N", Kind.NODES, List.of("N"), false, properties, false, "", "", change, -1),
                new TableSchema("E", Kind.RELATIONSHIPS, List.of("E"), false, properties, false, "N", "N", true, -1))));
        LongStream.range(0, count).forEach(id -> graph.putNode("N", id, List.of("N"), Map.of("v", id % 1000)));
        return graph;
    }

    private static void link(TestGraph graph, long id, long start, long end) {
        graph.putRelationship("E", id, "E", start, end, Map.of("v", id * 37 % 2000));
    }
}
