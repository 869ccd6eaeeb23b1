package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.flinkcypher.jobs.cli.Main;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Transfers in PostgreSQL reach a job through Debezium and Kafka, while the connector is paused and killed and the job is
 * killed. No snapshot may show a balance that differs from the sum of its payments.
 */
@EnabledIfSystemProperty(
        named = "postgres",
        matches = "failures",
        disabledReason = "-Dpostgres=failures runs it, and needs PostgreSQL")
class PostgresTest extends KafkaScene {
    private static final String SCHEMA = """
            CREATE TABLE accounts (id int PRIMARY KEY, balance numeric(12, 2) NOT NULL);
            CREATE TABLE payments (id bigserial PRIMARY KEY, payer int NOT NULL, payee int NOT NULL, amount numeric(12, 2) NOT NULL);
            CREATE TABLE unread (id bigserial PRIMARY KEY);
            INSERT INTO accounts SELECT generate_series(1, 200), 0""";

    /** Accounts are locked in the order of their ids, so that transfers never deadlock. */
    private static final String TRANSFER = """
            \\set low random(1, 100)
            \\set high random(101, 200)
            \\set cents random(-50000, 50000)
            BEGIN;
            UPDATE accounts SET balance = balance - :cents / 100.0 WHERE id = :low;
            INSERT INTO payments (payer, payee, amount) VALUES (:low, :high, :cents / 100.0);
            INSERT INTO unread DEFAULT VALUES;
            UPDATE accounts SET balance = balance + :cents / 100.0 WHERE id = :high;
            END;
            """;

    private static final String UNBALANCED = """
            MATCH (a:Account)
            OPTIONAL MATCH (a)<-[received:PAID]-()
            WITH a, sum(received.amount) AS received
            OPTIONAL MATCH (a)-[paid:PAID]->()
            WITH a, received, sum(paid.amount) AS paid
            WHERE a.balance <> received - paid
            RETURN a.id""";

    private static final String BALANCES =
            "MATCH (a:Account) RETURN a.id, toString(a.balance), COUNT { (a)-[:PAID]-() }";
    private static final String BALANCES_IN_SQL =
            "SELECT id, balance, (SELECT count(*) FROM payments WHERE a.id IN (payer, payee)) FROM accounts a";

    private final String database = "bank" + UUID.randomUUID().toString().substring(0, 8);

    @ParameterizedTest(name = "metadata: {0}, partitions: {1}")
    @CsvSource({"true, 1", "true, 3", "false, 3"})
    void noSnapshotShowsHalfATransfer(boolean metadata, int partitions) throws Exception {
        try (Postgres postgres = new Postgres()) {
            postgres.query(SCHEMA);
            writeFiles(postgres, metadata, partitions);
            Process transfers = new ProcessBuilder(postgres.client(
                            "pgbench",
                            "-n",
                            "-c",
                            "4",
                            "-R",
                            "100",
                            "-T",
                            "1200",
                            "-f",
                            folder.resolve("transfer.sql").toString(),
                            Postgres.USER))
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("pgbench.log").toFile())
                    .start();
            ChildJvm connector = Postgres.connector(folder);
            ChildJvm job = null;
            try {
                connector
                        .awaitWhileAlive()
                        .until(() -> broker.admin().listTopics().names().get().contains(database + ".public.unread"));
                job = job();
                awaitMoreChanges(job);
                Thread.sleep(10_000);
                // Without metadata, only a short gap is promised to be safe.
                pause(connector, metadata ? 20_000 : 500);
                awaitMoreChanges(job);
                job.close();
                job = job("--resume", "state");
                awaitMoreChanges(job);
                if (metadata) {
                    connector.close();
                    connector = Postgres.connector(folder);
                    Thread.sleep(10_000);
                    awaitMoreChanges(job);
                }
                transfers.destroy();
                transfers.waitFor();
                List<String> expected = postgres.query(BALANCES_IN_SQL);
                job.awaitWhileAlive()
                        .untilAsserted(() ->
                                assertThat(output("balances").rows()).containsExactlyInAnyOrderElementsOf(expected));
                assertThat(output("unbalanced").lines()).isEmpty();
                assertThat(query(BALANCES)).containsExactlyInAnyOrderElementsOf(expected);
                System.out.printf(
                        "%s transfers, %d snapshots with changes, no alert%n%s",
                        postgres.query("SELECT count(*) FROM payments").get(0),
                        output("balances").lines().stream()
                                .map(Changelog.Line::time)
                                .distinct()
                                .count(),
                        job.errors());
            } finally {
                transfers.destroy();
                connector.close();
                if (job != null) {
                    job.close();
                }
            }
        }
    }

    private void writeFiles(Postgres postgres, boolean metadata, int partitions) throws IOException {
        Files.writeString(folder.resolve("transfer.sql"), TRANSFER);
        Files.writeString(folder.resolve("unbalanced.cypher"), UNBALANCED);
        Files.writeString(folder.resolve("balances.cypher"), BALANCES);
        Files.writeString(graph(), """
            nodes: [{label: Account, key: id, source: {topic: %1$s.public.accounts, servers: '%2$s', format: debezium}}]
            relationships:
              - type: PAID
                key: id
                source: {topic: %1$s.public.payments, servers: '%2$s', format: debezium}
                from: {label: Account, column: payer}
                to: {label: Account, column: payee}
            """.formatted(database, broker.servers()));
        Files.writeString(folder.resolve("worker.properties"), """
            bootstrap.servers=%s
            listeners=http://127.0.0.1:%d
            key.converter=org.apache.kafka.connect.json.JsonConverter
            value.converter=org.apache.kafka.connect.json.JsonConverter
            offset.storage.file.filename=offsets
            offset.flush.interval.ms=15000
            plugin.discovery=service_load
            """.formatted(broker.servers(), ChildJvm.freePort()));
        Files.writeString(folder.resolve("connector.properties"), """
            name=%1$s
            connector.class=io.debezium.connector.postgresql.PostgresConnector
            plugin.name=pgoutput
            database.hostname=127.0.0.1
            database.port=%2$d
            database.user=%3$s
            database.dbname=%3$s
            topic.prefix=%1$s
            provide.transaction.metadata=%4$b
            topic.creation.default.replication.factor=1
            topic.creation.default.partitions=%5$d
            """.formatted(
                        database, postgres.port(), Postgres.USER, metadata, partitions));
    }

    private ChildJvm job(String... more) throws IOException {
        List<String> arguments = new ArrayList<>(Splitter.on(' ')
                .splitToList(
                        "watch --graph graph.yaml -f unbalanced.cypher balances.cypher --every 100ms -p 2 --format jsonl --out out"
                                + " --checkpoints state --checkpoint-every 2s"));
        arguments.addAll(List.of(more));
        return new ChildJvm(
                folder, ChildJvm.TEST_CLASSPATH, List.of("-Xmx1g"), Map.of(), Main.class.getName(), arguments);
    }

    private static void pause(ChildJvm process, long millis) throws IOException, InterruptedException {
        Postgres.run(List.of("kill", "-STOP", Long.toString(process.pid())));
        Thread.sleep(millis);
        Postgres.run(List.of("kill", "-CONT", Long.toString(process.pid())));
    }

    /** Waits until the output has a snapshot from after this call. */
    private void awaitMoreChanges(ChildJvm job) {
        long now = System.currentTimeMillis();
        job.awaitWhileAlive()
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> output("balances").lines().stream().anyMatch(line -> line.time() > now));
    }

    private Changelog output(String query) throws IOException {
        Path parts = folder.resolve("out").resolve(query);
        List<String> lines = new ArrayList<>();
        if (Files.exists(parts)) {
            try (Stream<Path> files = Files.list(parts)) {
                for (Path part : files.filter(
                                file -> file.getFileName().toString().startsWith("part-"))
                        .toList()) {
                    lines.addAll(Files.readAllLines(part));
                }
            }
        }
        return Changelog.of(lines);
    }
}
