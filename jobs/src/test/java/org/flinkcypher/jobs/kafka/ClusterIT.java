package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/** The job jar on a JobManager and two TaskManagers, each a process of its own, driven by Flink's client. */
class ClusterIT extends KafkaScene {
    private static final Path JOB_JAR = Path.of("target/flink-cypher-job.jar").toAbsolutePath();

    private FlinkCluster cluster;
    private final List<String> running = new ArrayList<>();

    @Test
    void theJobJarHoldsNoFlinkButItsKafkaConnector() throws IOException {
        try (ZipFile jar = new ZipFile(JOB_JAR.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.matches("org/apache/flink/.*\\.class")))
                    .isNotEmpty()
                    .filteredOn(name -> !name.contains("/kafka/"))
                    .allMatch(name -> name.endsWith("/JSONKeyValueDeserializationSchema.class"));
        }
    }

    /** Three jobs answer one query side by side: as changes in a topic, as files, and as upserts. */
    @Test
    void outputIsExactlyOnceThroughAKillAndARescale() throws Exception {
        define(Payments.DEFINITION, Payments.PARTITIONS);
        Files.writeString(folder.resolve("totals.cypher"), Payments.QUERY);
        create("changes", 2, Map.of());
        create("upserts", 2, Map.of());
        List<List<String>> jobs = List.of(
                List.of("--out", address("changes")),
                List.of("--out", folder.resolve("out").toString(), "--format", "jsonl", "--marks", "--state", "heap"),
                List.of("--out", address("upserts"), "--key", "payee"));
        try (FlinkCluster started = new FlinkCluster(folder, clusterSettings());
                var producer = broker.producer(Map.of())) {
            cluster = started;
            cluster.startTaskManager();
            cluster.startTaskManager();
            Payments payments = new Payments(producer, topic("accounts"), topic("payments"));
            payments.advance(16);
            cluster.awaitTaskManagers();
            for (List<String> job : jobs) {
                running.add(submit(List.of("-p", "2"), job));
            }
            awaitOutputThrough(payments);
            checkWhatTheDashboardShows(running.get(0));

            await().until(() -> {
                payments.advance(1);
                return hasOpenTransaction();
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

            List<String> savepoints = new ArrayList<>();
            for (String job : running) {
                payments.advance(3);
                savepoints.add(find("Path: (\\S+)", cluster.flink(Map.of(), List.of("stop", job))));
            }
            running.clear();
            payments.advance(8);
            for (int job = 0; job < jobs.size(); job++) {
                running.add(submit(List.of("-p", job == 0 ? "3" : "1", "-s", savepoints.get(job)), jobs.get(job)));
            }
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

    private String submit(List<String> flinkOptions, List<String> options) throws Exception {
        List<String> command = new ArrayList<>(List.of("run", "-d"));
        command.addAll(flinkOptions);
        command.addAll(List.of(JOB_JAR.toString(), "watch", "-f", "totals.cypher", "--graph", "graph.yaml"));
        command.addAll(options);
        command.addAll(List.of("--kafka", "request.timeout.ms=120000"));
        Map<String, String> secrets =
                Map.of("KAFKA_SERVERS", broker.securedServers(), "KAFKA_PASSWORD", Broker.PASSWORD);
        return find("JobID (\\p{XDigit}{32})", cluster.flink(secrets, command));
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

    private boolean hasOpenTransaction() throws Exception {
        return !broker.admin()
                .listTransactions(new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)))
                .all()
                .get()
                .isEmpty();
    }

    /** Waits until every job has committed the last snapshot that the input so far closes, and returns its time. */
    private long awaitOutputThrough(Payments payments) {
        long last = (payments.time() - 501) / 1000 * 1000;
        await().untilAsserted(() -> {
            assertThat(filesSoFar().complete()).isEqualTo(last);
            assertThat(Changelog.of(committedValues("changes")).lines())
                    .isEqualTo(filesSoFar().lines());
            assertThat(upsertedRows()).isEqualTo(payments.answerAsOf(last));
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
        assertThat(cluster.flink(Map.of(), arguments).lines())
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
                .contains("topic " + topic("payments"), "Clock", "Graph store", "Result", "Write totals to topic");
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

    /** What an upsert consumer holds. A record that changes nothing has been written twice. */
    private List<String> upsertedRows() {
        Map<String, String> rows = new HashMap<>();
        for (ConsumerRecord<String, String> record : broker.committed(topic("upserts"))) {
            String before = record.value() == null ? rows.remove(record.key()) : rows.put(record.key(), record.value());
            assertThat(before).isNotEqualTo(record.value());
        }
        return rows.values().stream()
                .map(row -> Changelog.values(Changelog.parse(row)))
                .sorted()
                .toList();
    }

    private static String find(String pattern, String text) {
        Matcher match = Pattern.compile(pattern).matcher(text);
        assertThat(match.find()).as(text).isTrue();
        return match.group(1);
    }
}
