package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.flinkcypher.jobs.cli.Invocation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Release 0.1.0 wrote the fixtures from {@code graph.yaml}, and read its decimals as floats: a savepoint of each backend
 * under the queries below, and a snapshot.
 */
class DecimalMigrationTest extends KafkaScene {
    private static final Path FIXTURES =
            Path.of("src/test/resources/org/flinkcypher/jobs/kafka/decimals-1").toAbsolutePath();
    private static final String SUMS = "MATCH (p:Payment) WHERE p.id < 3 OR p.id > 3"
            + " RETURN sum(p.amount) AS total, sum(p.fees[0] + p.fees[1]) AS fees, sum(p.rate) AS rates";
    private static final String FLOAT_SUM = "0.30000000000000004";

    @BeforeEach
    void copyGraph() throws IOException {
        Files.createDirectories(folder.resolve("incoming"));
        for (String name : List.of("graph.yaml", "first.csv")) {
            Files.copy(FIXTURES.resolve(name), folder.resolve(name));
        }
    }

    @Test
    void storedFloatsBecomeDecimalsAndEmittedRowsAreRetractedAsWritten() throws Exception {
        arrive("4,0.05,,");
        try (Watch watch = watch(SUMS, "--every=100ms", "-p2", "--resume=" + FIXTURES.resolve("heap"))) {
            watch.await().until(() -> watch.output().contains(sums(1, "0.35", "0.3")));
            assertThat(watch.output()).contains(sums(-1, FLOAT_SUM, FLOAT_SUM));
        }
    }

    @Test
    void anAlertIsNotRaisedAgainForAnotherSpellingOfItsAmount() throws Exception {
        arrive("1,0.10,,\n4,0.05,,");
        String query = "MATCH (p:Payment) RETURN p.amount AS amount";
        try (Watch watch = watch(
                query,
                "--every=100ms",
                "--state=rocksdb",
                "--alert=amount",
                "--resume=" + FIXTURES.resolve("rocksdb"))) {
            watch.await().until(() -> watch.output().contains("{\"amount\":0.05}"));
            watch.stop();
            assertThat(watch.output().lines())
                    .filteredOn(line -> line.contains("amount"))
                    .hasSize(1);
        }
    }

    @Test
    void aStartTakesItsDecimalsFromTypesAndFromTheSchemaOfTheNewestRecord() throws Exception {
        define("""
                start: %s
                nodes:
                  - label: Payment
                    key: id
                    types: {fees: list<decimal>}
                    source: {topic: payments, servers: "localhost:9092", format: debezium}
                """.formatted(FIXTURES.resolve("snapshot")), 2);
        String schema = "{'type':'struct','fields':[{'field':'after','type':'struct','fields':[{'field':'amount',"
                + "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}}]}]}";
        send(
                "payments",
                "{'schema':" + schema
                        + ",'payload':{'op':'c','source':{'ts_ms':1700000000000},'after':{'id':4,'amount':'BQ=='}}}");
        for (int tombstones = 0; tombstones < 20; tombstones++) {
            send("payments", 0, null, "{'id':9}", null);
        }

        assertThat(run("query", SUMS).lines()).containsExactly(row("0.35", "0.3"));
    }

    @Test
    void aSnapshotOnItsOwnKeepsItsFloatsAndANewOneItsDecimals() {
        Path written = folder.resolve("snapshot");
        Invocation.of("snapshot", "--graph", graph(), "--out", written).lines();

        assertThat(sumsOf(FIXTURES.resolve("snapshot"))).containsExactly(row(FLOAT_SUM, FLOAT_SUM));
        assertThat(sumsOf(written)).containsExactly(row("0.30", "0.30"));
    }

    private static List<String> sumsOf(Path snapshot) {
        return Invocation.of("query", "--graph", snapshot, "--format=jsonl", SUMS)
                .lines();
    }

    private static String sums(int diff, String total, String fees) {
        return "\"diff\":" + diff + ",\"row\":" + row(total, fees);
    }

    /** The rates are declared as floats, and stay so. */
    private static String row(String total, String fees) {
        return "{\"total\":%s,\"fees\":%s,\"rates\":%s}".formatted(total, fees, FLOAT_SUM);
    }

    private void arrive(String rows) throws IOException {
        Files.writeString(folder.resolve("incoming/next.csv"), "id,amount,fees,rate\n" + rows + "\n");
    }
}
