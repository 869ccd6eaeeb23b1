package org.flinkcypher.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random graphs are tiny. Here one node has more neighbours than a batch has rows, and itself changes and goes. */
class HubTest {
    private static final int LEAVES = Batch.MAX_ROWS + 500;
    private static final long HUB = -1;
    private static final long OTHER_HUB = Long.MIN_VALUE;
    private static final List<TestGraph> HISTORY = history();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MATCH (h:A) OPTIONAL MATCH (h)-[r:R]->(n) WHERE n.v >= h.v RETURN h.id, n.v, count(*), count(DISTINCT n), max(r.id)",
                "MATCH (h:A)-[:R]->(n) WITH h, n ORDER BY n.id DESC WITH h, collect(n) AS l"
                        + " RETURN h.id, reduce(t = 0, x IN [y IN l WHERE (y)-[:S]->() | y.id] | (t * 31 + x) % 1000003)",
                "MATCH (h:A)-[:R]->(n) WHERE NOT (n)-[:S]->()<-[:R]-(h) RETURN h.id, n.id ORDER BY n.v, n.id, h.id SKIP 3000 LIMIT 5",
                "MATCH (h:A)-[*]->(n) RETURN h.id, count(DISTINCT n), min(n.id)"
            })
    void agreesWithTheNaiveEvaluator(String query) {
        Faults.requireNone(Stream.of(Scenario.of(query, HISTORY)));
    }

    private static List<TestGraph> history() {
        Dice dice = new Dice(1);
        TestGraph graph = TestGraph.open();
        putHub(graph, HUB, 1);
        putHub(graph, OTHER_HUB, 2);
        for (long leaf = 0; leaf < LEAVES; leaf++) {
            graph.putNode(TestGraph.NODES, leaf, List.of(), Map.of("id", leaf, "v", (long) dice.below(4)));
            link(graph, leaf, "R", leaf % 50 == 0 ? OTHER_HUB : HUB, leaf);
            if (leaf % 7 == 0) {
                link(graph, LEAVES + leaf, "S", leaf, dice.below(LEAVES));
            }
        }
        List<TestGraph> history = new ArrayList<>(List.of(graph.copy()));
        putHub(graph, HUB, 3);
        for (int i = 0; i < 200; i++) {
            graph.delete(dice.pick(TestGraph.NODES, TestGraph.RELATIONSHIPS), dice.below(LEAVES));
        }
        history.add(graph.copy());
        graph.delete(TestGraph.NODES, HUB);
        history.add(graph.copy());
        return history;
    }

    private static void putHub(TestGraph graph, long id, long v) {
        graph.putNode(TestGraph.NODES, id, List.of("A"), Map.of("id", id, "v", v));
    }

    private static void link(TestGraph graph, long id, String type, long start, long end) {
        graph.putRelationship(TestGraph.RELATIONSHIPS, id, type, start, end, Map.of("id", id));
    }
}
