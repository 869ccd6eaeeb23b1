package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.cli.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicFailuresTest extends KafkaScene {
    private static final String BALANCES = "MATCH (a:Account) RETURN a.id, a.balance";
    private static final String FILE_THEN_TOPIC = """
            nodes:
              - label: Account
                source: [accounts.csv, {topic: accounts, servers: localhost:9092}]
                key: id
                types: {balance: %s}
            """;

    @Test
    void aBrokenRecordFailsTheJobAndNothingIsLost() throws Exception {
        Files.writeString(folder.resolve("accounts.csv"), "id,balance\n0,0\n");
        define(FILE_THEN_TOPIC.formatted("float"), 1);
        create("out", 1, Map.of());
        create("dead", 1, Map.of());
        List<String> options =
                new ArrayList<>(List.of("--every", "100ms", "--checkpoint-every", "300ms", "--out", address("out")));
        send("accounts", "{'id':1,'balance':10}");
        // Even a strategy that never gives up must not restart for bad data.
        options.addAll(List.of("-D", "restart-strategy.type=exponential-delay"));
        try (Watch watch = watch(BALANCES, options.toArray(String[]::new))) {
            watch.await().until(() -> committedValues("out").size() == 2);
            send("accounts", "{'id':2,'balance':20}");
            send("accounts", "{'id':3,'balance':'lots'}");
            assertThat(watch.exitStatus()).isEqualTo(1);
            assertThat(watch.errors())
                    .contains("error: Topic " + topic("accounts")
                            + ", partition 0, offset 2, column 'balance': 'lots' is not of the type float")
                    .doesNotContain("Exception");
        }
        send("accounts", 0, null, "4", "{'id':4,");
        send("accounts", "{'id':5,'balance':50}");
        options.addAll(List.of("--resume", folder.resolve("state").toString(), "--dead-letters", address("dead")));
        try (Watch watch = watch(BALANCES, options.toArray(String[]::new))) {
            watch.await().until(() -> committedValues("out").size() >= 4);
            watch.stop();
            assertThat(watch.errors()).contains("dead letters: 2");
        }
        assertThat(Changelog.of(committedValues("out")).rows()).containsExactly("0 0.0", "1 10.0", "2 20.0", "5 50.0");
        List<JsonNode> letters =
                committedValues("dead").stream().map(Changelog::parse).toList();
        assertThat(letters).hasSize(2);
        assertThat(letters.get(1).get("place").asText()).endsWith("partition 0, offset 3");
        assertThat(letters.get(1).get("reason").asText()).contains("not JSON");
        assertThat(letters.get(1).get("key").asText()).isEqualTo("4");
        assertThat(letters.get(1).get("value").asText()).isEqualTo("{\"id\":4,");
    }

    @Test
    void badRowsOfFilesAndTopicsGoToADeadLetterFolder() throws Exception {
        Files.writeString(folder.resolve("accounts.csv"), "id,balance\n1,10\n2,much\n3,30\n");
        define(FILE_THEN_TOPIC.formatted("integer"), 1);
        send("accounts", "{'key':4}");
        send("accounts", "{'id':5,'balance':50}");
        Path dead = folder.resolve("dead");
        assertThat(query(BALANCES, "--dead-letters", dead.toString()))
                .containsExactlyInAnyOrder("1 10", "3 30", "5 50");
        assertThat(committedLines(dead))
                .satisfiesExactlyInAnyOrder(
                        file -> assertThat(file).contains("accounts.csv, line 3", "'much' is not of the type integer"),
                        topic -> assertThat(topic).contains("offset 0", "none of the fields id"));
    }

    /** The lines of the files that are not hidden. */
    static List<String> committedLines(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                if (!Files.isHidden(file)) {
                    lines.addAll(Files.readAllLines(file));
                }
            }
        }
        return lines;
    }

    @Test
    void recordsThatTheBrokerDeletedUnreadFailTheJob() throws Exception {
        define(documented("bank.yaml"), 1);
        send("accounts", 0, 1000L, null, "{'id':1}");
        try (Watch watch = watch(BALANCES, "--every", "100ms")) {
            watch.awaitRows("1 null");
            watch.stop();
        }
        send("accounts", "{'id':2}");
        send("accounts", "{'id':3}");
        broker.admin()
                .deleteRecords(Map.of(new TopicPartition(topic("accounts"), 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        String[] resume = {
            "--every", "100ms", "--resume", folder.resolve("state").toString()
        };
        try (Watch watch = watch(BALANCES, resume)) {
            assertThat(watch.exitStatus()).isEqualTo(1);
            assertThat(watch.errors()).contains("no longer has the next record");
        }
    }

    @Test
    void aMissingTopicOrBrokerIsNamedBeforeTheJobStarts() throws Exception {
        define(documented("bank.yaml"), 1);
        assertThat(run("query", BALANCES, "--out", address("accounts") + "-absent")
                        .failure(1))
                .contains("-absent at " + broker.servers() + ": The topic does not exist");
        String table = "nodes: [{label: Account, key: id, source: {topic: absent, servers: '%s', properties: {%s}}}]";
        Files.writeString(graph(), table.formatted(broker.servers(), ""));
        assertThat(run("query", BALANCES).failure(1)).contains("Topic absent at", "The topic does not exist");
        String nobody = "127.0.0.1:" + ChildJvm.freePort();
        Files.writeString(graph(), table.formatted(nobody, "request.timeout.ms: 300"));
        assertThat(run("query", BALANCES).failure(1)).contains("Topic absent at " + nobody + ": No broker answered");
        assertThat(Invocation.of("explain", "--graph", graph(), BALANCES).lines())
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            topic: t                                                  | The key 'servers' is missing
            topic: a b, servers: s                                    | one topic's name
            topic: t, servers: s, format: protobuf                    | one of json, avro, debezium, neo4j
            topic: t, servers: s, format: avro                        | needs the address of its schema 'registry'
            topic: t, servers: s, format: json, registry: r           | 'registry' needs 'format: avro' or
            topic: t, servers: s, registry: localhost                 | must be one address
            topic: t, servers: s, disordr: 1s                         | Did you mean 'disorder'?
            topic: t, servers: s, encodings: {a: Date}                | 'encodings' needs 'format: debezium'
            topic: t, servers: s, format: debezium, encodings: {a: b} | a Debezium type
            topic: t, servers: s, format: neo4j                       | must stand under 'elements'
            topic: t, servers: '${NOT_SET_ANYWHERE}'                  | NOT_SET_ANYWHERE is not set
            """)
    void aWrongDefinitionIsRefused(String source, String message) throws Exception {
        Files.writeString(graph(), "nodes: [{label: Account, key: id, source: {" + source + "}}]");
        assertThat(Invocation.of("explain", "--graph", graph(), BALANCES).failure(2))
                .contains(message);
    }

    @Test
    void twoTopicsOfOneNameNeedNamesOfTheirOwn() throws Exception {
        String definition =
                "nodes: [{label: Account, key: id, source: [{topic: t, servers: a}, {topic: t, servers: b%s}]}]";
        Files.writeString(graph(), definition.formatted(""));
        assertThat(Invocation.of("explain", "--graph", graph(), BALANCES).failure(2))
                .contains("Two different sources are named 'topic t'");
        Files.writeString(graph(), definition.formatted(", name: other"));
        assertThat(Invocation.of("explain", "--graph", graph(), BALANCES).lines())
                .isNotEmpty();
    }

    @Test
    void theEnvironmentOpensASecuredBroker() throws Exception {
        define(documented("secured.yaml") + "        request.timeout.ms: 120000\n", 1);
        send("accounts", "{'id':1,'balance':10}");
        try (ChildJvm command = new ChildJvm(
                folder,
                ChildJvm.TEST_CLASSPATH,
                List.of(),
                Map.of("KAFKA_SERVERS", broker.securedServers(), "KAFKA_PASSWORD", Broker.PASSWORD),
                Main.class.getName(),
                List.of("query", "--graph", graph().toString(), "--format", "csv", BALANCES))) {
            assertThat(command.exitStatus()).as(command.errors()).isZero();
            assertThat(command.output()).contains("1,10");
            assertThat(command.errors()).doesNotContain(Broker.PASSWORD);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            sasl.jaas.config  | org.apache.kafka.common.security.plain.PlainLoginModule required username="graph" password="${SECRET}"; | Authentication failed
            sasl.jaas.config  | org.apache.kafka.common.security.plain.PlainLoginModule required password=${SECRET}; | not one valid JAAS entry
            security.protocol | ${SECRET} | Invalid value ${SECRET} for configuration security.protocol
            """)
    void noMessageShowsASecret(String property, String value, String message) {
        Map<String, String> properties =
                new HashMap<>(Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN"));
        properties.put(property, value);
        Cluster cluster = Cluster.of(broker.securedServers(), properties, Map.of("SECRET", "open sesame"));
        assertThatThrownBy(() -> cluster.ask("t", admin -> Cluster.describe(admin, "t")))
                .hasNoCause()
                .hasMessageContaining(message)
                .hasMessageNotContainingAny("open", "sesame");
        assertThat(cluster.toString()).doesNotContain("sesame");
    }
}
