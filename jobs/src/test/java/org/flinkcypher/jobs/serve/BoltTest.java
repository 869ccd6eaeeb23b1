package org.flinkcypher.jobs.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.flinkcypher.jobs.serve.bolt.BoltClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.neo4j.driver.AuthTokens;
import org.neo4j.driver.Driver;
import org.neo4j.driver.GraphDatabase;
import org.neo4j.driver.Record;
import org.neo4j.driver.Session;
import org.neo4j.driver.SessionConfig;
import org.neo4j.driver.Transaction;
import org.neo4j.driver.TransactionConfig;
import org.neo4j.driver.Values;
import org.neo4j.driver.exceptions.ClientException;
import org.neo4j.driver.types.Node;
import org.neo4j.driver.types.Relationship;

/** Drives the server with Neo4j's own driver. */
class BoltTest extends BankScene {
    private Driver driver;

    @BeforeEach
    void connect() {
        driver = GraphDatabase.driver(server.bolt(), AuthTokens.basic("neo4j", "any"));
    }

    @AfterEach
    void disconnect() {
        driver.close();
    }

    private List<Record> ask(String query, Map<String, Object> parameters) {
        return driver.executableQuery(query)
                .withParameters(parameters)
                .execute()
                .records();
    }

    @Test
    void aRoutingDriverFindsTheServer() {
        try (Driver routing = GraphDatabase.driver("neo4j://" + server.bolt().getAuthority());
                Session session = routing.session(SessionConfig.forDatabase("neo4j"))) {
            routing.verifyConnectivity();
            assertThat(session.<Long>executeRead(work -> work.run("MATCH (a) RETURN count(a)")
                            .single()
                            .get(0)
                            .asLong()))
                    .isEqualTo(3);
            assertThatThrownBy(() -> routing.session(SessionConfig.forDatabase("movies"))
                            .run("RETURN 1")
                            .list())
                    .hasMessageContaining("one graph");
        }
    }

    @Test
    void everyKindOfValueGoesThereAndBack() {
        List<Object> values = new ArrayList<>(List.of(
                true,
                1.5,
                Double.NEGATIVE_INFINITY,
                "",
                "ü😀",
                "x".repeat(70_000),
                List.of(),
                Map.of("a", List.of(1L)),
                LongStream.range(0, 300).boxed().toList(),
                LocalDate.of(1900, 2, 3),
                LocalTime.of(23, 59, 59, 1),
                OffsetTime.parse("01:02:03-05:30"),
                LocalDateTime.parse("1969-12-31T23:59:59.5"),
                ZonedDateTime.parse("2026-10-25T02:30+01:00[Europe/Berlin]"),
                Values.point(7203, 1.5, -2).asObject(),
                Values.point(4979, 13.4, 52.5, 30).asObject(),
                Values.isoDuration(14, -3, 5, 7).asObject()));
        LongStream.of(0, -16, -17, 127, 128, -128, -129, 32_767, 32_768, Integer.MIN_VALUE, 1L << 31, Long.MIN_VALUE)
                .forEach(values::add);
        values.add(null);
        assertThat(ask("UNWIND $all AS value RETURN value", Map.of("all", values)).stream()
                        .map(row -> row.get(0).asObject())
                        .toList())
                .containsExactlyInAnyOrderElementsOf(values);
        assertThat(ask("RETURN datetime('2026-01-01T10:00+02:00') AS at", Map.of())
                        .get(0)
                        .get("at")
                        .asOffsetDateTime())
                .isEqualTo(OffsetDateTime.parse("2026-01-01T10:00+02:00"));
        assertThat(ask(
                        "MATCH (a) WHERE a.opened > $day RETURN a.limit ORDER BY a.id",
                        Map.of("day", LocalDate.of(2021, 1, 1))))
                .extracting(row -> row.get(0).asObject())
                .containsExactly(0.1, "12345678901234567890.12");
    }

    @Test
    void aPathKeepsItsDirections() {
        Record row = ask("MATCH p = (c {id: 3})<-[r]-(b)<--(a) RETURN p, r, c, elementId(c) AS key", Map.of())
                .get(0);
        Node end = row.get("c").asNode();
        assertThat(end.labels()).containsExactly("Account");
        assertThat(end.elementId())
                .isEqualTo(row.get("key").asString())
                .isEqualTo(row.get("r").asRelationship().endNodeElementId());
        assertThat(row.get("p").asPath().nodes())
                .extracting(node -> node.get("id").asLong())
                .containsExactly(3L, 2L, 1L);
        Relationship first = row.get("p").asPath().relationships().iterator().next();
        assertThat(List.of(
                        first.type(),
                        first.endNodeElementId(),
                        first.get("amount").asLong()))
                .containsExactly("PAID", end.elementId(), 30L);
    }

    @Test
    void aTransactionReadsOneSnapshot() {
        String total = "MATCH ()-[p]->() RETURN sum(p.amount)";
        try (Session session =
                        driver.session(SessionConfig.builder().withFetchSize(7).build());
                Transaction reading = session.beginTransaction()) {
            assertThat(reading.run(total).single().get(0).asLong()).isEqualTo(130);
            bank.change("3,3,1,7,insert", "1,,,,delete");
            client.awaitAnswer(total, "37");
            var unread = reading.run("UNWIND range(1, 100) AS i RETURN i ORDER BY i");
            assertThat(reading.run(total).single().get(0).asLong()).isEqualTo(130);
            assertThat(reading.run("MATCH ({name: 'Ada'})--(b) RETURN b.name")
                            .list(row -> row.get(0).asString()))
                    .containsExactly("Bo");
            assertThat(unread.list(row -> row.get(0).asInt())).isSorted().hasSize(100);
            reading.commit();
            assertThat(session.run(total).single().get(0).asLong()).isEqualTo(37);
        }
    }

    @Test
    void aSessionGoesOnAfterAFailure() {
        try (Session session = driver.session()) {
            Map.of(
                            "MATCH (a RETURN a",
                            "Statement.SyntaxError",
                            "RETURN $missing",
                            "Statement.ParameterMissing",
                            "MATCH (a) RETURN a.id / 0",
                            "Statement.ArithmeticError")
                    .forEach((query, code) -> assertThatThrownBy(
                                    () -> session.run(query).list())
                            .isInstanceOfSatisfying(
                                    ClientException.class,
                                    refusal -> assertThat(refusal.code()).endsWith(code)));
            assertThatThrownBy(() -> session.run(
                                    CARELESS,
                                    TransactionConfig.builder()
                                            .withTimeout(Duration.ofMillis(200))
                                            .build())
                            .list())
                    .hasMessageContaining("200 ms");
            assertThat(session.run("EXPLAIN MATCH (a) RETURN a")
                            .consume()
                            .plan()
                            .arguments()
                            .get("Details")
                            .asString())
                    .contains("Scan Account");
            assertThat(session.run("RETURN 1").single().get(0).asInt()).isEqualTo(1);
        }
    }

    /** LangChain reads a graph's schema in this way, and cypher-shell greets a server with the rest. */
    @Test
    void whatToolsAskAtTheirStartIsAnswered() {
        String meta =
                "CALL apoc.meta.data({sample: $n}) YIELD label, other, elementType, type, property WHERE elementType = 'node' AND ";
        Map<String, List<Object>> expected = Map.of(
                meta + "NOT type = 'RELATIONSHIP' AND property < 'n' RETURN label + '.' + property + ' ' + type",
                List.of("Account.id INTEGER", "Account.limit FLOAT"),
                meta + "type = 'RELATIONSHIP' UNWIND other AS end RETURN label + ' ' + property + ' ' + toString(end)",
                List.of("Account PAID Account"),
                "CALL apoc.schema.nodes() YIELD label, type, size, valuesSelectivity WHERE type = 'RANGE' RETURN *, size * valuesSelectivity AS n",
                List.of(),
                "SHOW CONSTRAINTS",
                List.of(),
                "SHOW DATABASES YIELD name",
                List.of("neo4j"),
                "CALL dbms.components() YIELD versions",
                List.of(List.of("5.26.0")),
                "CALL db.ping()",
                List.of(true),
                "CALL db.labels()",
                List.of("Account"),
                "CALL db.relationshipTypes()",
                List.of("PAID"),
                "CALL db.propertyKeys()",
                List.of("id", "name", "opened", "limit", "amount"));
        expected.forEach((query, values) -> assertThat(ask(query, Map.of("n", 1000)))
                .as(query)
                .extracting(row -> row.get(0).asObject())
                .containsExactlyInAnyOrderElementsOf(values));
    }

    @Test
    void theShellAsksAServerAsItWouldAGraph() {
        String statements =
                ":param {day: date('2021-01-01'), n: 2}\nMATCH p = (a)<--() WHERE a.opened > $day RETURN a.limit * $n AS twice, p ORDER BY twice;";
        List<String> local = Invocation.withInput(statements, "shell", "--graph", bank.graph())
                .lines();
        assertThat(local).anyMatch(line -> line.contains("24691357802469135780.24"));
        for (URI address : List.of(server.bolt(), client.address())) {
            assertThat(Invocation.withInput(statements, "shell", "--connect", address)
                            .lines())
                    .isEqualTo(local);
        }
        assertThat(Invocation.withInput(":schema\nEXPLAIN RETURN 1;", "shell", "--connect", server.bolt())
                        .lines())
                .contains("(:Account)  3", "  opened: date", "  -[:PAID]-> Account", "Result query: 1");
        assertThat(Invocation.withInput("RETURN b;", "shell", "--connect", server.bolt())
                        .failure(2))
                .contains("line 1, column 8");
    }

    @Test
    void aResetCancelsAQueryAndKeepsTheConnection() throws Exception {
        try (BoltClient own =
                new BoltClient(server.bolt().getHost(), server.bolt().getPort(), false, null)) {
            Thread caller = Thread.currentThread();
            CompletableFuture<Void> cancelled = CompletableFuture.runAsync(() -> {
                ChildJvm.await().until(() -> OneOffQueriesTest.plansUnderWay() > 0);
                caller.interrupt();
            });
            assertThatThrownBy(() -> own.run(CARELESS, Map.of())).isInstanceOf(CancellationException.class);
            cancelled.join();
            OneOffQueriesTest.awaitNoPlanUnderWay();
            assertThat(own.run("RETURN 1", Map.of()).distinctRows()).containsExactly(List.of(1L));
        }
    }
}
