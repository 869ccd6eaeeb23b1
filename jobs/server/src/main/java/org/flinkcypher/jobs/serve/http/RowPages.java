package org.flinkcypher.jobs.serve.http;

import com.carrotsearch.hppc.LongArrayList;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteStreams;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.util.function.ThrowingConsumer;
import org.eclipse.jetty.http.HttpStatus;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.serve.ask.CurrentAnswers;
import org.flinkcypher.jobs.serve.ask.Json;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.flinkcypher.jobs.serve.ask.Services;
import org.flinkcypher.jobs.serve.ask.Spool;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** Gives an answer in pages that are all of one snapshot. One that needs several is written out once, and kept for a while. */
final class RowPages implements AutoCloseable {
    private static final String LIMIT = "_limit";
    private static final String PAGE = "_page";
    private static final int USUAL_ROWS = 10_000;
    private static final int MOST_ROWS = 1_000_000;
    private static final Duration KEPT_WHILE_UNREAD = Duration.ofMinutes(2);
    private static final long MOST_BYTES = 2L << 30;

    /** So that there are at most 256. */
    private static final int LEAST_WEIGHT = 8 << 20;

    private final Services services;
    private final Cache<String, Paged> kept = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .expireAfterAccess(KEPT_WHILE_UNREAD)
            .maximumWeight(MOST_BYTES)
            .<String, Paged>weigher((token, answer) -> Ints.saturatedCast(Math.max(LEAST_WEIGHT, answer.text.size())))
            .removalListener(
                    removed -> Objects.requireNonNull(removed.getValue()).text.close())
            .build();

    RowPages(Services services) {
        this.services = services;
    }

    void answer(Call call, String name) throws IOException {
        Map<String, String> where = call.parameters();
        String page = where.remove(PAGE);
        int limit = limit(where.remove(LIMIT));
        if (page != null) {
            String[] parts = page.split("\\.", 2);
            Paged answer = kept.getIfPresent(parts[0]);
            Integer number = parts.length < 2 ? null : Ints.tryParse(parts[1]);
            if (answer == null || number == null || number < 0 || number >= answer.ends.size()) {
                throw new Refusal(Refusal.Reason.GONE, "That page is no longer kept. Start again from the first.");
            }
            answer.respond(call, number, parts[0]);
            return;
        }
        Paged answer;
        try (CurrentAnswers.Current current =
                services.current().read(name, where, services.oneOff().patience(null, call::isAbandoned))) {
            answer = new Paged(current, limit);
        }
        if (answer.ends.size() > 1) {
            String token = UUID.randomUUID().toString();
            kept.put(token, answer);
            answer.respond(call, 0, token);
        } else {
            try (answer.text) {
                answer.respond(call, 0, "");
            }
        }
    }

    private static int limit(@Nullable String given) {
        Integer limit = given == null ? Integer.valueOf(USUAL_ROWS) : Ints.tryParse(given);
        if (limit == null || limit < 1 || limit > MOST_ROWS) {
            throw new UsageException(LIMIT + " is a number of rows from 1 to " + MOST_ROWS + ".");
        }
        return limit;
    }

    @Override
    public void close() {
        kept.invalidateAll();
    }

    private static final class Paged {
        /** The pages, each a JSON array. */
        final Spool text = new Spool();

        final LongArrayList ends = new LongArrayList();
        private final CurrentAnswers.Current head;
        private long rowCount;

        Paged(CurrentAnswers.Current answer, int limit) throws IOException {
            head = answer;
            try (JsonGenerator json = JsonValues.generator(text.out())) {
                json.writeStartArray();
                answer.rows().drain(ThrowingConsumer.unchecked(rows -> write(rows, limit, json)));
                endPage(json);
            } catch (IOException | RuntimeException failed) {
                text.close();
                throw failed;
            }
        }

        private void write(Batch rows, int limit, JsonGenerator json) throws IOException {
            for (int row = 0; row < rows.size(); row++) {
                for (long copies = rows.weight(row); copies > 0; copies--) {
                    if (rowCount > 0 && rowCount % limit == 0) {
                        endPage(json);
                        json.writeStartArray();
                    }
                    Json.writeRow(json, head.columns(), rows, row);
                    rowCount++;
                    if (text.size() > MOST_BYTES / 2) {
                        throw new Refusal(
                                Refusal.Reason.TOO_LARGE,
                                "The answer has more than " + (MOST_BYTES >> 21)
                                        + " MB. Ask for a part of it, or write it to a topic.");
                    }
                }
            }
        }

        private void endPage(JsonGenerator json) throws IOException {
            json.writeEndArray();
            json.flush();
            ends.add(text.size());
        }

        void respond(Call call, int page, String token) throws IOException {
            long start = page == 0 ? 0 : ends.get(page - 1);
            try (InputStream rows = text.open()) {
                rows.skipNBytes(start);
                OutputStream out = call.respond(HttpStatus.OK_200, Call.JSON);
                Call.write(
                        json -> {
                            Json.writeTime(json, head.time());
                            Json.writeField(json, "columns", head.columns());
                            json.writeNumberField("rowCount", rowCount);
                            QueryError error = head.error();
                            if (error != null) {
                                Json.writeError(json, new Refusal(Refusal.Reason.QUERY, error));
                            }
                            if (page + 1 < ends.size()) {
                                json.writeStringField(
                                        "next",
                                        "/queries/"
                                                + UrlEscapers.urlPathSegmentEscaper()
                                                        .escape(call.path().get(1)) + "/rows?" + PAGE + "=" + token
                                                + "." + (page + 1));
                            }
                            json.writeFieldName("rows");
                            json.writeRawValue("");
                            json.flush();
                            ByteStreams.limit(rows, ends.get(page) - start).transferTo(out);
                        },
                        out);
                out.close();
            }
        }
    }
}
