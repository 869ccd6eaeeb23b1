package org.flinkcypher.benchmark.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import org.flinkcypher.benchmark.data.Answer;
import org.jspecify.annotations.Nullable;

/** The calls of a server on this machine. It shares its cores with the server, so it uses the JDK's lighter, blocking client. */
public record HttpApi(int port) {
    public void add(String name, String query) throws IOException {
        call("PUT", "/queries/" + name, Map.of("query", query));
    }

    public void drop(String name) throws IOException {
        call("DELETE", "/queries/" + name, null);
    }

    public byte[] get(String path) throws IOException {
        return call("GET", path, null);
    }

    public Answer ask(String query) throws IOException {
        Answer answer = new Answer();
        Answer.JSON
                .readTree(call("POST", "/query", Map.of("query", query)))
                .path("rows")
                .forEach(row -> answer.add(row, 1));
        return answer;
    }

    HttpURLConnection open(String path) throws IOException {
        return (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
    }

    private byte[] call(String method, String path, @Nullable Object body) throws IOException {
        HttpURLConnection connection = open(path);
        connection.setRequestMethod(method);
        if (body != null) {
            connection.setDoOutput(true);
            connection.setRequestProperty("Content-Type", "application/json");
            Answer.JSON.writeValue(connection.getOutputStream(), body);
        }
        try (InputStream in = connection.getInputStream()) {
            return in.readAllBytes();
        }
    }
}
