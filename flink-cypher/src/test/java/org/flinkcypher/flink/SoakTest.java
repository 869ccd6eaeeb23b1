package org.flinkcypher.flink;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.LiveGraph;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.live.QueryRequest;
import org.flinkcypher.testing.Dice;
import org.flinkcypher.testing.Scenario;
import org.flinkcypher.testing.Scenario.Snapshot;
import org.flinkcypher.testing.TestGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Jobs that fail at random moments, between checkpoints every few milliseconds, and are rescaled, while queries come, go
 * and replace each other. Every snapshot that they show must be the naive evaluator's. {@code -Dsoak.failures=1000} runs on
 * until so many have been injected, and {@code -Dsoak.seed=N} starts elsewhere.
 */
class SoakTest {
    private static final int FAILURES = Integer.getInteger("soak.failures", 8);
    private static final int SNAPSHOTS = 24;
    private static final JobOptions WATCH = JobOptions.continuous(Duration.ofMillis(Scenario.EVERY));
    private static final String WRONG = "MATCH (a) RETURN b";

    /** All have the same columns, so that they can replace each other. The last fails in some snapshots. */
    private static final List<String> QUERIES = List.of(
            "MATCH (a)-[:R]->(b)-[:R]->(c) RETURN a.id AS x, count(*) AS y",
            "MATCH (a)-[:R]->(b)-[:R]->(c)-[:R]->(a) RETURN a.id AS x, c.v AS y",
            "MATCH (a) OPTIONAL MATCH (a)-[r:R]->(b) WHERE r.v > a.v RETURN a.id AS x, max(b.v) AS y",
            "MATCH (a)-[:R]->(b) WHERE NOT (b)-[:R]->(a) RETURN a.v AS x, count(DISTINCT b) AS y ORDER BY y DESC, x LIMIT 3",
            "MATCH (a {id: 1})-[:R*]->(b) RETURN DISTINCT b.id AS x, b.v AS y",
            "MATCH (a)-[r:R]->(b) WHERE a.id = 2 RETURN b.id AS x, 12 / (r.v - b.v) AS y");

    @RegisterExtension
    static final TestCluster CLUSTER = new TestCluster();

    private Dice dice;
    private List<TestGraph> history;
    private final Map<String, Scenario> expected = new HashMap<>();
    private Topic topic;
    private int failures;

    @Test
    void everySnapshotIsExact() throws Exception {
        for (long seed = Long.getLong("soak.seed", 0); failures < FAILURES; seed += 2) {
            begin(seed);
            withQueriesThatComeAndGo();
            begin(seed + 1);
            withFixedQueries();
        }
    }

    private void withQueriesThatComeAndGo() throws Exception {
        RequestLog log = new RequestLog();
        log.requests.add(LiveGraph.once("wrong", WRONG, Map.of("notALong", 1)));
        Runnable ask = () -> {
            String query = dice.of(QUERIES);
            String name = "followed " + dice.below(3);
            String fresh = "query " + log.requests.size();
            log.requests.addAll(dice.pick(
                    List.of(LiveGraph.follow(name, query, Map.of())),
                    List.of(LiveGraph.once(fresh, query, Map.of())),
                    List.of(LiveGraph.follow(fresh, query, Map.of())),
                    List.of(LiveGraph.follow(fresh, query, Map.of()), LiveGraph.drop(fresh))));
        };
        run(environment -> log.addTo(environment, topic.graph(), WATCH), log::starts, ask, log::end);
        assertThat(log.answersTo("wrong")).isNotEmpty().allMatch(ResultMessage.Failing.class::isInstance);
        log.requests.stream()
                .filter(request -> !request.text().equals(WRONG))
                .collect(Collectors.groupingBy(QueryRequest::name))
                .forEach((name, requests) -> check(requests, log.answersTo(name)));
    }

    private void withFixedQueries() throws Exception {
        Map<String, String> queries = new TreeMap<>();
        QUERIES.stream()
                .filter(query -> dice.percent(70) || query.equals(QUERIES.get(0)))
                .forEach(query -> queries.put("query " + queries.size(), query));
        Map<String, Transcript> outputs = Maps.toMap(queries.keySet(), name -> new Transcript());
        CypherJob job = CypherJob.plan(topic.graph(), queries, WATCH).isolatingFailures();
        run(
                environment -> job.addTo(environment)
                        .forEach(output -> outputs.get(output.schema().name()).attach(output)),
                outputs.get("query 0")::starts,
                () -> {},
                () -> {});
        queries.forEach((name, query) -> {
            outputs.get(name).assertWellFormed();
            check(
                    List.of(LiveGraph.follow(name, query, Map.of())),
                    outputs.get(name).messages());
        });
    }

    private void run(Consumer<StreamExecutionEnvironment> build, IntSupplier starts, Runnable ask, Runnable end)
            throws Exception {
        String savepoint = null;
        write(0);
        for (int written = 1; written < SNAPSHOTS; ) {
            Configuration settings = settings(savepoint);
            StreamExecutionEnvironment environment = new StreamExecutionEnvironment(settings);
            build.accept(environment);
            int before = starts.getAsInt();
            try (var job = CLUSTER.start(environment)) {
                job.await(() -> starts.getAsInt() > before);
                for (int stop = Math.min(SNAPSHOTS, written + SNAPSHOTS / 2); written < stop; written++) {
                    write(written);
                    ask.run();
                    Thread.sleep(dice.below(25));
                    if (dice.percent(20)) {
                        int started = starts.getAsInt();
                        failures++;
                        topic.failOnce();
                        job.await(() -> starts.getAsInt() > started);
                    }
                }
                if (written < SNAPSHOTS) {
                    savepoint = job.stopWithSavepoint();
                } else {
                    end.run();
                    topic.end();
                    job.awaitEnd();
                }
            }
        }
    }

    private Configuration settings(String savepoint) {
        int parallelism = dice.pick(1, 2, 3, 4, 8);
        String backend = dice.percent(25) ? TestCluster.ROCKSDB : TestCluster.HEAP;
        return (savepoint == null
                        ? CLUSTER.durable(parallelism, backend)
                        : CLUSTER.resuming(savepoint, parallelism, backend))
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(15))
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, SNAPSHOTS);
    }

    private void write(int snapshot) {
        long time = expected.get(QUERIES.get(0)).snapshots().get(snapshot).time();
        topic.write(time, history.get(snapshot));
        topic.pass(time);
    }

    /** Each mark must be true of one of the queries asked under the name, and the last of the last query at the end. */
    private void check(List<QueryRequest> requests, List<ResultMessage> messages) {
        List<String> texts = requests.stream()
                .map(QueryRequest::text)
                .filter(text -> !text.isEmpty())
                .toList();
        for (ResultMessage mark : messages) {
            if (!(mark instanceof ResultMessage.Rows)) {
                Optional<Map<String, Long>> shown = mark instanceof ResultMessage.Complete
                        ? Optional.of(sum(messages, mark.time()))
                        : Optional.empty();
                assertThat(shown)
                        .as("%s at %d", requests, mark.time())
                        .isIn(texts.stream()
                                .map(text -> answer(text, mark.time()))
                                .toList());
            }
        }
        QueryRequest last = Iterables.getLast(requests);
        if (last.kind() != QueryRequest.Kind.DROP) {
            assertThat(messages).as("%s", requests).isNotEmpty();
        }
        if (last.kind() == QueryRequest.Kind.ONCE) {
            assertThat(messages)
                    .as("%s", requests)
                    .filteredOn(ResultMessage.Complete.class::isInstance)
                    .hasSizeLessThan(2);
        }
        if (last.kind() == QueryRequest.Kind.FOLLOW) {
            answer(last.text(), Snapshots.NEVER)
                    .ifPresent(rows -> assertThat(sum(messages, Snapshots.NEVER))
                            .as("%s", requests)
                            .isEqualTo(rows));
        }
    }

    private Optional<Map<String, Long>> answer(String query, long time) {
        Scenario scenario = expected.get(query);
        Snapshot snapshot = scenario.snapshots().get((int) Math.min(SNAPSHOTS - 1, Math.max(0, time / Scenario.EVERY)));
        return snapshot.rows().map(scenario.answers()::bag);
    }

    private Map<String, Long> sum(List<ResultMessage> messages, long time) {
        return Transcript.sum(messages, time, expected.get(QUERIES.get(0)).answers()::row);
    }

    private void begin(long seed) {
        dice = new Dice(seed);
        history = new ArrayList<>();
        TestGraph graph = TestGraph.open();
        while (history.size() < SNAPSHOTS) {
            for (int left = history.isEmpty() ? 40 : 4; left > 0; left--) {
                long node = dice.below(9);
                graph.putNode(TestGraph.NODES, node, List.of(), Map.of("id", node, "v", (long) dice.below(5)));
                graph.putRelationship(
                        TestGraph.RELATIONSHIPS,
                        100 + dice.below(14),
                        "R",
                        dice.below(9),
                        dice.below(9),
                        Map.of("v", (long) dice.below(9)));
            }
            graph.delete(TestGraph.NODES, dice.below(9));
            graph.delete(TestGraph.RELATIONSHIPS, 100 + dice.below(14));
            history.add(graph.copy());
        }
        QUERIES.forEach(query -> expected.put(query, Scenario.of(query, history)));
        topic = new Topic(TestGraph.OPEN, SourceTiming.live(0, true));
    }
}
