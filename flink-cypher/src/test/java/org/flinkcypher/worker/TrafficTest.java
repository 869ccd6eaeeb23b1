package org.flinkcypher.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.flinkcypher.dataflow.ResultCollector;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.plan.NamedQuery;
import org.flinkcypher.plan.PlanOptions;
import org.flinkcypher.plan.Planner;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.testing.SimulatedJob;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work is measured as the rows that operators emit and the bytes that they send, never as time. */
class TrafficTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MATCH (a)-[:R]->(b) OPTIONAL MATCH (b)-[:R]->(c) RETURN count(c)",
                "MATCH (a)-[:R]->(b) WHERE NOT (b)-[:R]->(a) RETURN a.id, b.id",
                "MATCH (a)-[:R]->(b)-[:R]->(c)-[:R]->(a) RETURN a.id",
                "MATCH (a)-[:R*1..3]->(b) RETURN a.id, count(*) AS n ORDER BY n DESC, a.id LIMIT 3",
                "MATCH (a) RETURN a.id, COUNT { (a)-[:R]-()-[:R]-() }"
            })
    void aChangeCostsTheSameInALargerGraph(String query) {
        assertThat(rowsForOneChange(query, 2_000)).isPositive().isLessThanOrEqualTo(2 * rowsForOneChange(query, 100));
    }

    @Test
    void pathsThroughAHubAreCountedAndNotBuilt() {
        TestGraph star = TestGraph.open();
        long hub = star.addNode(List.of(), Map.of());
        for (int i = 0; i < 3_000; i++) {
            star.addRelationship("R", star.addNode(List.of(), Map.of()), hub, Map.of());
        }
        Job job = new Job("MATCH (a)-[:R]->(b)<-[:R]-(c) RETURN count(*)");
        job.apply(Snapshots.INITIAL, TestGraph.open(), star);
        assertThat(job.answer).containsExactly(List.of(3_000L * 2_999));
        assertThat(job.run.rowsEmitted()).isLessThan(100_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[x IN all WHERE (x)-->() | x.id][-1]",
                "size([x IN all + [null] WHERE (x)-->() AND x.id / 1 >= 0])",
                "any(x IN all WHERE (x)-->(x))",
                "reduce(n = 0, x IN all | n + COUNT { (x)-->() })"
            })
    void aListThatReadsTheGraphCostsInProportionToItsLength(String expression) {
        String query = "MATCH (n) WITH collect(n) AS all RETURN " + expression;
        Job small = new Job(query);
        small.apply(Snapshots.INITIAL, TestGraph.open(), chain(500));
        Job large = new Job(query);
        large.apply(Snapshots.INITIAL, TestGraph.open(), chain(5_000));
        assertThat(large.answer).hasSize(1);
        assertThat(large.run.bytesSent()).isLessThan(12 * small.run.bytesSent());
    }

    private static long rowsForOneChange(String query, int size) {
        TestGraph before = chain(size);
        Job job = new Job(query);
        job.apply(Snapshots.INITIAL, TestGraph.open(), before);
        TestGraph after = before.copy();
        List<Long> nodes = List.copyOf(new TreeSet<>(before.nodes().keySet()));
        after.addRelationship("R", nodes.get(52), nodes.get(50), Map.of());
        long loading = job.run.rowsEmitted();
        job.apply(1000, before, after);
        return job.run.rowsEmitted() - loading;
    }

    private static TestGraph chain(int size) {
        TestGraph graph = TestGraph.open();
        long previous = graph.addNode(List.of(), Map.of("id", 0L));
        for (long id = 1; id < size; id++) {
            long next = graph.addNode(List.of(), Map.of("id", id));
            graph.addRelationship("R", previous, next, Map.of());
            previous = next;
        }
        return graph;
    }

    private static final class Job implements ResultCollector.Listener {
        final List<List<Object>> answer = new ArrayList<>();
        final SimulatedJob run;

        Job(String query) {
            PlanOptions options = new PlanOptions(PlanOptions.Mode.CONTINUOUS, Map.of(), 0, 1000, true);
            run = SimulatedJob.plain(
                    Planner.plan(List.of(new NamedQuery("query", query)), TestGraph.OPEN, options), 3, this);
        }

        void apply(long time, TestGraph before, TestGraph after) {
            run.change(time, before, after);
            run.closeThrough(time);
        }

        @Override
        public void rows(int query, long time, Batch changes) {
            IntStream.range(0, changes.size()).forEach(row -> answer.add(changes.row(row)));
        }

        @Override
        public void closedThrough(long time) {}
    }
}
