package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.flinkcypher.jobs.cli.Invocation;
import org.flinkcypher.jobs.cli.Main;
import org.flinkcypher.jobs.kafka.ChildJvm;
import org.flinkcypher.jobs.output.OutputChoice;
import org.flinkcypher.jobs.serve.catalog.CatalogFolder;
import org.flinkcypher.jobs.serve.catalog.Definition;
import org.flinkcypher.jobs.source.Folder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neo4j.driver.AuthToken;
import org.neo4j.driver.AuthTokens;
import org.neo4j.driver.Driver;
import org.neo4j.driver.GraphDatabase;
import org.neo4j.driver.exceptions.AuthenticationException;

class StartAndAccessTest {
    private static final String PASSWORD = "correct horse ü";

    @TempDir
    Path folder;

    @Test
    void aGraphThatNeverChangesIsServedAndItsQueriesOutlastAStop() throws Exception {
        Folder files = new Folder(folder)
                .with("edges.csv", "source,target\n1,2\n2,3\n")
                .with("ends.cypher", "MATCH (a)-->(b) WHERE a.id >= $least RETURN b.id AS id");
        Object[] command = {
            "--graph",
            files.file("edges.csv"),
            "--checkpoints",
            files.file("state"),
            "-f",
            files.file("ends.cypher"),
            "--param",
            "least=2",
            "--state",
            "rocksdb"
        };
        try (RunningServer server = new RunningServer(command)) {
            Client client = server.client();
            assertThat(client.get("/queries/ends/rows").rows()).containsExactly("3");
            client.put("count", "MATCH (a) RETURN count(*) AS n").ok();
            client.put("count", "MATCH (a)-->() RETURN count(*) AS n").ok();
            assertThat(client.get("/queries/count/rows").text())
                    .startsWith("{\"time\":null,")
                    .endsWith("\"rows\":[{\"n\":2}]}");
            assertThat(client.ask("RETURN date().year > 2000").rows()).containsExactly("true");
            assertThat(Invocation.of("serve", "--graph", files.file("edges.csv"), "--checkpoints", files.file("state"))
                            .failure(2))
                    .contains("Another server is using");
            assertThat(Invocation.of(
                                    "serve",
                                    "--graph",
                                    files.file("edges.csv"),
                                    "--bolt",
                                    server.bolt().getAuthority())
                            .failure(2))
                    .contains("Cannot listen on", "--bolt");
            assertThat(server.stop()).contains("The same command goes on from there");
        }
        command[7] = "least=1";
        try (RunningServer server = new RunningServer(command)) {
            assertThat(server.client().get("/queries/count/rows").rows()).containsExactly("2");
            assertThat(server.client().get("/queries/ends/rows").rows()).containsExactlyInAnyOrder("2", "3");
            assertThat(server.client()
                            .get("/queries/count")
                            .ok()
                            .get("rowCount")
                            .asInt())
                    .isEqualTo(1);
        }
    }

    @Test
    void theQueriesOfFormatOneOpen() throws Exception {
        Path stored = Files.createDirectories(folder.resolve("queries")).resolve("catalog-1");
        Files.write(stored, Resources.toByteArray(Resources.getResource(getClass(), "catalog-format-1")));
        assertThat(new CatalogFolder(folder.toString()).read().queries().values())
                .containsExactly(new Definition(
                        "big",
                        "RETURN $n AS n",
                        Map.of("n", 7L),
                        1,
                        List.of(new Definition.Topic(new OutputChoice("alerts", List.of(), List.of("n"), true), 1))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--http", "--bolt"})
    void onlyLoopbackGoesWithoutAPassword(String option) {
        assertThat(Invocation.of("serve", "--demo", option, "0.0.0.0:0").failure(2))
                .contains("Set a password first");
    }

    @Test
    void bothProtocolsDemandThePasswordOverTls() throws Exception {
        Path keystore = folder.resolve("key.p12");
        Path password = Files.writeString(folder.resolve("password"), PASSWORD + "\r\n");
        assertThat(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-alias",
                                "server",
                                "-dname",
                                "CN=localhost",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-storepass",
                                "store-secret",
                                "-keystore",
                                keystore.toString())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore keys = KeyStore.getInstance(keystore.toFile(), "store-secret".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(keys);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        String http = "127.0.0.1:" + ChildJvm.freePort();
        String bolt = "127.0.0.1:" + ChildJvm.freePort();

        try (ChildJvm server = new ChildJvm(
                folder,
                ChildJvm.TEST_CLASSPATH,
                List.of(),
                Map.of("FLINK_CYPHER_KEYSTORE_PASSWORD", "store-secret"),
                Main.class.getName(),
                List.of(
                        "serve",
                        "--demo",
                        "--http",
                        http,
                        "--bolt",
                        bolt,
                        "--password-file",
                        password.toString(),
                        "--tls-keystore",
                        keystore.toString()))) {
            server.awaitWhileAlive().until(() -> server.errors().contains("The graph is loaded"));
            Client client = new Client(
                    URI.create("https://" + http),
                    HttpClient.newBuilder().sslContext(tls).build(),
                    Map.of());
            for (String path : List.of("/", "/health", "/metrics", "/queries/rings/changes")) {
                client.get(path).refusal(401, "UNAUTHORIZED");
            }
            client.with("Authorization", "Bearer guess").ask("RETURN 1").refusal(401, "UNAUTHORIZED");
            Client admitted = client.with(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(("anyone:" + PASSWORD).getBytes(UTF_8)));
            ChildJvm.await()
                    .until(() -> admitted.get("/queries/rings/rows").rows().size() > 1);
            assertThat(new Client(URI.create("http://" + http)).isHealthy()).isFalse();

            for (AuthToken wrong : List.of(AuthTokens.none(), AuthTokens.basic("neo4j", "guess"))) {
                try (Driver driver = GraphDatabase.driver("bolt+ssc://" + bolt, wrong)) {
                    assertThatThrownBy(driver::verifyConnectivity).isInstanceOf(AuthenticationException.class);
                }
            }
            try (Driver driver = GraphDatabase.driver("neo4j+ssc://" + bolt, AuthTokens.basic("neo4j", PASSWORD))) {
                assertThat(driver.executableQuery("MATCH (a:Account) RETURN count(a)")
                                .execute()
                                .records()
                                .get(0)
                                .get(0)
                                .asInt())
                        .isEqualTo(100);
            }
            assertThat(server.errors() + server.output()).doesNotContain("horse", "store-secret");
        }
    }
}
