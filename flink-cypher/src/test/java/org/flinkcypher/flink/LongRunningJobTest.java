package org.flinkcypher.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.flinkcypher.flink.TestCluster.HEAP;
import static org.flinkcypher.flink.TestCluster.ROCKSDB;
import static org.flinkcypher.graph.Snapshots.INITIAL;
import static org.flinkcypher.graph.Snapshots.NEVER;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What happens to a job over months: windows, late data, edits, upgrades and checkpoints. */
class LongRunningJobTest {
    private static final JobOptions WATCH = JobOptions.continuous(Duration.ofMillis(10));
    private static final String TOTALS = "MATCH (a:Account)-[p:PAID]->() RETURN a.name AS name, sum(p.amount) AS total";
    private static final GraphSchema SCHEMA = new GraphSchema(List.of(
            table("Account", Kind.NODES, Map.of("name", Type.STRING, "city", Type.STRING), ""),
            table("PAID", Kind.RELATIONSHIPS, Map.of("amount", Type.INTEGER), "Account"),
            table("KNOWS", Kind.RELATIONSHIPS, Map.of(), "Account")));

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private final Transcript out = new Transcript();
    private Topic topic = accounts(SourceTiming.live(0, true));

    private static TableSchema table(String name, Kind kind, Map<String, Type> properties, String ends) {
        return new TableSchema(name, kind, List.of(name), false, properties, false, ends, ends, true, -1);
    }

    private static Topic accounts(SourceTiming timing) {
        Topic topic = new Topic(SCHEMA, timing);
        TestGraph graph = new TestGraph(SCHEMA);
        graph.putNode("Account", 1, List.of("Account"), Map.of("name", "ada", "city", "Oslo"));
        graph.putNode("Account", 2, List.of("Account"), Map.of("name", "noor", "city", "Rome"));
        topic.write(INITIAL, graph);
        return topic;
    }

    private void pay(long time, long id, long payer, long amount) {
        topic.put(time, "PAID", new TestGraph.Row(id, List.of("PAID"), payer, 3 - payer, Map.of("amount", amount)));
    }

    private String savepointAt20(Graph graph, String query, JobOptions options) throws Exception {
        pay(5, 1, 1, 100);
        pay(15, 2, 2, 7);
        topic.pass(20);
        try (var job = CLUSTER.start(CLUSTER.durable(2, HEAP), graph, query, options, out)) {
            job.awaitSnapshot(20);
            return job.stopWithSavepoint();
        }
    }

    private void resumeToEnd(String savepoint, String query, JobOptions options) throws Exception {
        topic.end();
        CLUSTER.start(CLUSTER.resuming(savepoint, 3, HEAP), topic.graph(), query, options, out)
                .awaitEnd();
        out.assertWellFormed();
    }

    @Test
    void retainExpiresRowsOnAQuietStream() throws Exception {
        for (boolean keyed : new boolean[] {true, false}) {
            topic = accounts(SourceTiming.live(0, false));
            Transcript windowed = new Transcript();
            pay(5, 4, 1, 100);
            pay(25, 8, 1, 7);
            Graph graph = topic.graph(Map.of("PAID", new TableSettings(keyed, 100)));
            try (var job = CLUSTER.start(CLUSTER.durable(3, ROCKSDB), graph, TOTALS, WATCH, windowed)) {
                job.awaitSnapshot(130);
            }
            assertThat(windowed.at(100)).containsOnlyKeys("[ada, 107]");
            assertThat(windowed.at(110)).containsOnlyKeys("[ada, 7]");
            assertThat(windowed.at(130)).isEmpty();
        }
    }

    @Test
    void lateAndRepeatedChanges() throws Exception {
        pay(15, 1, 1, 100);
        topic.pass(50);
        try (var job = CLUSTER.start(CLUSTER.durable(3, HEAP), topic.graph(), TOTALS, WATCH, out)) {
            job.awaitSnapshot(50);
            pay(15, 1, 1, 100);
            pay(5, 1, 1, 999);
            pay(25, 2, 2, 7);
            topic.pass(90);
            job.awaitSnapshot(90);
            assertThat(Stream.of("changesIn", "lateChanges", "supersededChanges", "rowsOut")
                            .map(job::metric))
                    .containsExactly(6L, 3L, 1L, 2L);
            assertThat(job.metric("stateBytes")).isPositive();
            assertThat(job.metric("snapshotTime")).isEqualTo(3 * 90);
        }
        assertThat(out.changesAt(60)).containsOnly("1 [noor, 7]");
        assertThat(out.at(90)).containsOnlyKeys("[ada, 100]", "[noor, 7]");
    }

    @Test
    void aHaltedStepStaysHaltedUntilItsQueryIsEdited() throws Exception {
        String runaway =
                "MATCH ()-[p:PAID]->() UNWIND range(1, 30) AS i RETURN max(size(range(1, p.amount * i) + [1])) AS n";
        Map<String, Transcript> outputs = Map.of("query", out);
        pay(5, 1, 1, 1_000_000_000);
        topic.pass(10);
        String savepoint;
        try (var job = CLUSTER.start(
                CLUSTER.durable(2, HEAP), CypherJob.plan(topic.graph(), Map.of("query", runaway), WATCH), outputs)) {
            job.await(() -> out.isFailingAt(10));
            savepoint = job.stopWithSavepoint();
        }
        pay(15, 1, 1, 2);
        topic.pass(20);
        try (var job = CLUSTER.start(
                CLUSTER.resuming(savepoint, 1, HEAP),
                CypherJob.plan(topic.graph(), Map.of("query", runaway), WATCH),
                outputs)) {
            job.await(() -> job.metric("snapshotTime") == 20);
            assertThat(job.metric("failing")).isOne();
            savepoint = job.stopWithSavepoint();
        }
        resumeToEnd(savepoint, runaway.replace("30", "10"), WATCH);
        assertThat(out.isFailingAt(20)).isTrue();
        assertThat(out.at(30)).containsOnlyKeys("[21]");
    }

    @Test
    void metricsForEachQueryAndStep() throws Exception {
        pay(5, 1, 1, 100);
        pay(15, 2, 2, 7);
        topic.pass(20);
        Map<String, String> queries = new TreeMap<>(Map.of("totals", TOTALS, "twin", TOTALS));
        Map<String, Transcript> outputs = Map.of("totals", out, "twin", new Transcript());
        try (var job =
                CLUSTER.start(CLUSTER.durable(2, HEAP), CypherJob.plan(topic.graph(), queries, WATCH), outputs)) {
            job.await(() -> outputs.values().stream().allMatch(output -> output.isCompleteThrough(20)));
            job.checkpoint();
            assertThat(job.metric("queryRowsOut")).isEqualTo(4);
            assertThat(job.metric("stepRowsOut")).isGreaterThan(4);
            assertThat(job.metric("stepStateBytes")).isPositive().isLessThan(job.metric("stateBytes"));
            assertThat(job.metric("queryStateBytes")).isGreaterThan(job.metric("stepStateBytes"));
            assertThat(job.metric("failing")).isZero();
        }
    }

    @Test
    void theLagOfAQuietJobFallsAfterARestoreAndARebuild() throws Exception {
        String savepoint = savepointAt20(topic.graph(), TOTALS, WATCH);
        for (String query : List.of(TOTALS, TOTALS.replace("sum", "max"))) {
            try (var job = CLUSTER.start(CLUSTER.resuming(savepoint, 1, HEAP), topic.graph(), query, WATCH, out)) {
                // Without pulses it would only ever grow, or be the age of a snapshot in 1970.
                AtomicLong greatest = new AtomicLong();
                job.await(() -> {
                    long lag = job.metric("snapshotLag");
                    return lag < greatest.getAndAccumulate(lag, Math::max);
                });
            }
        }
    }

    @Test
    void anEditedQueryEmitsOnlyTheDifference() throws Exception {
        String savepoint = savepointAt20(topic.graph(), TOTALS, WATCH);
        pay(45, 3, 2, 60);
        resumeToEnd(savepoint, TOTALS.replace("RETURN", "WHERE p.amount > 50 RETURN"), WATCH);
        assertThat(out.changesAt(30)).containsOnly("-1 [noor, 7]");
        assertThat(out.changesAt(50)).containsOnly("1 [noor, 60]");
    }

    @Test
    void aPendingRebuildSurvivesAnotherSavepoint() throws Exception {
        String edited = "MATCH (a:Account) RETURN a.name AS name, 7 AS total";
        String savepoint = savepointAt20(topic.graph(), TOTALS, WATCH);
        try (var job = CLUSTER.start(CLUSTER.resuming(savepoint, 1, HEAP), topic.graph(), edited, WATCH, out)) {
            savepoint = job.stopWithSavepoint();
        }
        assertThat(out.changesAt(30)).isEmpty();
        resumeToEnd(savepoint, edited, WATCH);
        assertThat(out.changesAt(30)).containsOnly("-1 [ada, 100]", "1 [ada, 7]");
    }

    @Test
    void anEditThatNeedsWhatWasNeverKeptIsRefusedByName() throws Exception {
        String savepoint = savepointAt20(topic.graph(), TOTALS, WATCH);
        String edited = "MATCH (a:Account)-[:KNOWS]->() RETURN a.city AS name, count(*) AS total";
        assertThatThrownBy(() -> resumeToEnd(savepoint, edited, WATCH))
                .rootCause()
                .isInstanceOf(RestoreException.class)
                .hasMessageContainingAll("the property city of Account", "the table KNOWS");
        assertThatThrownBy(() -> resumeToEnd(savepoint, "MATCH (a:Account) RETURN a.name", WATCH))
                .rootCause()
                .hasMessageContaining("[name, total]");
    }

    @Test
    void aStoreThatKeepsAllServesAnyEdit() throws Exception {
        JobOptions options = WATCH.withKeepAll(true);
        topic.put(1, "KNOWS", new TestGraph.Row(9, List.of("KNOWS"), 1, 2, Map.of()));
        String savepoint = savepointAt20(topic.graph(), TOTALS, options);
        resumeToEnd(savepoint, "MATCH (a:Account)-[:KNOWS]->() RETURN a.city AS name, count(*) AS total", options);
        assertThat(out.at(NEVER)).containsOnlyKeys("[Oslo, 1]");
    }

    @Test
    void aStoreThatKeepsAllServesAnyPropertyOfAnOpenTable() throws Exception {
        JobOptions options = WATCH.withKeepAll(true);
        topic = new Topic(TestGraph.OPEN, SourceTiming.live(0, true));
        TestGraph graph = TestGraph.open();
        graph.addNode(List.of("Account"), Map.of("name", "ada", "city", "Oslo"));
        topic.write(INITIAL, graph);
        topic.pass(20);
        String savepoint;
        try (var job =
                CLUSTER.start(CLUSTER.durable(1, HEAP), topic.graph(), "MATCH (a) RETURN a.name AS x", options, out)) {
            job.awaitSnapshot(20);
            savepoint = job.stopWithSavepoint();
        }
        resumeToEnd(savepoint, "MATCH (a:Account) RETURN a.city AS x", options);
        assertThat(out.changesAt(30)).containsOnly("-1 [ada]", "1 [Oslo]");
    }

    @Test
    void filesThatHaveFinishedStayFinishedAcrossAFailureAndAnEdit() throws Exception {
        Topic files = accounts(SourceTiming.FINITE);
        files.end();
        topic = new Topic(SCHEMA, SourceTiming.live(0, true));
        Graph graph = new Graph(SCHEMA, topic.graph().settings(), List.of(files, topic));
        pay(5, 1, 1, 100);
        topic.pass(10);
        String savepoint;
        try (var job = CLUSTER.start(CLUSTER.durable(2, ROCKSDB), graph, TOTALS, WATCH, out)) {
            job.awaitSnapshot(10);
            job.awaitFinishedSources(2);
            job.checkpoint();
            topic.failOnce();
            job.await(() -> out.starts() == 2);
            pay(15, 2, 2, 7);
            topic.pass(20);
            job.awaitSnapshot(20);
            job.awaitFinishedSources(2);
            savepoint = job.stopWithSavepoint();
        }
        topic.pass(30);
        String edited = TOTALS.replace("sum(", "-sum(");
        try (var job = CLUSTER.start(CLUSTER.resuming(savepoint, 3, ROCKSDB), graph, edited, WATCH, out)) {
            job.awaitSnapshot(30);
        }
        assertThat(out.at(20)).containsOnlyKeys("[ada, 100]", "[noor, 7]");
        assertThat(out.at(30)).containsOnlyKeys("[ada, -100]", "[noor, -7]");
    }

    @Test
    void theLastChangeOfAnUnreadTableStillEndsWindows() throws Exception {
        topic = accounts(SourceTiming.FINITE);
        pay(5, 1, 1, 100);
        pay(150, 2, 2, 7);
        topic.put(200, "KNOWS", new TestGraph.Row(9, List.of("KNOWS"), 1, 2, Map.of()));
        topic.end();
        Graph graph = topic.graph(Map.of("PAID", new TableSettings(false, 180)));
        CLUSTER.start(CLUSTER.plain(2, HEAP), graph, TOTALS, JobOptions.batch(), out)
                .awaitEnd();
        assertThat(out.at(INITIAL)).containsOnlyKeys("[noor, 7]");
    }

    @Test
    void aRebuiltPlanThatReadsTheClockComesBackToTheFrontier() throws Exception {
        String due = "MATCH ()-[p:PAID]->() WHERE p.amount <= timestamp() RETURN p.amount AS due";
        String savepoint = savepointAt20(topic.graph(), due, WATCH);
        resumeToEnd(savepoint, due.replace("RETURN", "AND p.amount > 0 RETURN"), WATCH.withUntil(500));
        assertThat(out.changesAt(20)).containsOnly("1 [7]");
        assertThat(out.changesAt(30)).isEmpty();
        assertThat(out.changesAt(100)).containsOnly("1 [100]");
    }

    @Test
    void aQueryThatFailsIsNotRestarted() throws Exception {
        pay(5, 1, 1, 0);
        topic.pass(10);
        String query = "MATCH ()-[p:PAID]->() RETURN 1 / p.amount";
        var job = CLUSTER.start(CLUSTER.durable(2, HEAP), topic.graph(), query, WATCH, out);
        assertThatThrownBy(job::awaitEnd).rootCause().isInstanceOf(EvaluationException.class);
        assertThat(out.starts()).isLessThanOrEqualTo(1);
    }

    @Test
    void aQueryThatReadsNoTableStillRuns() throws Exception {
        CLUSTER.start(CLUSTER.plain(2, HEAP), topic.graph(), "UNWIND [1, 1] AS x RETURN x", WATCH, out)
                .awaitEnd();
        assertThat(out.changesAt(INITIAL)).containsOnly("2 [1]");
    }

    @Test
    void anIncrementalCheckpointFollowsTheChange() throws Exception {
        Random random = new Random(1);
        for (long id = 0; id < 100_000; id++) {
            pay(5, id, 1 + id % 2, random.nextInt());
        }
        topic.pass(10);
        String query = "MATCH (a:Account)-[p:PAID]->() RETURN a.name, p.amount";
        // A compaction can run at any time, and the next checkpoint then uploads all that it has rewritten.
        var settings = CLUSTER.durable(1, ROCKSDB);
        settings.setString("state.backend.rocksdb.compaction.style", "NONE");
        try (var job = CLUSTER.start(settings, topic.graph(), query, WATCH, out)) {
            job.awaitSnapshot(10);
            // Its full size, since an earlier checkpoint may already have uploaded most of it.
            long whole = job.checkpoint().getStateSize();
            for (int i = 0; i < 100; i++) {
                pay(15, random.nextInt(100_000), 1, random.nextInt());
            }
            topic.pass(20);
            job.awaitSnapshot(20);
            assertThat(job.checkpoint().getCheckpointedSize()).isLessThan(whole / 10);
        }
    }

    /** Run with {@code -Dsavepoint.fixture=DIR} to write the fixture of a new format version. */
    @Test
    void aSavepointOfFormatVersionOneRestores() throws Exception {
        topic = accounts(SourceTiming.live(20, true));
        Graph graph = topic.graph(Map.of("PAID", new TableSettings(true, 100)));
        pay(5, 1, 1, 100);
        pay(15, 2, 2, 7);
        pay(35, 3, 1, 1);
        topic.pass(40);
        String target = System.getProperty("savepoint.fixture");
        if (target != null) {
            try (var job = CLUSTER.start(CLUSTER.durable(2, HEAP), graph, TOTALS, WATCH, new Transcript())) {
                job.awaitSnapshot(20);
                FileUtils.copy(
                        new org.apache.flink.core.fs.Path(job.stopWithSavepoint()),
                        new org.apache.flink.core.fs.Path(target),
                        false);
            }
        }
        String fixture = target != null
                ? target
                : Path.of(getClass().getResource("savepoint-1").toURI()).toString();
        pay(55, 1, 1, 50);
        topic.end();
        CLUSTER.start(CLUSTER.resuming(fixture, 3, ROCKSDB), graph, TOTALS, WATCH.withUntil(120), out)
                .awaitEnd();
        assertThat(out.changesAt(30)).isEmpty();
        assertThat(out.changesAt(40)).containsOnly("-1 [ada, 100]", "1 [ada, 101]");
        assertThat(out.changesAt(60)).containsOnly("-1 [ada, 101]", "1 [ada, 51]");
        assertThat(out.changesAt(120)).containsOnly("-1 [noor, 7]");
    }
}
