package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** The manual's script in Flink's own SQL client, on a cluster that has nothing of ours but one jar in its lib folder. */
class SqlClientIT extends KafkaScene {
    private static final Path JAR = Path.of("sql/target/flink-cypher-sql.jar").toAbsolutePath();
    private static final String DEFINITION = """
        nodes:
          - {label: Account, key: id, source: {topic: accounts, servers: "localhost:9092"}}
        relationships:
          - type: PAID
            source: {topic: payments, servers: "localhost:9092"}
            from: {label: Account, column: payer}
            to: {label: Account, column: payee}
            key: id
        """;

    private FlinkCluster cluster;
    private String script;
    private String job;

    @Test
    void theJarHoldsOnlyClassesUnderOurOwnName() throws IOException {
        try (ZipFile jar = new ZipFile(JAR.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("org/flinkcypher/"));
            // Relocation misses the signature of a serializable lambda, which then cannot be read back.
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().contains("/shaded/")) {
                    assertThat(new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1))
                            .as(entry.getName())
                            .doesNotContain("Lcom/google/", "Lcom/fasterxml/", "Lcom/carrotsearch/");
                }
            }
        }
    }

    @Test
    void aScriptAgreesWithQueryThroughDeletesAStopAndAResume() throws Exception {
        define(DEFINITION, 2);
        create("report", 1, Map.of());
        script = Pattern.compile("'topic' = '(\\w+)'")
                .matcher(ClusterIT.find("(?s)```sql\n(.*?)```", Files.readString(Path.of("../docs/sql.md"))))
                .replaceAll(named -> "'topic' = '" + topic(named.group(1)) + "'")
                .replace("localhost:9092", broker.servers());
        try (FlinkCluster started = new FlinkCluster(
                Flink.NEWEST,
                folder,
                "execution.checkpointing.dir: " + folder.resolve("checkpoints").toUri(),
                List.of(),
                JAR.toString(),
                Path.of("target/sql-client").toAbsolutePath() + "/*")) {
            cluster = started;
            cluster.startTaskManager();
            for (int account = 1; account <= 9; account++) {
                put("accounts", account, "'name':'n" + account + "'");
            }
            // A chain from 1 to 6, and apart from it 8 and 9.
            for (int payer : List.of(1, 2, 3, 4, 5, 8)) {
                pay(payer, payer, payer + 1);
            }
            submit("SET 'parallelism.default' = '2';");
            awaitReport("1 n1 3", "2 n2 3", "3 n3 3", "4 n4 2", "5 n5 1", "8 n8 1");
            put("payments", 3, null);
            awaitReport("1 n1 2", "2 n2 1", "4 n4 2", "5 n5 1", "8 n8 1");

            String savepoint = ClusterIT.find(
                    "Path: (\\S+)",
                    cluster.flink(
                                    Map.of(),
                                    List.of(List.of("stop", "-p", folder.toUri().toString(), job)))
                            .get(0));
            int written = broker.committed(topic("report")).size();
            put("accounts", 6, null);
            put("accounts", 2, "'name':'renamed'");
            pay(6, 3, 7);
            submit("SET 'parallelism.default' = '3';\nSET 'execution.state-recovery.path' = '" + savepoint + "';");
            awaitReport("1 n1 3", "2 renamed 2", "3 n3 1", "4 n4 1", "8 n8 1");

            assertThat(query(ClusterIT.find("(?s)'query' = '(.*?)'", script)))
                    .containsExactlyInAnyOrderElementsOf(report());
            List<ConsumerRecord<String, String>> records = broker.committed(topic("report"));
            assertThat(records.subList(written, records.size()))
                    .as("What a start from nothing would write again")
                    .noneMatch(record -> record.key().contains("8"));
            assertThat(records)
                    .as("An update is no delete")
                    .noneMatch(record -> record.key().contains("1") && record.value() == null);
        }
    }

    private void pay(int id, int payer, int payee) throws Exception {
        put("payments", id, "'payer':" + payer + ",'payee':" + payee + ",'amount':5");
    }

    /** Without fields, a tombstone. */
    private void put(String topic, int id, String fields) throws Exception {
        send(topic, id % 2, null, "{'id':" + id + "}", fields == null ? null : "{'id':" + id + "," + fields + "}");
    }

    private void submit(String settings) throws Exception {
        Path file = Files.writeString(folder.resolve("script.sql"), settings + "\n" + script);
        List<String> arguments = List.of(
                "embedded",
                "-f",
                file.toString(),
                "-hist",
                folder.resolve("history").toString());
        try (ChildJvm client = cluster.client("org.apache.flink.table.client.SqlClient", Map.of(), arguments)) {
            assertThat(client.exitStatus()).as(client.errors()).isZero();
            job = ClusterIT.find("Job ID: (\\p{XDigit}{32})", client.output());
        }
    }

    private void awaitReport(String... rows) {
        ChildJvm.await()
                .failFast(() -> assertThat(
                                cluster.get("/jobs/" + job + "/exceptions").at("/exceptionHistory/entries"))
                        .isEmpty())
                .untilAsserted(() -> assertThat(report()).containsExactlyInAnyOrder(rows));
    }

    /** The newest value of each key. */
    private Collection<String> report() {
        Map<String, String> rows = new HashMap<>();
        for (ConsumerRecord<String, String> record : broker.committed(topic("report"))) {
            rows.compute(
                    record.key(),
                    (key, before) -> record.value() == null ? null : Changelog.values(Changelog.parse(record.value())));
        }
        return rows.values();
    }
}
