package org.flinkcypher.jobs.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.apache.flink.util.function.ThrowingConsumer;
import org.eclipse.jetty.http.HttpStatus;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.jobs.serve.ask.ChangeFeed;
import org.flinkcypher.jobs.serve.ask.CurrentAnswers;
import org.flinkcypher.jobs.serve.ask.Json;
import org.flinkcypher.jobs.serve.ask.Patience;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.ask.Services;
import org.jspecify.annotations.Nullable;

/** Sends a query's answer and then its changes as server-sent events. */
final class ChangeStreams {
    private static final int MOST_SUBSCRIBERS = 512;

    /** A write is what finds out that a subscriber has gone, and keeps proxies from closing a quiet stream. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private static final Duration RETRY = Duration.ofMillis(200);

    private final Services services;
    private final Semaphore free = new Semaphore(MOST_SUBSCRIBERS);

    ChangeStreams(Services services) {
        this.services = services;
    }

    int subscribers() {
        return MOST_SUBSCRIBERS - free.availablePermits();
    }

    void stream(Call call, String name) throws IOException, InterruptedException {
        services.continuous().get(name);
        if (!free.tryAcquire()) {
            throw new Refusal(Refusal.Reason.TOO_MANY, "A server has at most " + MOST_SUBSCRIBERS + " subscribers.");
        }
        try {
            call.setHeader("X-Accel-Buffering", "no");
            OutputStream out = call.respond(HttpStatus.OK_200, "text/event-stream");
            new Subscriber(name, out).follow(call.header("Last-Event-ID"));
            out.close();
        } finally {
            free.release();
        }
    }

    private final class Subscriber {
        private final String name;
        private final OutputStream out;

        Subscriber(String name, OutputStream out) {
            this.name = name;
            this.out = out;
        }

        void follow(@Nullable String lastId) throws IOException, InterruptedException {
            write("retry: 1000\n\n");
            out.flush();
            ChangeFeed.Place place = lastId == null ? null : services.current().placeOf(name, lastId);
            if (place == null) {
                place = sendAnswer(lastId == null ? null : "The events after that id are no longer kept.");
            }
            while (place != null) {
                place = sendNext(place);
            }
        }

        /** Returns null when the stream is over. */
        private ChangeFeed.@Nullable Place sendNext(ChangeFeed.Place place) throws IOException, InterruptedException {
            ChangeFeed.Next next = place.feed().after(place, HEARTBEAT);
            if (next instanceof ChangeFeed.Item item) {
                try (InputStream data = item.data()) {
                    write("id: " + item.place().id() + "\nevent: " + item.type() + "\ndata: ");
                    data.transferTo(out);
                    endEvent();
                }
                return item.place();
            } else if (next == ChangeFeed.NoItem.NOT_YET) {
                beat();
                return place;
            } else if (next == ChangeFeed.NoItem.ENDED) {
                return sendAnswer("The query has other columns now, or the job has restarted.");
            }
            sendReason("dropped", "This reader has fallen too far behind. Connect again to get the whole answer.");
            return null;
        }

        /** Waits for as long as the query is starting or the job is away. */
        private ChangeFeed.@Nullable Place sendAnswer(@Nullable String resetReason)
                throws IOException, InterruptedException {
            while (services.continuous().find(name).isPresent()) {
                try (CurrentAnswers.Current answer =
                        services.current().follow(name, new Patience(HEARTBEAT, () -> false))) {
                    if (resetReason != null) {
                        sendReason("reset", resetReason);
                    }
                    send(answer);
                    return answer.place();
                } catch (Refusal notYet) {
                    beat();
                    Thread.sleep(RETRY.toMillis());
                }
            }
            sendReason("dropped", "The query was dropped.");
            return null;
        }

        private void send(CurrentAnswers.Current answer) throws IOException {
            write("id: " + Objects.requireNonNull(answer.place()).id() + "\n");
            send("answer", json -> {
                Json.writeTime(json, answer.time());
                Json.writeField(json, "columns", answer.columns());
                QueryError error = answer.error();
                if (error != null) {
                    Json.writeError(json, new Refusal(Refusal.Reason.QUERY, error));
                }
                json.writeArrayFieldStart("rows");
                answer.rows().drain(ThrowingConsumer.unchecked(rows -> Json.writeRows(json, answer.columns(), rows)));
            });
        }

        private void sendReason(String type, String reason) throws IOException {
            send(type, json -> json.writeStringField("reason", reason));
        }

        /** JSON has no line break of its own, so no text can end an event early. */
        private void send(String type, Call.Fields data) throws IOException {
            write("event: " + type + "\ndata: ");
            Call.write(data, out);
            endEvent();
        }

        private void beat() throws IOException {
            write(":");
            endEvent();
        }

        private void endEvent() throws IOException {
            write("\n\n");
            out.flush();
        }

        private void write(String text) throws IOException {
            out.write(text.getBytes(UTF_8));
        }
    }
}
