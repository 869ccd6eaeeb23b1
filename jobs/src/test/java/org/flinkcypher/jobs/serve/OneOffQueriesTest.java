package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OneOffQueriesTest extends BankScene {
    @Test
    void aQueryIsAnsweredInOrderWithItsParameters() throws Exception {
        Client.Reply reply = client.call(
                "POST",
                "/query",
                "{'query': 'MATCH (a:Account) WHERE a.id IN $ids RETURN a.id, a.limit ORDER BY a.id DESC', 'parameters': {'ids': [1, 3, 9]}}");
        assertThat(reply.text())
                .endsWith(
                        "\"rows\":[{\"a.id\":3,\"a.limit\":12345678901234567890.12},{\"a.id\":1,\"a.limit\":10.50}]}");
        assertThat(client.ask("CYPHER 25 EXPLAIN MATCH (a:Account {name: 'Bo'})-->(b) RETURN b")
                        .ok()
                        .get("plan")
                        .asText())
                .contains("NodeSeek Account by name")
                .doesNotContain("Filter false");
        assertThat(client.ask("MATCH (a:Acount) RETURN a")
                        .ok()
                        .at("/warnings/0")
                        .asText())
                .contains("Did you mean 'Account'?");
    }

    @Test
    void aWrongQueryIsRefusedWithItsPlace() throws Exception {
        for (Client.Reply reply :
                List.of(client.ask("MATCH (a)\nRETURN  b"), client.put("wrong", "MATCH (a)\nRETURN  b"))) {
            reply.refusal(400, "UNKNOWN_VARIABLE");
            assertThat(List.of(
                            reply.json().at("/error/line").asInt(),
                            reply.json().at("/error/column").asInt()))
                    .containsExactly(2, 9);
        }
        client.get("/queries/wrong").refusal(404, "NOT_FOUND");
        client.ask("MATCH (a) RETURN 1 / (a.id - 2)").refusal(400, "DIVISION_BY_ZERO");
        client.ask("CREATE (a)").refusal(400, "NOT_SUPPORTED");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{'qeury': 'RETURN 1'} | Unknown field 'qeury'",
                "{'query': 1} | 'query' must be text",
                "[] | must be a JSON object",
                "{'query' | not valid JSON",
                "{'query': 'RETURN 1'} 1 | something follows",
                "{'query': 'RETURN 1', 'parameters': []} | must be an object"
            },
            quoteCharacter = '"')
    void aWrongBodyIsRefused(String body, String message) throws Exception {
        assertThat(client.call("POST", "/query", body).refusal(400, "BAD_REQUEST"))
                .contains(message);
    }

    @Test
    void aRequestNamesNoPlaceToWriteTo() throws Exception {
        client.call("PUT", "/queries/q", "{'query': 'RETURN 1', 'outputs': [{'topic': 'any'}]}")
                .refusal(403, "FORBIDDEN");
        client.call("PUT", "/queries/q", "{'query': 'RETURN 1', 'outputs': [{'out': 'folder'}]}")
                .refusal(400, "BAD_REQUEST");
        client.put(".hidden", "RETURN 1").refusal(400, "BAD_REQUEST");
    }

    @Test
    void limitsEndAQuery() throws Exception {
        assertThat(client.call("POST", "/query", "{'query': '" + CARELESS + "', 'timeoutMillis': 300}")
                        .refusal(422, "TIMED_OUT"))
                .contains("300 ms");
        assertThat(client.ask(
                                "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH DISTINCT a, b RETURN count(*)")
                        .refusal(400, "LIMIT_EXCEEDED"))
                .contains("16 MB");
        assertThat(client.ask("MATCH ()" + ", ()".repeat(12) + " RETURN 1").refusal(400, "LIMIT_EXCEEDED"))
                .contains("1,000,000 rows");
        client.ask("RETURN '" + "x".repeat(1 << 20) + "'").refusal(413, "TOO_LARGE");
        awaitNoPlanUnderWay();
    }

    @Test
    void carelessQueriesStarveNobodyAndEndWithTheirConnections() throws Exception {
        client.put("totals", TOTALS).ok();
        try (Closer connections = Closer.create()) {
            for (String query : List.of(
                    CARELESS,
                    CARELESS,
                    "UNWIND range(1, 4000) AS i RETURN sum(reduce(s = 0, n IN range(i, 5000000) | s + n))")) {
                String body = "{\"query\": \"" + query + "\"}";
                connections
                        .register(new Socket(
                                client.address().getHost(), client.address().getPort()))
                        .getOutputStream()
                        .write(("POST /query HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.length()
                                        + "\r\n\r\n" + body)
                                .getBytes(UTF_8));
            }
            ChildJvm.await().until(() -> plansUnderWay() >= 3);
            for (int amount = 1; amount <= 5; amount++) {
                bank.change("3,1,3," + amount + ",insert");
                client.awaitRows("totals", "Ada " + (100 + amount), "Bo 30");
                assertThat(client.ask("MATCH (a) RETURN count(*)").rows()).containsExactly("3");
            }
            assertThat(plansUnderWay()).isGreaterThanOrEqualTo(3);
        }
        awaitNoPlanUnderWay();
    }

    static void awaitNoPlanUnderWay() {
        // Well within the server's own time limit.
        ChildJvm.await().atMost(Duration.ofSeconds(20)).until(() -> plansUnderWay() == 0);
    }

    static long plansUnderWay() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> Arrays.stream(stack)
                        .anyMatch(frame -> frame.getClassName().endsWith(".LaterPlan")
                                && frame.getMethodName().equals("work")))
                .count();
    }

    @Test
    void theSchemaHasCountsAndTypes() throws Exception {
        ChildJvm.await()
                .untilAsserted(() -> assertThat(client.get("/schema").text().replace('"', '\''))
                        .isEqualTo(
                                "{'labels':[{'count':3,'name':'Account','properties':{'id':'INTEGER','limit':'FLOAT','name':'STRING','opened':'DATE'}}],"
                                        + "'types':[{'count':2,'name':'PAID','properties':{'amount':'INTEGER','id':'INTEGER'}}],"
                                        + "'links':[{'from':'Account','to':'Account','type':'PAID'}]}"));
    }

    @Test
    void otherSitesAreKeptOut() throws Exception {
        for (Client foreign : List.of(
                client.with("Origin", "http://elsewhere.example"),
                client.with("Origin", "null"),
                client.with("Origin", "http://127.0.0.1:1"),
                client.with("Sec-Fetch-Site", "cross-site"))) {
            foreign.ask("RETURN 1").refusal(403, "FORBIDDEN");
        }
        assertThat(client.with("Origin", client.address().toString())
                        .ask("RETURN 1")
                        .rows())
                .containsExactly("1");
        assertThat(client.with("Sec-Fetch-Site", "cross-site").get("/").text()).contains("<title>Flink Cypher");
        assertThat(exchange("GET /queries HTTP/1.0\r\nHost: elsewhere.example\r\n\r\n"))
                .contains(" 403 ", "--allow-host");
        client.get("/console/ConsoleFiles.class").refusal(404, "NOT_FOUND");
        client.call("POST", "/health", "").refusal(405, "METHOD_NOT_ALLOWED");
    }

    /** Else a client sends its next request into a connection that is about to close. */
    @ParameterizedTest
    @CsvSource({
        "POST /query, http://elsewhere.example, 403",
        "POST /nowhere, http://localhost, 404",
        "GET /health, http://localhost, 200"
    })
    void anAnswerThatComesBeforeItsRequestsBodyEndsTheConnectionOpenly(String call, String origin, int status)
            throws Exception {
        assertThat(exchange(
                        call + " HTTP/1.1\r\nHost: localhost\r\nOrigin: " + origin + "\r\nContent-Length: 2\r\n\r\n"))
                .contains("HTTP/1.1 " + status, "Connection: close");
    }

    @Test
    void aWholeRequestLeavesItsConnectionOpen() throws Exception {
        assertThat(exchange("POST /nowhere HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}"
                        + "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
                        + "DELETE /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"))
                .containsSubsequence("HTTP/1.1 404", "HTTP/1.1 200", "HTTP/1.1 405");
    }

    /** All that the server says until it closes the connection. */
    private String exchange(String requests) throws IOException {
        try (Socket socket =
                new Socket(client.address().getHost(), client.address().getPort())) {
            socket.getOutputStream().write(requests.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
