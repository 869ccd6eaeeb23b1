package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.cli.Main;
import org.flinkcypher.jobs.serve.Bank;
import org.flinkcypher.jobs.serve.Client;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Queries with several outputs of their own, in {@code serve} and in {@code watch}. */
class OwnOutputsTest extends KafkaScene {
    private static final String OVER =
            "MATCH (a)-[p:PAID]->() WITH a, sum(p.amount) AS total WHERE total > %d RETURN a.name AS name, total";

    private Bank bank;

    @BeforeEach
    void prepare() throws Exception {
        bank = new Bank(folder);
        for (String name : List.of("changes", "rows", "alerts", "small")) {
            create(name, 1, name.equals("small") ? Map.of("max.message.bytes", "2000") : Map.of());
        }
    }

    private List<String> lines(String topic) {
        return committedValues(topic).stream()
                .map(Changelog::parse)
                .map(line -> line.get("diff") + " " + Changelog.values(line.get("row")))
                .toList();
    }

    private List<String> upserts() {
        return broker.committed(topic("rows")).stream()
                .map(record -> (record.key() + "=" + record.value()).replace("\"", ""))
                .toList();
    }

    private void awaitAlerts(String... lines) {
        ChildJvm.await().untilAsserted(() -> assertThat(lines("alerts")).containsExactly(lines));
    }

    private void awaitTheRest() {
        awaitAlerts("1 Ada 100", "1 Bo 30", "-1 Ada 100");
        ChildJvm.await().untilAsserted(() -> {
            assertThat(lines("changes"))
                    .containsExactlyInAnyOrder("1 Ada 100", "-1 Ada 100", "1 Ada 105", "1 Bo 30", "-1 Ada 105");
            assertThat(upserts())
                    .containsExactly(
                            "{name:Ada}={name:Ada,total:100}",
                            "{name:Ada}={name:Ada,total:105}",
                            "{name:Bo}={name:Bo,total:30}",
                            "{name:Ada}=null");
        });
    }

    private ChildJvm serve(Client client) throws Exception {
        ChildJvm server = new ChildJvm(
                folder,
                ChildJvm.TEST_CLASSPATH,
                List.of(),
                Map.of(),
                Main.class.getName(),
                List.of(
                        "serve",
                        "--graph",
                        bank.graph(),
                        "--every",
                        "100ms",
                        "--http",
                        client.address().getAuthority(),
                        "--bolt",
                        "0",
                        "--checkpoints",
                        "state",
                        "--checkpoint-every",
                        "300ms",
                        "--topics",
                        "kafka://" + broker.servers() + "/*-*"));
        server.awaitWhileAlive().until(client::isHealthy);
        return server;
    }

    private static Client.Reply put(Client client, String name, String query, String outputs) throws Exception {
        return client.call("PUT", "/queries/" + name, "{'query': '%s', 'outputs': [%s]}".formatted(query, outputs));
    }

    @Test
    void aServerWritesThemExactlyOnceThroughACrashAndAReplacement() throws Exception {
        Client client = new Client(URI.create("http://127.0.0.1:" + ChildJvm.freePort()));
        String outputs =
                "{'topic': '%s'}, {'topic': '%s', 'key': 'name'}, {'topic': '%s', 'alert': ['name'], 'clears': true}"
                        .formatted(topic("changes"), topic("rows"), topic("alerts"));
        try (ChildJvm server = serve(client)) {
            client.awaitAnswer("MATCH ()-->() RETURN count(*)", "2");
            put(client, "over", OVER.formatted(50), outputs).ok();
            awaitAlerts("1 Ada 100");
            bank.change("3,1,3,5,insert");
            server.awaitWhileAlive().until(() -> upserts().size() == 2);
            client.put("over", OVER.formatted(10)).ok();
        }
        try (ChildJvm server = serve(client)) {
            server.awaitWhileAlive().until(() -> upserts().size() == 3);
            bank.change("1,,,,delete");
            awaitTheRest();

            put(client, "other", "RETURN 1 AS one", "{'topic': 'nodash'}").refusal(403, "FORBIDDEN");
            assertThat(put(client, "other", "RETURN 1 AS one", "{'topic': 'not-there'}")
                            .refusal(400, "BAD_REQUEST"))
                    .contains("does not exist");
            assertThat(put(client, "other", "RETURN 1 AS one", "{'topic': '" + topic("small") + "', 'key': 'two'}")
                            .refusal(400, "BAD_REQUEST"))
                    .contains("'two'");
            put(client, "other", "RETURN 1 AS one", "{'topic': '" + topic("changes") + "'}")
                    .refusal(409, "CONFLICT");
            client.put("over", "RETURN 1 AS name").refusal(409, "CONFLICT");

            put(client, "large", "RETURN range(1, 1000) AS numbers", "{'topic': '" + topic("small") + "'}")
                    .ok();
            server.awaitWhileAlive()
                    .until(() -> client.get("/queries/large")
                            .ok()
                            .at("/outputs/0/error")
                            .asText()
                            .contains("max.message.bytes"));

            client.call("DELETE", "/queries/over", "").ok();
            assertThat(put(client, "over", OVER.formatted(10), outputs).refusal(400, "BAD_REQUEST"))
                    .contains("append");
            put(
                            client,
                            "over",
                            OVER.formatted(10),
                            "{'topic': '" + topic("alerts") + "', 'alert': 'name', 'append': true}")
                    .ok();
            awaitAlerts("1 Ada 100", "1 Bo 30", "-1 Ada 100", "1 Bo 30");
        }
    }

    @Test
    void aWatchWritesThemBesideItsCommonOutput() throws Exception {
        Folder files = new Folder(folder)
                .with("over.cypher", OVER.formatted(50))
                .with("count.cypher", "MATCH ()-->() RETURN count(*) AS n")
                .with("outputs.yaml", """
                over:
                  - out: %s
                  - {out: '%s', key: name}
                  - {out: '%s', alert: [name], clears: true}
                  - {out: '%s', format: csv, alert: name}
                """.formatted(
                                address("changes"), address("rows"), address("alerts"), folder.resolve("files")));
        List<String> command = Lists.newArrayList(
                "watch",
                "--graph",
                bank.graph(),
                "--every",
                "100ms",
                "--format",
                "jsonl",
                "--checkpoints",
                files.file("state"),
                "--checkpoint-every",
                "300ms",
                "--outputs",
                files.file("outputs.yaml"),
                "-f",
                files.file("over.cypher"),
                files.file("count.cypher"));
        try (Watch watch = new Watch(command)) {
            watch.awaitRows("2");
            bank.change("3,1,3,5,insert");
            watch.await().until(() -> upserts().size() == 2);
            watch.stop();
        }
        files.with("over.cypher", OVER.formatted(10));
        command.addAll(List.of("--resume", files.file("state")));
        try (Watch watch = new Watch(command)) {
            watch.await().until(() -> upserts().size() == 3);
            bank.change("1,,,,delete");
            awaitTheRest();
            watch.stop();
        }
        assertThat(Invocation.of(
                                "query",
                                "--graph",
                                files.with("read.yaml", "nodes: [{label: A, source: files/over, key: name}]")
                                        .file("read.yaml"),
                                "--format",
                                "csv",
                                "MATCH (a) RETURN a.name, a.diff, a.total ORDER BY a.name")
                        .lines())
                .containsSequence("Ada,1,100", "Bo,1,30");

        files.with("outputs.yaml", "ovre: {out: files}");
        assertThat(Invocation.of(command.toArray()).failure(2)).contains("Did you mean 'over'?");
    }
}
