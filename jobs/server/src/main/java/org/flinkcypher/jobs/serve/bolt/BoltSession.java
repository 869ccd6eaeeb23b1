package org.flinkcypher.jobs.serve.bolt;

import com.google.common.collect.Iterators;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.flinkcypher.jobs.serve.ask.Answer;
import org.flinkcypher.jobs.serve.ask.Compatibility;
import org.flinkcypher.jobs.serve.ask.OneOffQueries;
import org.flinkcypher.jobs.serve.ask.Refusal;
import org.jspecify.annotations.Nullable;

/** One connection's transaction, and the answers that its client has yet to pull. */
final class BoltSession implements AutoCloseable {
    private static final int MOST_OPEN_ANSWERS = 32;
    private static final long ALL = -1;

    private final OneOffQueries queries;
    private final BooleanSupplier hasGivenUp;
    private final Records records;

    /** By the number of their query. */
    private final Map<Long, Open> open = new HashMap<>();

    private OneOffQueries.@Nullable Transaction transaction;
    private Map<String, Object> settings = Map.of();
    private long lastQuery = -1;

    interface Records {
        void send(List<Object> values) throws IOException;
    }

    private record Open(Answer answer, Iterator<List<Object>> rows) {}

    BoltSession(OneOffQueries queries, BooleanSupplier hasGivenUp, Records records) {
        this.queries = queries;
        this.hasGivenUp = hasGivenUp;
        this.records = records;
    }

    boolean isIdle() {
        return transaction == null && open.isEmpty();
    }

    /** Returns what the reply of success holds. */
    Map<String, Object> obey(Structure message) throws IOException {
        switch (message.tag()) {
            case Messages.RUN -> {
                return run(message.field(0, String.class), message.map(1), message.map(2));
            }
            case Messages.PULL, Messages.DISCARD -> {
                return pull(message.map(0), message.tag() == Messages.PULL);
            }
            case Messages.BEGIN -> {
                require(isIdle(), "A transaction or an answer is still open");
                settings = message.map(0);
                database(settings);
                transaction = queries.begin();
            }
            case Messages.COMMIT, Messages.ROLLBACK -> {
                require(transaction != null, "No transaction is open");
                close();
            }
            default ->
                throw new ProtocolException(
                        "There is no message with the tag " + Integer.toHexString(message.tag()) + " here");
        }
        return Map.of();
    }

    private Map<String, Object> run(String text, Map<String, Object> parameters, Map<String, Object> extra)
            throws ProtocolException {
        require(transaction != null || open.isEmpty(), "An answer is still open");
        if (open.size() >= MOST_OPEN_ANSWERS) {
            throw new Refusal(
                    Refusal.Reason.BAD_REQUEST,
                    "A transaction has at most " + MOST_OPEN_ANSWERS + " answers that are not read to their end.");
        }
        settings = transaction == null ? extra : settings;
        database(settings);
        Duration timeout =
                settings.get("tx_timeout") instanceof Long millis && millis > 0 ? Duration.ofMillis(millis) : null;
        long began = System.nanoTime();
        Answer answer = (transaction == null ? queries.alone() : transaction)
                .run(text, parameters, queries.patience(timeout, hasGivenUp));
        open.put(++lastQuery, new Open(answer, rowsOf(answer)));
        return Map.of(
                "fields",
                answer.columns(),
                "t_first",
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began),
                "qid",
                lastQuery);
    }

    private static Iterator<List<Object>> rowsOf(Answer answer) {
        return Iterators.concat(answer.rows().stream()
                .flatMap(rows -> IntStream.range(0, rows.size())
                        .mapToObj(row -> Collections.nCopies((int) rows.weight(row), rows.row(row))
                                .iterator()))
                .iterator());
    }

    private Map<String, Object> pull(Map<String, Object> wanted, boolean sends) throws IOException {
        long query = wanted.get("qid") instanceof Long number && number != ALL ? number : lastQuery;
        Open answer = open.get(query);
        if (answer == null || !(wanted.get("n") instanceof Long count) || (count < 1 && count != ALL)) {
            throw new ProtocolException("No such answer is open, or the number of rows is wrong");
        }
        for (long left = count == ALL ? Long.MAX_VALUE : count;
                left > 0 && answer.rows().hasNext();
                left--) {
            List<Object> row = answer.rows().next();
            if (sends) {
                records.send(row);
            }
        }
        if (answer.rows().hasNext()) {
            return Map.of("has_more", true);
        }
        open.remove(query);
        return summary(answer.answer());
    }

    private Map<String, Object> summary(Answer answer) {
        Map<String, Object> summary = new HashMap<>(Map.of("type", "r", "t_last", 0L, "db", database(settings)));
        if (!answer.warnings().isEmpty()) {
            summary.put(
                    "notifications",
                    answer.warnings().stream()
                            .map(warning -> Map.of(
                                    "code",
                                    "Neo.ClientNotification.Statement.Warning",
                                    "title",
                                    "The query may not mean what it says",
                                    "description",
                                    warning,
                                    "severity",
                                    "WARNING",
                                    "category",
                                    "GENERIC"))
                            .toList());
        }
        String plan = answer.plan();
        if (plan != null) {
            summary.put(
                    "plan",
                    Map.of(
                            "operatorType",
                            "Result",
                            "identifiers",
                            answer.columns(),
                            "children",
                            List.of(),
                            "args",
                            Map.of(Messages.PLAN_TEXT, plan, "Details", plan)));
        }
        return summary;
    }

    /** Tools ask the database {@code system} which others there are. */
    static String database(Map<String, Object> extra) {
        String name = extra.get("db") instanceof String given && !given.isEmpty() ? given : Compatibility.DATABASE;
        if (!name.equalsIgnoreCase(Compatibility.DATABASE) && !name.equalsIgnoreCase("system")) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    "This server has one graph, in the database '" + Compatibility.DATABASE + "'.");
        }
        return name;
    }

    private static void require(boolean isInOrder, String otherwise) throws ProtocolException {
        if (!isInOrder) {
            throw new ProtocolException(otherwise);
        }
    }

    /** Ends the transaction, if there is one. The session can go on. */
    @Override
    public void close() {
        if (transaction != null) {
            transaction.close();
            transaction = null;
        }
        open.clear();
        lastQuery = -1;
    }
}
