package org.flinkcypher.jobs.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.flinkcypher.jobs.kafka.ChildJvm;

/** Reads a query's events as a browser does: it connects again with the last id whenever the stream breaks. */
public final class Subscriber implements Closeable {
    private final List<Received> events = new CopyOnWriteArrayList<>();
    private final Multiset<String> rows = TreeMultiset.create();
    private final Thread thread;
    private volatile String lastId;
    private volatile boolean isClosed;
    private volatile InputStream stream = InputStream.nullInputStream();

    /** @param rows the sum of the events up to this one */
    public record Received(String type, String id, JsonNode data, List<String> rows) {}

    public Subscriber(Client client, String query) {
        this(client, query, null);
    }

    Subscriber(Client client, String query, String firstId) {
        lastId = firstId;
        thread = new Thread(() -> {
            while (!isClosed && events.stream().noneMatch(event -> event.type().equals("dropped"))) {
                try {
                    read(client, query);
                } catch (IOException | InterruptedException broken) {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void read(Client client, String query) throws IOException, InterruptedException {
        Client resuming = lastId == null ? client : client.with("Last-Event-ID", lastId);
        stream = client.http()
                .send(
                        resuming.request("/queries/" + query + "/changes").build(),
                        HttpResponse.BodyHandlers.ofInputStream())
                .body();
        Map<String, String> fields = new HashMap<>();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.contains(": ")) {
                    fields.put(line.substring(0, line.indexOf(':')), line.substring(line.indexOf(':') + 2));
                } else if (line.isEmpty() && fields.containsKey("data")) {
                    take(fields);
                    fields.clear();
                }
            }
        }
        throw new EOFException();
    }

    private void take(Map<String, String> fields) throws IOException {
        JsonNode data = Client.JSON.readTree(fields.get("data"));
        if (fields.get("event").equals("answer")) {
            rows.clear();
        }
        data.path("rows").forEach(row -> rows.add(Client.values(row)));
        for (JsonNode change : data.path("changes")) {
            String row = Client.values(change.get("row"));
            // A negative count throws, and the reader then stands still.
            rows.setCount(row, rows.count(row) + change.get("diff").asInt());
        }
        lastId = fields.getOrDefault("id", lastId);
        events.add(new Received(fields.get("event"), lastId, data, List.copyOf(rows)));
    }

    public List<Received> events() {
        return List.copyOf(events);
    }

    public List<String> types() {
        return Lists.transform(events(), Received::type);
    }

    public Received last() {
        return Iterables.getLast(events());
    }

    public void awaitRows(String... expected) {
        ChildJvm.await().untilAsserted(() -> {
            assertThat(events).isNotEmpty();
            assertThat(last().rows()).containsExactlyInAnyOrder(expected);
        });
    }

    void breakConnection() throws IOException {
        stream.close();
    }

    @Override
    public void close() throws IOException {
        isClosed = true;
        breakConnection();
        thread.interrupt();
    }
}
