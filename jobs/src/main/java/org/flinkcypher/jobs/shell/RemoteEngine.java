package org.flinkcypher.jobs.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.ask.Answer;
import org.flinkcypher.jobs.serve.bolt.BoltClient;
import org.jspecify.annotations.Nullable;

/** A server, which answers each query on its newest snapshot. */
public final class RemoteEngine implements Engine {
    private static final int USUAL_BOLT_PORT = 7687;
    private static final int USUAL_HTTP_PORT = 7474;
    private static final Duration CONNECT_TIME = Duration.ofSeconds(10);
    private static final String PROPERTIES =
            "CALL apoc.meta.data() YIELD label, property, type, elementType, count, other ";

    private final BoltClient client;

    /** @param address of either of the server's protocols */
    public RemoteEngine(String address, @Nullable String password) throws IOException, InterruptedException {
        URI url = parse(address);
        boolean usesTls = url.getScheme().equals("https") || url.getScheme().endsWith("+s");
        try {
            int port = url.getScheme().startsWith("http")
                    ? askForBoltPort(url, password)
                    : url.getPort() < 0 ? USUAL_BOLT_PORT : url.getPort();
            client = new BoltClient(url.getHost(), port, usesTls, password);
        } catch (IOException unreached) {
            throw new UsageException("No server answers at " + url + ": "
                    + Objects.requireNonNullElse(unreached.getMessage(), "the connection was closed or refused") + ".");
        }
    }

    private static URI parse(String address) {
        try {
            URI url = new URI(address.contains("://") ? address : "bolt://" + address);
            if (url.getHost() != null
                    && url.getUserInfo() == null
                    && url.getScheme().matches("https?|(bolt|neo4j)(\\+s)?")) {
                return url;
            }
        } catch (URISyntaxException wrong) {
            // The address is not shown, since it may hold a password.
        }
        throw new UsageException(
                "--connect takes an address such as bolt://localhost:7687 or http://localhost:7474, with no user or password in it.");
    }

    private static int askForBoltPort(URI url, @Nullable String password) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url.getScheme() + "://" + url.getHost() + ":"
                        + (url.getPort() < 0 ? USUAL_HTTP_PORT : url.getPort()) + "/health"))
                .timeout(CONNECT_TIME);
        if (password != null) {
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(("shell:" + password).getBytes(UTF_8)));
        }
        JsonNode health = new ObjectMapper()
                .readTree(HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()
                        .send(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                        .body());
        if (!health.has("boltPort")) {
            throw new UsageException(
                    health.at("/error/message").asText("What answers at " + url + " is not a Flink Cypher server."));
        }
        return health.get("boltPort").asInt();
    }

    @Override
    public LocalGraph.Result execute(String query, Map<String, Object> parameters) {
        Answer answer = run(query, parameters);
        return new LocalGraph.Result(
                ResultSchema.untyped("query", answer.columns()),
                answer.rows(),
                answer.warnings(),
                () -> explain(query, parameters));
    }

    @Override
    public String explain(String query, Map<String, Object> parameters) {
        return String.valueOf(run("EXPLAIN " + query, parameters).plan());
    }

    @Override
    public List<String> describeGraph() {
        return firstColumn(PROPERTIES + """
                WITH * ORDER BY type = 'RELATIONSHIP', property
                WITH elementType, label, max(CASE WHEN type <> 'RELATIONSHIP' THEN count END) AS count,
                    collect('  ' + CASE type WHEN 'RELATIONSHIP' THEN '-[:' + property + ']-> ' + other[0] ELSE property + ': ' + toLower(type) END) AS lines
                ORDER BY elementType, label
                RETURN collect([CASE elementType WHEN 'node' THEN '(:' + label + ')' ELSE '[:' + label + ']' END + coalesce('  ' + count, '')] + lines)""", Map.of()).stream()
                .flatMap(groups -> ((List<?>) groups).stream())
                .flatMap(lines -> ((List<?>) lines).stream())
                .map(String::valueOf)
                .toList();
    }

    @Override
    public Vocabulary vocabulary() {
        return new Vocabulary(
                names("CALL db.labels()"), names("CALL db.relationshipTypes()"), names("CALL db.propertyKeys()"));
    }

    private Set<String> names(String query) {
        return firstColumn(query, Map.of()).stream()
                .map(String::valueOf)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Answer run(String query, Map<String, Object> parameters) {
        try {
            return client.run(query, parameters);
        } catch (IOException e) {
            throw new UncheckedIOException(new IOException("The connection to the server is lost."));
        }
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
