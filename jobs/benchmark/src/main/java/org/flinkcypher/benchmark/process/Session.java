package org.flinkcypher.benchmark.process;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.flinkcypher.benchmark.data.Answer;
import org.jspecify.annotations.Nullable;

/**
 * An engine that stays up and answers queries over a pipe. A query takes from its being written until its last row has
 * been read. A trivial query follows it, to mark the end. After a failure the next query starts the engine anew.
 */
public final class Session implements AutoCloseable {
    private static final String MARK = "{\"done\":1}";

    private final Dialect dialect;
    private final Callable<Child> starter;
    private @Nullable Child child;
    private double readySeconds;

    public enum Dialect {
        /** Our shell: statements that end in a semicolon. */
        SHELL,
        /** A JSON object a line, with Cypher as its query. */
        CYPHER,
        /** The same with SQL. */
        SQL
    }

    public record Reply(double seconds, Answer answer) {}

    public Session(Dialect dialect, Callable<Child> starter) {
        this.dialect = dialect;
        this.starter = starter;
    }

    /** How long the engine took from its start to its first answer. */
    public double readySeconds() {
        return readySeconds;
    }

    public Reply ask(String query, Map<String, Object> parameters) throws Exception {
        try {
            Child running = running();
            if (dialect == Dialect.SHELL && !parameters.isEmpty()) {
                StringBuilder settings = new StringBuilder();
                for (Map.Entry<String, Object> parameter : parameters.entrySet()) {
                    String value = Answer.JSON.writeValueAsString(parameter.getValue());
                    settings.append(":param " + parameter.getKey() + " => " + value + "\n");
                }
                exchange(running, settings.toString());
            }
            return exchange(running, statement(query, parameters));
        } catch (RunFailure failure) {
            close();
            throw failure;
        }
    }

    private Child running() throws Exception {
        Child running = child;
        if (running == null) {
            running = starter.call();
            child = running;
            exchange(running, "");
            readySeconds = running.seconds();
        }
        return running;
    }

    private Reply exchange(Child running, String statements) throws IOException, InterruptedException, RunFailure {
        String text =
                statements + statement(dialect == Dialect.SQL ? "SELECT 1 AS done" : "RETURN 1 AS done", Map.of());
        List<String> rows = new ArrayList<>();
        double sent = running.seconds();
        running.send(text);
        Child.Line line = running.next(sent);
        double answered = line.seconds();
        for (; !line.text().equals(MARK); line = running.next(sent)) {
            rows.add(line.text());
            answered = line.seconds();
        }
        return new Reply(answered - sent, Answer.of(rows));
    }

    private String statement(String query, Map<String, Object> parameters) throws IOException {
        return dialect == Dialect.SHELL
                ? query.strip() + ";\n"
                : Answer.JSON.writeValueAsString(Map.of("query", query, "parameters", parameters)) + "\n";
    }

    @Override
    public void close() {
        if (child != null) {
            child.close();
            child = null;
        }
    }
}
