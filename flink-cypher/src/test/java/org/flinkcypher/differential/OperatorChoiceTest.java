package org.flinkcypher.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.PlanOptions.Mode;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which operator answers each shape, and that the answer is right with it and without it. */
class OperatorChoiceTest {
    private static final String FAST_OPERATORS = "(?s).*(Expand[^\\n]*(outer|degree)|PathExists).*";
    private static final String TRIANGLE =
            "MATCH (a)-[:R]->(b)-[:R]->(c)-[:R]->(a) WHERE a.id <= b.id RETURN a.id, b.id, c.id";
    private static final GraphSchema TYPED = new GraphSchema(List.of(
            table("a", Kind.NODES, "A", "", ""),
            table("b", Kind.NODES, "B", "", ""),
            table("r", Kind.RELATIONSHIPS, "R", "a", "a"),
            table("s", Kind.RELATIONSHIPS, "S", "a", "b")));

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            Expand.*outer => MATCH (a:A) OPTIONAL MATCH (a)-[:R]->(b:A) RETURN a.v, b.v, count(*)
            Expand.*outer => MATCH (a:A) OPTIONAL MATCH (a)-[r:R]-(b) WHERE r.v > a.v RETURN a.id, b.id
            Expand.*outer => MATCH (a:A) OPTIONAL MATCH (a)-[:S]->(b) WITH * WHERE b.v IS NULL RETURN a.id, b.id
            PathExists => MATCH (a)-[:R]->(b) WHERE NOT (b)-[:R]->(a) RETURN count(*)
            PathExists => MATCH (a:A) WHERE (a)-[:R]->()-[:S]->(:B) RETURN a.id
            PathExists => MATCH (a:A) RETURN a.id, CASE WHEN a.v = 1 OR (a)-[:R]-() THEN 1 END
            PathExists => MATCH (a:A)-[:R]->(b) WITH a, collect(b) AS l RETURN a.id, [x IN l WHERE (x)-[:S]->() | x.id]
            NodeLookup => MATCH (a:A)-[:R]->(b) WITH a, collect(b) AS l RETURN a.id, [x IN l WHERE (x)-[:S]->() | x.id]
            Expand.*degree => MATCH (a:A)-[:R]->(b:A)-[:R]->(c:A) RETURN count(*)
            Expand.*degree => MATCH (a)-[:R]->(b)<-[:R]-(c) RETURN count(*)
            Expand.*degree => MATCH (a)-[:R]-(b)-[:R]-(c) RETURN count(*)
            Expand.*degree => MATCH (a)-[:R]->(b)-[:R]->(c)-[:S]->(d) RETURN a.v, count(*)
            Expand.*degree => MATCH (a)-[:R]->(b) OPTIONAL MATCH (b)-[:S]->(c) RETURN count(*)
            Expand.*degree => MATCH (a)-[:R]->(b) OPTIONAL MATCH (b)-[:R]->(c) RETURN count(c)
            Expand.*degree => MATCH (a)-[:R]->(b) OPTIONAL MATCH (b)-[r:R]->(c) WHERE b.v > 1 RETURN count(a), count(r)
            """)
    void usesItsOperatorUnlessThatIsTurnedOff(String operator, String query) {
        for (GraphSchema schema : List.of(TYPED, TestGraph.OPEN)) {
            for (Mode mode : Mode.values()) {
                assertThat(explain(query, schema, mode, true))
                        .containsPattern(operator)
                        .doesNotContainPattern("Apply (?!list)");
                assertThat(explain(query, schema, mode, false)).doesNotMatch(FAST_OPERATORS);
            }
        }
        Faults.requireNone(Templates.scenarios(query, 8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MATCH (a:A) OPTIONAL MATCH (a)-[:R]->(b)-[:S]->(c) WHERE c.v > a.v RETURN a.id, b.id, c.id",
                "MATCH (a:A) CALL (a) { MATCH (a)-[:R]->(b) RETURN b ORDER BY b.v, b.id LIMIT 1 } RETURN a.id, b.id"
            })
    void otherCorrelatedPartsUseApply(String query) {
        assertThat(explain(query, TYPED, Mode.CONTINUOUS, true)).contains("Apply");
        Faults.requireNone(Templates.scenarios(query, 8));
    }

    @Test
    void twoHopsBetweenBoundEndsAreWalkedAsListsUnlessTheyChange() {
        String query = "MATCH (a)-[:R]->(b) WHERE (a)-[:S]->()<-[:S]-(b) RETURN count(*)";
        GraphSchema fixed = new GraphSchema(List.of(
                new TableSchema("a", Kind.NODES, List.of("A"), false, Map.of(), false, "", "", false, -1),
                new TableSchema("s", Kind.RELATIONSHIPS, List.of("S"), false, Map.of(), false, "a", "a", false, -1),
                table("r", Kind.RELATIONSHIPS, "R", "a", "a")));

        assertThat(explain(query, fixed, Mode.CONTINUOUS, true)).contains("PathExists");
        assertThat(explain(query, TYPED, Mode.CONTINUOUS, true)).contains("by intersection");
        for (GraphSchema schema : List.of(TYPED, TestGraph.OPEN)) {
            for (Mode mode : List.of(Mode.BATCH, Mode.RESIDENT)) {
                assertThat(explain(query, schema, mode, true))
                        .contains("PathExists")
                        .doesNotContain("Apply");
            }
            for (Mode mode : Mode.values()) {
                assertThat(explain(query, schema, mode, false)).doesNotMatch(FAST_OPERATORS);
            }
        }
        Faults.requireNone(Templates.scenarios(query, 8));
    }

    @Test
    void aCycleClosesByIntersection() {
        for (Mode mode : Mode.values()) {
            assertThat(explain(TRIANGLE, TYPED, mode, true)).contains("in lists", "by intersection");
            assertThat(explain(TRIANGLE, TYPED, mode, false)).doesNotContain("by intersection");
        }
    }

    @Test
    void theTermsOfATriangleAmongFixedNodesShareOneIndexForEachDirection() {
        Map<String, Type> properties = Map.of("id", Type.INTEGER);
        GraphSchema schema = new GraphSchema(List.of(
                new TableSchema("a", Kind.NODES, List.of("A"), false, properties, false, "", "", false, -1),
                table("r", Kind.RELATIONSHIPS, "R", "a", "a")));
        assertThat(explain(TRIANGLE, schema, Mode.CONTINUOUS, true).lines())
                .filteredOn(line -> line.contains("edges as CSR"))
                .hasSize(2);

        // Node 9 is missing, and the edges include loops, parallel ones and a hub that outgrows a list.
        Dice dice = new Dice(1);
        TestGraph graph = new TestGraph(schema);
        LongStream.range(0, 300)
                .filter(id -> id != 9)
                .forEach(id -> graph.putNode("a", id, List.of("A"), Map.of("id", id)));
        List<TestGraph> history = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < (round == 0 ? 700 : 80); i++) {
                long[] ends = {dice.below(300), dice.percent(70) ? 0 : dice.below(12)};
                int start = dice.below(2);
                graph.putRelationship("r", 1000 + dice.below(2000), "R", ends[start], ends[1 - start], Map.of());
                graph.delete("r", 1000 + dice.below(2000));
            }
            history.add(graph.copy());
        }
        Faults.requireNone(Stream.of(Scenario.of(TRIANGLE, history)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MATCH (:A {id: 1})-[:R]->()-[r:R]->(c) RETURN count(DISTINCT c), sum(r.v), sum(r.unknown)",
                "MATCH (:A {unknown: 1})-[r]-(b) RETURN r, b",
                "MATCH (a:A {id: 1}) OPTIONAL MATCH (a)-[r:S]->(b) RETURN r.v, b.unknown"
            })
    void aOneOffQueryFromOneNodeScansNoOpenTable(String query) {
        GraphSchema open = new GraphSchema(TYPED.tables().stream()
                .map(table -> new TableSchema(
                        table.name(),
                        table.kind(),
                        table.labels(),
                        false,
                        table.properties(),
                        true,
                        table.from(),
                        table.to(),
                        true,
                        1_000_000))
                .toList());
        assertThat(Planner.planOverKeptGraph(
                                new NamedQuery("query", query), open, new PlanOptions(Mode.BATCH, Map.of(), 0, 0, true))
                        .explain())
                .contains("NodeSeek")
                .doesNotContain("Scan");
    }

    private static String explain(String query, GraphSchema schema, Mode mode, boolean fast) {
        return Planner.plan(
                        List.of(new NamedQuery("query", query)), schema, new PlanOptions(mode, Map.of(), 0, 1000, fast))
                .explain();
    }

    private static TableSchema table(String name, Kind kind, String label, String from, String to) {
        Map<String, Type> properties = Map.of("id", Type.INTEGER, "v", Type.INTEGER);
        return new TableSchema(name, kind, List.of(label), false, properties, false, from, to, true, -1);
    }
}
