package org.flinkcypher.jobs.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.serve.Bank;
import org.flinkcypher.jobs.serve.Client;
import org.flinkcypher.jobs.serve.Subscriber;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A server beside a cluster of separate processes. */
class ServeOnClusterIT {
    @TempDir
    Path path;

    @ParameterizedTest
    @MethodSource("org.flinkcypher.jobs.kafka.Flink#underTest")
    void theServerDiesAndAttachesAgainAndOutlastsAFailover(Flink flink) throws Exception {
        Bank bank = new Bank(path);
        Client client = new Client(URI.create("http://127.0.0.1:" + ChildJvm.freePort()));
        try (FlinkCluster cluster = new FlinkCluster(
                        flink,
                        path,
                        "restart-strategy.type: fixed-delay\nrestart-strategy.fixed-delay.attempts: 100\n",
                        List.of());
                Subscriber events = new Subscriber(client, "totals")) {
            cluster.startTaskManager();
            cluster.awaitTaskManagers();
            try (ChildJvm server = serve(cluster, bank, client)) {
                server.awaitWhileAlive().until(client::isHealthy);
                client.put("totals", "MATCH (a)-[p:PAID]->() RETURN a.name AS name, sum(p.amount) AS total")
                        .ok();
                events.awaitRows("Ada 100", "Bo 30");
                assertThat(client.ask("UNWIND range(1, 300000) AS i RETURN i, 'text ' + i ORDER BY i DESC")
                                .rows())
                        .hasSize(300_000)
                        .endsWith("1 text 1");
            }
            String job = cluster.get("/jobs").at("/jobs/0/id").asText();
            bank.change("3,1,3,5,insert");
            try (ChildJvm server = serve(cluster, bank, client)) {
                server.awaitWhileAlive().until(client::isHealthy);
                events.awaitRows("Ada 105", "Bo 30");
                assertThat(cluster.get("/jobs").get("jobs")).hasSize(1);
                assertThat(cluster.get("/jobs/" + job + "/exceptions").at("/exceptionHistory/entries"))
                        .isEmpty();

                client.put("count", "MATCH ()-->() RETURN count(*)").ok();
                cluster.killTaskManager();
                cluster.startTaskManager();
                bank.change("2,,,,delete");
                events.awaitRows("Ada 105");
                client.awaitRows("count", "2");

                Client other = new Client(URI.create("http://127.0.0.1:" + ChildJvm.freePort()));
                try (ChildJvm successor = serve(cluster, bank, other)) {
                    successor.awaitWhileAlive().until(other::isHealthy);
                    assertThat(server.exitStatus()).isEqualTo(1);
                    assertThat(server.errors()).contains("Another server has attached");
                    assertThat(other.get("/queries/totals/rows?name=Ada").rows())
                            .containsExactly("Ada 105");
                }
            }
        }
    }

    private static ChildJvm serve(FlinkCluster cluster, Bank bank, Client client) throws IOException {
        return cluster.client(
                Map.of(),
                List.of(
                        "run",
                        Path.of("target/flink-cypher-job.jar").toAbsolutePath().toString(),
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
                        "500ms",
                        "-p",
                        "2"));
    }
}
