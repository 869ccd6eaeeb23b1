package org.flinkcypher.jobs.kafka;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.flinkcypher.jobs.kafka.format.AvroRecords;

/** The two calls of a schema registry that a reader makes, on a free loopback port and behind a password. */
final class MockRegistry implements AutoCloseable {
    static final String USER = "reader";
    static final String PASSWORD = "se+cr/et@9";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final Map<Integer, Schema> schemas = new HashMap<>();
    private final AtomicInteger refused = new AtomicInteger();
    private volatile IntPredicate failing = id -> false;

    MockRegistry() throws IOException {
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** The value of {@code registry} in a definition. */
    String setting(String more) {
        return "{url: '%s', user: %s, password: '%s'%s}".formatted(url(), USER, PASSWORD, more);
    }

    void register(int id, String singleQuoted) {
        schemas.put(id, AvroRecords.schema(singleQuoted));
        serve("/schemas/ids/" + id, singleQuoted, "");
    }

    /** @param more further fields of the answer, each after a comma */
    void serve(String path, String schema, String more) {
        answers.put(path, "{\"schema\":" + new TextNode(Broker.json(schema)) + Broker.json(more) + "}");
    }

    byte[] record(int id, String value) throws IOException {
        return AvroRecords.write(id, schemas.get(id), value);
    }

    /** Answers 503 for these ids from now on. */
    void failFor(IntPredicate ids) {
        failing = ids;
    }

    int refused() {
        return refused.get();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String login =
                "Basic " + Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(StandardCharsets.UTF_8));
        String given = exchange.getRequestHeaders().getFirst("Authorization");
        if (!login.equals(given) && !("Bearer " + PASSWORD).equals(given)) {
            send(exchange, 401, "{\"error_code\":401,\"message\":\"Refused " + given + "\"}");
        } else if (!path.startsWith("/schemas/ids/") && !answers.containsKey(path)) {
            send(exchange, 404, "<html>Not found</html>");
        } else if (failing.test(Integer.parseInt(path.substring(path.lastIndexOf('/') + 1)))) {
            refused.incrementAndGet();
            send(exchange, 503, "<html>Try later</html>");
        } else {
            send(exchange, answers.containsKey(path) ? 200 : 404, answers.getOrDefault(path, "{\"error_code\":40403}"));
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
