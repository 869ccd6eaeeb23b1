package org.flinkcypher.jobs.serve;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One server for all tests of a class. Each test starts with the bank's two first payments, and no query. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BankScene {
    static final String TOTALS = "MATCH (a)-[p:PAID]->() RETURN a.name AS name, sum(p.amount) AS total";

    /** It lists 10^15 rows, in one step. */
    static final String CARELESS =
            "WITH range(1, 100000) AS all UNWIND all AS a UNWIND all AS b UNWIND all AS c RETURN sum(a + b + c)";

    Bank bank;
    RunningServer server;
    Client client;

    @BeforeAll
    void start(@TempDir Path folder) {
        bank = new Bank(folder);
        server = new RunningServer(
                "--graph",
                bank.graph(),
                "--every",
                "50ms",
                "--checkpoint-every",
                "200ms",
                "--query-memory",
                "16m",
                "-p",
                3);
        client = server.client();
    }

    @BeforeEach
    void startAfresh() throws Exception {
        for (JsonNode query : client.get("/queries").ok().get("queries")) {
            client.call("DELETE", "/queries/" + query.get("name").asText(), "").ok();
        }
        bank.change(Stream.concat(
                        Stream.of("1,1,2,100,insert", "2,2,3,30,insert"),
                        IntStream.range(3, 10).mapToObj(id -> id + ",,,,delete"))
                .toArray(String[]::new));
        client.awaitAnswer("MATCH ()-[p]->() RETURN p.id, p.amount", "1 100", "2 30");
    }

    @AfterAll
    void stop() {
        server.close();
    }
}
