package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The job jar on a JobManager and two TaskManagers, each a process of its own, driven by Flink's client. */
class ClusterIT extends KafkaScene {
    private static final Path JOB_JAR = Path.of("target/flink-cypher-job.jar").toAbsolutePath();

    private FlinkCluster cluster;
    private List<String> running = List.of();

    @Test
    void theJobJarHoldsNoFlink() throws IOException {
        try (ZipFile jar = new ZipFile(JOB_JAR.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .isNotEmpty()
                    .noneMatch(name -> name.startsWith("org/apache/flink/"));
        }
    }

    /** Two jobs answer one query side by side: into a topic on RocksDB, and into files on the heap. */
    @ParameterizedTest
    @MethodSource("org.flinkcypher.jobs.kafka.Flink#underTest")
    void outputIsExactlyOnceThroughAKillAndARescale(Flink flink) throws Exception {
        define(Payments.DEFINITION, Payments.PARTITIONS);
        Files.writeString(folder.resolve("totals.cypher"), Payments.QUERY);
        create("changes", 2, Map.of());
        List<String> toTopic = List.of("--out", address("changes"), "--kafka", "request.timeout.ms=120000");
        List<String> toFiles = List.of("--out", "out", "--format", "jsonl", "--marks", "--state", "heap");
        try (FlinkCluster started = new FlinkCluster(flink, folder, clusterSettings(), List.of());
                var producer = broker.producer(Map.of())) {
            cluster = started;
            cluster.startTaskManager();
            cluster.startTaskManager();
            Payments payments = new Payments(producer, topic("accounts"), topic("payments"));
            payments.advance(16);
            cluster.awaitTaskManagers();
            submit(List.of(submission(List.of("-p", "2"), toTopic), submission(List.of("-p", "2"), toFiles)));
            awaitOutputThrough(payments);
            checkWhatTheDashboardShows(running.get(0));

            await().until(() -> {
                payments.advance(1);
                return hasUncommittedRows();
            });
            cluster.killTaskManager();
            payments.advance(12);
            cluster.startTaskManager();
            awaitOutputThrough(payments);
            for (String job : running) {
                assertThat(cluster.get("/jobs/" + job + "/checkpoints")
                                .at("/counts/restored")
                                .asInt())
                        .isPositive();
            }

            payments.advance(6);
            List<String> savepoints =
                    cluster
                            .flink(
                                    Map.of(),
                                    running.stream()
                                            .map(job -> List.of("stop", job))
                                            .toList())
                            .stream()
                            .map(output -> find("Path: (\\S+)", output))
                            .toList();
            payments.advance(8);
            cluster.awaitTaskManagers();
            submit(List.of(
                    submission(List.of("-p", "3", "-s", savepoints.get(0)), toTopic),
                    submission(List.of("-p", "1", "-s", savepoints.get(1)), toFiles)));
            payments.advance(8);
            long last = awaitOutputThrough(payments);
            checkEverySnapshot(payments, last);

            send("payments", 1, null, null, "not a row");
            for (String job : running) {
                ChildJvm.await().until(() -> state(job).equals("FAILED"));
                assertThat(cluster.get("/jobs/" + job + "/exceptions").toString())
                        .containsPattern("Topic payments-\\d+, partition 1, offset \\d+: The record is not JSON");
            }
            checkAnAttachedQuery(payments, last);
            assertThat(cluster.logs()).contains("Triggering checkpoint").doesNotContain(Broker.PASSWORD);
        }
    }

    private String clusterSettings() {
        return """
                state.backend.type: rocksdb
                execution.checkpointing.interval: 2s
                execution.checkpointing.unaligned.enabled: true
                execution.checkpointing.dir: %s
                execution.checkpointing.savepoint-dir: %s
                taskmanager.load-balance.mode: SLOTS
                """.formatted(
                        folder.resolve("checkpoints").toUri(),
                        folder.resolve("savepoints").toUri());
    }

    private static List<String> submission(List<String> flinkOptions, List<String> options) {
        List<String> command = new ArrayList<>(List.of("run", "-d"));
        command.addAll(flinkOptions);
        command.addAll(List.of(JOB_JAR.toString(), "watch", "-f", "totals.cypher", "--graph", "graph.yaml"));
        command.addAll(options);
        return command;
    }

    private void submit(List<List<String>> commands) throws Exception {
        Map<String, String> secrets =
                Map.of("KAFKA_SERVERS", broker.securedServers(), "KAFKA_PASSWORD", Broker.PASSWORD);
        running = cluster.flink(secrets, commands).stream()
                .map(output -> find("JobID (\\p{XDigit}{32})", output))
                .toList();
    }

    private ConditionFactory await() {
        return ChildJvm.await().failFast(() -> {
            for (String job : running) {
                assertThat(state(job))
                        .as(cluster.get("/jobs/" + job + "/exceptions").toString())
                        .isNotIn("FAILED", "FINISHED", "CANCELED");
            }
        });
    }

    private String state(String job) throws Exception {
        return cluster.get("/jobs/" + job + "/status").path("status").asText();
    }

    private boolean hasUncommittedRows() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("out/totals"))) {
            return files.anyMatch(file -> file.toString().contains(".inprogress."));
        }
    }

    /** Waits until every job has committed the last snapshot that the input so far closes, and returns its time. */
    private long awaitOutputThrough(Payments payments) {
        long last = (payments.time() - 501) / 1000 * 1000;
        await().untilAsserted(() -> {
            assertThat(filesSoFar().complete()).isEqualTo(last);
            assertThat(Changelog.of(committedValues("changes")).lines())
                    .isEqualTo(filesSoFar().lines());
        });
        return last;
    }

    private void checkEverySnapshot(Payments payments, long last) throws Exception {
        define(
                Payments.DEFINITION
                        .replace("${KAFKA_SERVERS}", broker.securedServers())
                        .replace("${KAFKA_PASSWORD}", Broker.PASSWORD),
                0);
        Changelog changes = Changelog.of(committedValues("changes"));
        assertThat(changes.lines()).map(line -> line.time() + " " + line.row()).doesNotHaveDuplicates();
        for (long snapshot = 1000; snapshot <= last; snapshot += 1000) {
            assertThat(changes.rowsAsOf(snapshot))
                    .as("snapshot %d", snapshot)
                    .isNotEmpty()
                    .isEqualTo(payments.answerAsOf(snapshot))
                    .containsExactlyInAnyOrderElementsOf(
                            query(Payments.QUERY, "--as-of", Long.toString(snapshot), "-p", "1"));
        }
    }

    /** The broken record is still in the topic. */
    private void checkAnAttachedQuery(Payments payments, long time) throws Exception {
        String command = "query -f totals.cypher --graph graph.yaml --format jsonl --dead-letters dead --as-of " + time;
        List<String> arguments = new ArrayList<>(List.of("run", JOB_JAR.toString()));
        arguments.addAll(List.of(command.split(" ")));
        assertThat(cluster.flink(Map.of(), List.of(arguments)).get(0).lines())
                .map(line -> Changelog.values(Changelog.parse(line)))
                .containsExactlyInAnyOrderElementsOf(payments.answerAsOf(time));
        assertThat(TopicFailuresTest.committedLines(folder.resolve("dead")))
                .singleElement()
                .asString()
                .contains("not a row");
    }

    private void checkWhatTheDashboardShows(String job) throws Exception {
        JsonNode details = cluster.get("/jobs/" + job);
        assertThat(details.path("name").asText()).isEqualTo("flink-cypher watch totals");
        assertThat(details.path("vertices").findValuesAsText("name").toString())
                .contains("topic " + topic("payments"), "Clock", "Worker", "Result", "Write totals to topic");
        assertThat(cluster.get("/jobs/" + job + "/checkpoints/config").toString())
                .contains("RocksDB", "\"interval\":2000", "\"unaligned_checkpoints\":false");
        for (String page : List.of("", "/config", "/plan", "/jobmanager/config")) {
            assertThat(cluster.get("/jobs/" + job + page).toString()).doesNotContain(Broker.PASSWORD, "errors");
        }
        await().untilAsserted(() -> {
            StringBuilder metrics = new StringBuilder();
            for (JsonNode vertex : details.path("vertices")) {
                metrics.append(cluster.get(
                        "/jobs/" + job + "/vertices/" + vertex.path("id").asText() + "/metrics"));
            }
            assertThat(metrics)
                    .contains("changesIn", "rowsOut", "lateChanges", "snapshotLag", "stateBytes", "pendingRecords");
        });
    }

    private Changelog filesSoFar() throws IOException {
        return Changelog.of(TopicFailuresTest.committedLines(folder.resolve("out/totals")));
    }

    static String find(String pattern, String text) {
        Matcher match = Pattern.compile(pattern).matcher(text);
        assertThat(match.find()).as(text).isTrue();
        return match.group(1);
    }
}
