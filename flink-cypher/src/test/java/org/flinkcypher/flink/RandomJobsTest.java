package org.flinkcypher.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.flinkcypher.flink.TestCluster.HEAP;
import static org.flinkcypher.flink.TestCluster.ROCKSDB;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.Scenario.Snapshot;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded queries and graphs as Flink jobs, against the naive evaluator at every snapshot. */
class RandomJobsTest {
    /** For each test, backend and parallelism. */
    private static final int SEEDS = Integer.getInteger("flink.seeds", 2);

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private static long nextSeed = Long.getLong("flink.firstSeed", 0);

    static Stream<Arguments> jobs() {
        return Stream.of(HEAP, ROCKSDB)
                .flatMap(backend -> Stream.of(1, 3)
                        .flatMap(parallelism -> LongStream.range(0, SEEDS)
                                .mapToObj(i -> Arguments.of(backend, parallelism, nextScenario()))));
    }

    private static Scenario nextScenario() {
        while (true) {
            Scenario scenario = Scenario.random(nextSeed++);
            if (scenario.snapshots().stream()
                            .allMatch(snapshot -> snapshot.rows().isPresent())
                    && readsATable(scenario, true)
                    && readsATable(scenario, false)) {
                return scenario;
            }
        }
    }

    /** Any other job ends at once. */
    private static boolean readsATable(Scenario scenario, boolean fastOperators) {
        Graph graph = new Topic(scenario.schema(), SourceTiming.live(0, true)).graph();
        return CypherJob.plan(
                        graph,
                        Map.of("query", scenario.query()),
                        watch(scenario).withFastOperators(fastOperators))
                .isUnbounded();
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void filesReplayAndAnswerAsOfATime(String backend, int parallelism, Scenario scenario) throws Exception {
        Topic files = new Topic(scenario.schema(), SourceTiming.FINITE);
        scenario.snapshots().forEach(snapshot -> files.write(snapshot.time(), snapshot.graph()));
        files.end();
        Transcript watched = new Transcript();
        CLUSTER.start(CLUSTER.plain(parallelism, backend), files.graph(), scenario.query(), watch(scenario), watched)
                .awaitEnd();
        assertEverySnapshot(scenario, watched);

        Snapshot middle = scenario.snapshots().get(2);
        Transcript asked = new Transcript();
        JobOptions batch = JobOptions.batch(middle.time()).withParameters(scenario.parameters());
        Configuration settings = parallelism == 1 ? CLUSTER.durable(1, backend) : CLUSTER.plain(parallelism, backend);
        CLUSTER.start(settings, files.graph(), scenario.query(), batch, asked).awaitEnd();
        assertThat(asked.at(Snapshots.INITIAL, scenario.answers()::row))
                .isEqualTo(scenario.answers().bag(middle.rows().orElseThrow()));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void aFailureLosesAndDoublesNothing(String backend, int parallelism, Scenario scenario) throws Exception {
        Topic topic = new Topic(scenario.schema(), SourceTiming.live(0, true));
        Transcript out = new Transcript();
        List<Snapshot> snapshots = scenario.snapshots();
        write(topic, snapshots.subList(0, 2));
        topic.write(snapshots.get(2).time(), snapshots.get(2).graph());
        try (var job = CLUSTER.start(
                CLUSTER.durable(parallelism, backend), topic.graph(), scenario.query(), watch(scenario), out)) {
            job.awaitSnapshot(snapshots.get(1).time());
            job.checkpoint();
            write(topic, snapshots.subList(3, 4));
            job.awaitSnapshot(snapshots.get(3).time());
            topic.failOnce();
            job.await(() -> out.starts() == 2);
            write(topic, snapshots.subList(4, snapshots.size()));
            topic.end();
            job.awaitEnd();
        }
        assertEverySnapshot(scenario, out);
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void aSavepointOutlivesParallelismBackendAndPlan(String backend, int parallelism, Scenario scenario)
            throws Exception {
        Topic topic = new Topic(scenario.schema(), SourceTiming.live(0, true));
        Transcript out = new Transcript();
        List<Snapshot> snapshots = scenario.snapshots();
        String query = scenario.query();
        JobOptions fast = watch(scenario);
        String savepoint;
        write(topic, snapshots.subList(0, 2));
        try (var job = CLUSTER.start(
                CLUSTER.durable(parallelism, backend), topic.graph(), query, fast.withFastOperators(false), out)) {
            job.awaitSnapshot(snapshots.get(1).time());
            savepoint = job.stopWithSavepoint();
        }
        write(topic, snapshots.subList(2, 3));
        topic.write(snapshots.get(3).time(), snapshots.get(3).graph());
        try (var job = CLUSTER.start(CLUSTER.resuming(savepoint, 2, backend), topic.graph(), query, fast, out)) {
            job.awaitSnapshot(snapshots.get(2).time());
            savepoint = job.stopWithSavepoint();
        }
        write(topic, snapshots.subList(4, snapshots.size()));
        topic.end();
        String other = backend.equals(HEAP) ? ROCKSDB : HEAP;
        CLUSTER.start(CLUSTER.resuming(savepoint, 4 - parallelism, other), topic.graph(), query, fast, out)
                .awaitEnd();
        assertEverySnapshot(scenario, out);
    }

    /** Each node has the time of its arrival, so a plain comparison says what has held. */
    @ParameterizedTest
    @ValueSource(strings = {HEAP, ROCKSDB})
    void timersOutliveASavepointAndRescaling(String backend) throws Exception {
        List<TestGraph> history = new ArrayList<>(List.of(TestGraph.open()));
        for (long time = Scenario.EVERY; history.size() < 7; time += Scenario.EVERY) {
            TestGraph next = history.get(history.size() - 1).copy();
            for (int i = 0; i < 5; i++) {
                next.addNode(List.of(), Map.of("t", time));
            }
            history.add(next);
        }
        String result = " RETURN n.t, datetime().second - n.t";
        Scenario scenario = Scenario.of("MATCH (n) WHERE n.t + 2000 <= timestamp()" + result, history);
        String query = "MATCH (n) HELD FOR duration('PT2S')" + result;
        Topic topic = new Topic(scenario.schema(), SourceTiming.live(0, true));
        Transcript out = new Transcript();
        String savepoint;
        write(topic, scenario.snapshots().subList(0, 4));
        try (var job = CLUSTER.start(CLUSTER.durable(2, backend), topic.graph(), query, watch(scenario), out)) {
            job.awaitSnapshot(scenario.snapshots().get(3).time());
            savepoint = job.stopWithSavepoint();
        }
        write(topic, scenario.snapshots().subList(4, history.size()));
        topic.end();
        CLUSTER.start(CLUSTER.resuming(savepoint, 3, backend), topic.graph(), query, watch(scenario), out)
                .awaitEnd();
        assertEverySnapshot(scenario, out);
    }

    private static JobOptions watch(Scenario scenario) {
        return JobOptions.continuous(Duration.ofMillis(Scenario.EVERY))
                .withParameters(scenario.parameters())
                .withUntil(scenario.snapshots()
                        .get(scenario.snapshots().size() - 1)
                        .time());
    }

    private static void write(Topic topic, List<Snapshot> snapshots) {
        for (Snapshot snapshot : snapshots) {
            topic.write(snapshot.time(), snapshot.graph());
            topic.pass(snapshot.time());
        }
    }

    private static void assertEverySnapshot(Scenario scenario, Transcript out) {
        out.assertWellFormed();
        for (Snapshot snapshot : scenario.snapshots()) {
            assertThat(out.at(snapshot.time(), scenario.answers()::row))
                    .as("%s at %d", scenario, snapshot.time())
                    .isEqualTo(scenario.answers().bag(snapshot.rows().orElseThrow()));
        }
    }
}
