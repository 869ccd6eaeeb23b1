package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.flinkcypher.jobs.kafka.ChildJvm;

/** Calls a server over HTTP. Single quotes in a body stand for double ones. */
public record Client(URI address, HttpClient http, Map<String, String> headers) {
    static final ObjectMapper JSON = new ObjectMapper();

    public record Reply(int status, String text) {
        public JsonNode json() throws IOException {
            return JSON.readTree(text);
        }

        public JsonNode ok() throws IOException {
            assertThat(status).as(text).isBetween(200, 201);
            return json();
        }

        public List<String> rows() throws IOException {
            return ok().get("rows").valueStream().map(Client::values).toList();
        }

        /** The message, given that it is a refusal with this status and code. */
        public String refusal(int expectedStatus, String code) throws IOException {
            assertThat(status).as(text).isEqualTo(expectedStatus);
            assertThat(json().at("/error/code").asText()).as(text).isEqualTo(code);
            return json().at("/error/message").asText();
        }
    }

    public Client(URI address) {
        this(
                address,
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(),
                Map.of());
    }

    /** A row's values with spaces between them. */
    public static String values(JsonNode row) {
        return row.valueStream()
                .map(value -> value.isValueNode() ? value.asText() : value.toString())
                .collect(Collectors.joining(" "));
    }

    Client with(String header, String value) {
        return new Client(address, http, Map.of(header, value));
    }

    HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(address.resolve(path)).timeout(ChildJvm.PATIENCE);
        headers.forEach(request::header);
        return request;
    }

    Reply send(String method, String path, byte[] body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                request(path)
                        .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body());
    }

    public Reply call(String method, String path, String body) throws IOException, InterruptedException {
        return send(method, path, body.replace('\'', '"').getBytes(UTF_8));
    }

    public Reply get(String path) throws IOException, InterruptedException {
        return call("GET", path, "");
    }

    public Reply put(String name, String query) throws IOException, InterruptedException {
        return send("PUT", "/queries/" + name, JSON.writeValueAsBytes(Map.of("query", query)));
    }

    public Reply ask(String query) throws IOException, InterruptedException {
        return send("POST", "/query", JSON.writeValueAsBytes(Map.of("query", query)));
    }

    public boolean isHealthy() throws InterruptedException {
        try {
            return get("/health").status() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }

    public void awaitRows(String name, String... rows) {
        ChildJvm.await()
                .untilAsserted(() ->
                        assertThat(get("/queries/" + name + "/rows").rows()).containsExactlyInAnyOrder(rows));
    }

    public void awaitAnswer(String query, String... rows) {
        ChildJvm.await().untilAsserted(() -> assertThat(ask(query).rows()).containsExactlyInAnyOrder(rows));
    }
}
