package org.flinkcypher.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.flink.TestCluster.HEAP;
import static org.flinkcypher.flink.TestCluster.ROCKSDB;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.ir.Type;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.Scenario.Snapshot;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Errors come and go while a job crashes, rescales and is planned anew. The naive evaluator says what each query shows. */
class FailingQueriesTest {
    private static final int SEEDS = Integer.getInteger("failing.seeds", 2);
    private static final int SNAPSHOTS = 16;
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            new TableSchema(
                    "A",
                    TableSchema.Kind.NODES,
                    List.of("A"),
                    false,
                    Map.of("x", Type.INTEGER, "y", Type.INTEGER),
                    false,
                    "",
                    "",
                    true,
                    -1),
            new TableSchema(
                    "T", TableSchema.Kind.RELATIONSHIPS, List.of("T"), false, Map.of(), false, "A", "A", true, -1)));

    private static final Map<String, String> QUERIES = new TreeMap<>(Map.of(
            "a sound one", "MATCH (a:A) RETURN sum(a.x) AS x",
            "prices", "MATCH (a:A) RETURN a.x / a.y AS price",
            "shares their step", "MATCH (a:A) WITH a.x / a.y AS price RETURN max(price) AS most",
            "after a hop", "MATCH (a:A)-[:T]->(b:A) RETURN a.x % (b.x - 1) AS rest, count(*) AS n"));

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private final Topic topic = new Topic(SCHEMA, SourceTiming.live(0, true));
    private final Map<String, Transcript> outputs = new TreeMap<>();
    private final Map<String, Scenario> expected = new TreeMap<>();
    private int written;

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachQueryShowsItsLastTrueAnswer(int seed) throws Exception {
        Map<String, String> queries = new TreeMap<>(QUERIES);
        boolean rebuildsAlways = seed % 2 == 1;
        if (rebuildsAlways) {
            queries.put("with paths", "MATCH (a:A)-[:T*]->(b:A) WITH DISTINCT a, b RETURN a.x / b.y AS share");
        }
        List<TestGraph> history = history(new Random(seed), seed % 2 == 0);
        queries.forEach((name, text) -> {
            expected.put(name, Scenario.of(text, history));
            outputs.put(name, new Transcript());
        });
        String backend = rebuildsAlways ? ROCKSDB : HEAP;
        String savepoint;
        write(2);
        try (var job = CLUSTER.start(CLUSTER.durable(3, backend), plan(queries, true), outputs)) {
            await(job);
            write(4);
            await(job);
            job.checkpoint();
            write(6);
            await(job);
            topic.failOnce();
            job.await(() -> outputs.values().stream().allMatch(output -> output.starts() == 2));
            write(8);
            await(job);
            savepoint = job.stopWithSavepoint();
        }
        try (var job = CLUSTER.start(CLUSTER.resuming(savepoint, 8, HEAP), plan(queries, true), outputs)) {
            // With no new snapshot, the restored job knows which queries are failing.
            long failing = expected.values().stream()
                    .filter(query -> query.snapshots().get(7).rows().isEmpty())
                    .count();
            job.await(() -> job.metric("failing") == failing);
            write(12);
            await(job);
            savepoint = job.stopWithSavepoint();
        }
        write(SNAPSHOTS);
        topic.end();
        queries.put("a sound one", "MATCH (a:A) WHERE a.x >= 0 RETURN sum(a.x) AS x");
        CLUSTER.start(CLUSTER.resuming(savepoint, 2, backend), plan(queries, false), outputs)
                .awaitEnd();

        expected.forEach((name, scenario) -> assertShown(outputs.get(name), scenario));
    }

    /** Some divisor is zero at every restore, but not always the same one. */
    private static List<TestGraph> history(Random random, boolean failsFromTheStart) {
        List<TestGraph> history = new ArrayList<>();
        for (int snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
            boolean fails = snapshot == 0
                    ? failsFromTheStart
                    : snapshot % 4 == 3 || (snapshot % 4 != 1 && random.nextBoolean());
            long broken = fails ? 1 + random.nextInt(6) : 0;
            TestGraph graph = new TestGraph(SCHEMA);
            for (long id = 1; id <= 6; id++) {
                graph.putNode(
                        "A",
                        id,
                        List.of("A"),
                        Map.of("x", 1L + random.nextInt(12), "y", id == broken ? 0L : 1 + id % 2));
            }
            for (long id = 1; id <= 4; id++) {
                graph.put("T", new TestGraph.Row(id, List.of("T"), id, id + 1 + random.nextInt(2), Map.of()));
            }
            history.add(graph);
        }
        return history;
    }

    private CypherJob plan(Map<String, String> queries, boolean fastOperators) {
        JobOptions options =
                JobOptions.continuous(Duration.ofMillis(Scenario.EVERY)).withFastOperators(fastOperators);
        return CypherJob.plan(topic.graph(), queries, options);
    }

    private void write(int upTo) {
        for (; written < upTo; written++) {
            Snapshot snapshot = expected.get("prices").snapshots().get(written);
            topic.write(snapshot.time(), snapshot.graph());
            topic.pass(snapshot.time());
        }
    }

    private void await(TestCluster.Job job) throws Exception {
        for (String name : expected.keySet()) {
            Snapshot last = expected.get(name).snapshots().get(written - 1);
            job.await(
                    () -> outputs.get(name).hasReached(last.time(), last.rows().isEmpty()));
        }
    }

    private static void assertShown(Transcript output, Scenario scenario) {
        output.assertWellFormed();
        List<List<Object>> shown = List.of();
        for (Snapshot snapshot : scenario.snapshots()) {
            shown = snapshot.rows().orElse(shown);
            assertThat(output.at(snapshot.time(), scenario.answers()::row))
                    .as("%s at %d", scenario.query(), snapshot.time())
                    .isEqualTo(scenario.answers().bag(shown));
            assertThat(output.isFailingAt(snapshot.time()))
                    .as("%s is failing at %d", scenario.query(), snapshot.time())
                    .isEqualTo(snapshot.rows().isEmpty());
        }
    }
}
