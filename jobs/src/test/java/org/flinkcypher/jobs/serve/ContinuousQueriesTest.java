package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContinuousQueriesTest extends BankScene {
    @Test
    void aQueryComesFollowsAndGoes() throws Exception {
        assertThat(client.put("totals", TOTALS).status()).isEqualTo(201);
        assertThat(client.get("/queries/totals/rows").rows()).containsExactlyInAnyOrder("Ada 100", "Bo 30");
        bank.change("3,1,3,5,insert", "2,,,,delete");
        client.awaitRows("totals", "Ada 105");

        JsonNode query = client.get("/queries/totals").ok();
        assertThat(List.of(
                        query.get("query").asText(),
                        query.get("state").asText(),
                        query.get("rowCount").asText()))
                .containsExactly(TOTALS, "current", "1");
        assertThat(query.get("plan").asText()).containsPattern("Aggregate.* [1-9]\\d* rows, ");
        assertThat(client.get("/metrics").text()).contains("flink_cypher_query_rows{query=\"totals\"} 1\n");

        assertThat(client.put("totals", TOTALS).status()).isEqualTo(200);
        client.call("DELETE", "/queries/totals", "").ok();
        for (String path : List.of("", "/rows", "/changes")) {
            client.get("/queries/totals" + path).refusal(404, "NOT_FOUND");
        }
    }

    @Test
    void aReplacementEmitsOnlyTheDifference() throws Exception {
        String above = "MATCH (a)-[p:PAID]->() WHERE p.amount > %d RETURN a.name AS name";
        client.put("large", above.formatted(50)).ok();
        try (Subscriber events = new Subscriber(client, "large")) {
            events.awaitRows("Ada");
            client.put("large", above.formatted(10)).ok();
            assertThat(client.get("/queries/large/rows").rows()).containsExactlyInAnyOrder("Ada", "Bo");
            events.awaitRows("Ada", "Bo");
            assertThat(events.last().data().get("changes").toString())
                    .isEqualTo("[{\"diff\":1,\"row\":{\"name\":\"Bo\"}}]");

            client.put("large", TOTALS).ok();
            events.awaitRows("Ada 100", "Bo 30");
            client.call("DELETE", "/queries/large", "").ok();
            ChildJvm.await()
                    .untilAsserted(() -> assertThat(events.types())
                            .containsExactly("answer", "changes", "reset", "answer", "dropped"));
        }
    }

    @Test
    void aReaderGoesOnFromItsLastEvent() throws Exception {
        client.put("totals", TOTALS).ok();
        String id;
        try (Subscriber first = new Subscriber(client, "totals")) {
            first.awaitRows("Ada 100", "Bo 30");
            id = first.last().id();
        }
        bank.change("3,3,1,7,insert");
        client.awaitRows("totals", "Ada 100", "Bo 30", "<b>Cy</b> 7");
        try (Subscriber resumed = new Subscriber(client, "totals", id);
                Subscriber stranger = new Subscriber(client, "totals", "other-0")) {
            resumed.awaitRows("<b>Cy</b> 7");
            assertThat(resumed.types()).containsExactly("changes");
            stranger.awaitRows("Ada 100", "Bo 30", "<b>Cy</b> 7");
            assertThat(stranger.types()).containsExactly("reset", "answer");
        }
    }

    @Test
    void aSlowReaderIsDroppedAndHoldsNobodyBack() throws Exception {
        client.put(
                        "wide",
                        "MATCH ()-[p {id: 1}]->() UNWIND range(1, 2000) AS i RETURN p.amount AS amount, i, reduce(s = 'x', n IN range(1, 10) | s + s) AS text")
                .ok();
        try (Socket slow =
                new Socket(client.address().getHost(), client.address().getPort())) {
            slow.getOutputStream()
                    .write("GET /queries/wide/changes HTTP/1.0\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(slow.getInputStream().readNBytes(1000), UTF_8))
                    .contains("event: answer");
            for (int amount = 1; amount <= 12; amount++) {
                bank.change("1,1,2," + amount + ",update");
                String path = "/queries/wide/rows?i=1&amount=" + amount;
                ChildJvm.await().until(() -> client.get(path).rows().size() == 1);
            }
            assertThat(new String(slow.getInputStream().readAllBytes(), UTF_8).strip())
                    .endsWith(
                            "event: dropped\ndata: {\"reason\":\"This reader has fallen too far behind. Connect again to get the whole answer.\"}");
        }
    }

    @Test
    void pagesAreInOrderAndOfOneSnapshot() throws Exception {
        client.put(
                        "many",
                        "MATCH ()-[p {id: 1}]->() UNWIND range(1, 25) AS i RETURN i, p.amount AS amount ORDER BY i DESC")
                .ok();
        List<String> rows = new ArrayList<>();
        for (String next = "/queries/many/rows?_limit=10"; next != null; ) {
            Client.Reply page = client.get(next);
            rows.addAll(page.rows());
            next = page.json().path("next").asText(null);
            bank.change("1,1,2," + rows.size() + ",update");
            client.awaitAnswer("MATCH ()-[p {id: 1}]->() RETURN p.amount", String.valueOf(rows.size()));
        }
        assertThat(rows)
                .isEqualTo(IntStream.range(0, 25).mapToObj(i -> 25 - i + " 100").toList());
        client.get("/queries/many/rows?_page=unknown.1").refusal(410, "GONE");
    }

    @ParameterizedTest
    @CsvSource({
        "id=2,Bo",
        "id=2.0,Bo",
        "name=Bo,Bo",
        "name=%3Cb%3ECy%3C%2Fb%3E,<b>Cy</b>",
        "opened=2020-01-31,Ada",
        "limit=10.5,Ada",
        "limit=12345678901234567890.12,<b>Cy</b>",
        "half=0.5,Ada",
        "third=0.3333333333333333,Ada",
        "odd=false,Bo",
        "code=2,Bo",
        "odd=true&id=1,Ada",
        "odd=true&id=2,",
        "name=Nobody,"
    })
    void rowsAreFoundByAnyColumn(String where, String name) throws Exception {
        client.put(
                        "all",
                        "MATCH (a) RETURN a.name AS name, a.id AS id, a.opened AS opened, a.limit AS limit, a.id / 2.0 AS half,"
                                + " a.id / 3.0 AS third, a.id % 2 = 1 AS odd, toString(a.id) AS code")
                .ok();
        assertThat(client.get("/queries/all/rows?" + where).ok().findValuesAsText("name"))
                .isEqualTo(name == null ? List.of() : List.of(name));
        assertThat(client.get("/queries/all/rows?nmae=Bo").refusal(400, "BAD_REQUEST"))
                .contains("no column 'nmae'");
    }

    @Test
    void aFailingQueryKeepsItsLastAnswerAndRecovers() throws Exception {
        client.put("ratio", "MATCH ()-[p]->() RETURN 300 / p.amount AS r").ok();
        client.put("totals", TOTALS).ok();
        try (Subscriber events = new Subscriber(client, "ratio")) {
            events.awaitRows("3", "10");
            bank.change("3,1,3,0,insert", "4,1,3,1,insert");
            client.awaitRows("totals", "Ada 101", "Bo 30");
            ChildJvm.await()
                    .until(() -> client.get("/queries/ratio")
                            .ok()
                            .get("state")
                            .asText()
                            .equals("failing"));
            Client.Reply last = client.get("/queries/ratio/rows");
            assertThat(last.rows()).containsExactlyInAnyOrder("3", "10");
            assertThat(last.json().at("/error/code").asText()).isEqualTo("DIVISION_BY_ZERO");

            client.put("never", "MATCH ()-[p]->() RETURN 1 / p.amount").ok();
            client.get("/queries/never/rows").refusal(409, "DIVISION_BY_ZERO");
            bank.change("3,,,,delete");
            events.awaitRows("3", "10", "300");
            assertThat(events.types()).containsExactly("answer", "failing", "changes");
        }
    }

    @Test
    void oneThatNeverStartsHoldsUpNoOtherAndCanBeDropped() throws Exception {
        client.put("careless", CARELESS).ok();
        client.put("totals", TOTALS).ok();
        bank.change("3,1,3,5,insert");
        client.awaitRows("totals", "Ada 105", "Bo 30");
        assertThat(client.get("/queries/careless").ok().get("state").asText()).isEqualTo("starting");
        client.put("careless", "RETURN 1").ok();
        client.awaitRows("careless", "1");
    }

    @Test
    void whyShowsTheMatchesBehindARowThroughItsGroupings() throws Exception {
        bank.change("3,1,3,5,insert", "4,3,1,1,insert");
        client.put(
                        "tiers",
                        "MATCH (a)-[p:PAID]->() WITH a, sum(p.amount) AS total WHERE total > 2"
                                + " RETURN CASE WHEN total > 50 THEN 'high' ELSE 'low' END AS tier, count(*) AS n, max(total) AS most")
                .ok();
        client.awaitRows("tiers", "high 1 105", "low 1 30");
        // The sum is one that the row had earlier.
        JsonNode why = client.call("POST", "/queries/tiers/why", "{'row': {'tier': 'high', 'n': 1, 'most': 100}}")
                .ok();
        assertThat(Client.values(why.get("row"))).isEqualTo("high 1 105");
        assertThat(why.get("relationships").findValuesAsText("amount")).containsExactlyInAnyOrder("100", "5");
        assertThat(why.get("nodes").findValuesAsText("name")).containsExactlyInAnyOrder("Ada", "Bo", "<b>Cy</b>");
        client.call("POST", "/queries/tiers/why", "{'row': {'tier': 'none'}}").refusal(410, "GONE");

        JsonNode reach = client.call(
                        "POST",
                        "/why",
                        "{'query': 'MATCH (a {id: 2})-[*]->(b) RETURN DISTINCT b.opened AS opened', 'row': {'opened': '2020-01-31'}}")
                .ok();
        assertThat(reach.get("relationships").findValuesAsText("amount")).containsExactlyInAnyOrder("30", "1");
    }
}
