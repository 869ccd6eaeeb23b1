package org.flinkcypher.benchmark.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.flinkcypher.benchmark.data.Answer;

/** Stamps a query's events as they come, until the server ends or drops the query. They are parsed only afterwards. */
public final class Subscriber {
    private static final String DATA = "data: ";

    private final Queue<Stamped> events = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> answered = new CompletableFuture<>();

    private record Stamped(long millis, String data) {}

    /** Both are in epoch milliseconds. */
    public record Arrival(long snapshot, long at) {}

    /** Returns with the first answer. */
    public static Subscriber answered(HttpApi server, String query) throws IOException {
        Subscriber subscriber = new Subscriber();
        HttpURLConnection connection = server.open("/queries/" + query + "/changes");
        Thread reader = new Thread(() -> subscriber.read(connection));
        reader.setDaemon(true);
        reader.start();
        subscriber.answered.join();
        return subscriber;
    }

    private void read(HttpURLConnection connection) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.startsWith(DATA)) {
                    events.add(new Stamped(System.currentTimeMillis(), line.substring(DATA.length())));
                    answered.complete(null);
                }
            }
            throw new IOException("The events have ended");
        } catch (IOException ended) {
            answered.completeExceptionally(ended);
        }
    }

    public List<Arrival> changes() throws IOException {
        List<Arrival> arrivals = new ArrayList<>();
        for (Stamped event : events) {
            JsonNode data = Answer.JSON.readTree(event.data());
            if (data.has("changes")) {
                arrivals.add(new Arrival(data.path("time").asLong(), event.millis()));
            }
        }
        return arrivals;
    }

    /** The sum of the events so far. */
    public Answer answer() throws IOException {
        Answer answer = new Answer();
        for (Stamped event : events) {
            JsonNode data = Answer.JSON.readTree(event.data());
            data.path("rows").forEach(row -> answer.add(row, 1));
            data.path("changes")
                    .forEach(change ->
                            answer.add(change.path("row"), change.path("diff").asLong()));
        }
        return answer;
    }
}
