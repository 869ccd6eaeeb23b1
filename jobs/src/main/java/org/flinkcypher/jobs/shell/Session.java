package org.flinkcypher.jobs.shell;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.Console;
import org.flinkcypher.jobs.output.Printable;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.value.ValueText;

/** Runs the statements of one shell, and holds its parameters. */
public final class Session {
    static final List<String> COMMANDS = List.of("exit", "help", "param", "schema");

    private static final String HELP = """
            MATCH ... RETURN ...;        a query, which may span lines and ends with a semicolon
            EXPLAIN query;               its plan
            PROFILE query;               its answer, then the rows and time of each operator
            :param name => expression    set $name
            :param                       list the parameters
            :schema                      labels, types, properties and counts
            :exit                        leave, as Ctrl-D does
            Tab completes names. Ctrl-C cancels a query. Ctrl-R searches the history.""";

    private static final Pattern COMMAND = Pattern.compile("(?s):(\\w*)\\s*(.*)");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)\\$?(?:([\\p{L}\\p{N}_]+)|`([^`]+)`)\\s*=>\\s*(.+)");
    private static final Pattern PREFIX = Pattern.compile("(?is)(EXPLAIN|PROFILE)\\b\\s*(.*)");

    private final LocalGraph graph;
    private final Supplier<List<String>> schema;
    private final Map<String, Object> parameters;
    private final ResultFormat format;
    private final Console console;
    private final boolean timed;

    /**
     * @param schema gives the lines that {@code :schema} prints
     * @param timed whether standard error is told how long each query took
     */
    public Session(
            LocalGraph graph,
            Supplier<List<String>> schema,
            Map<String, Object> parameters,
            ResultFormat format,
            Console console,
            boolean timed) {
        this.graph = graph;
        this.schema = schema;
        this.parameters = new TreeMap<>(parameters);
        this.format = format;
        this.console = console;
        this.timed = timed;
    }

    Set<String> parameterNames() {
        return parameters.keySet();
    }

    /** False if the statement ends the session. */
    boolean run(String statement) throws IOException {
        console.showProgress(() -> "working");
        try {
            Matcher command = COMMAND.matcher(statement);
            if (command.matches()) {
                return runCommand(command.group(1).toLowerCase(Locale.ROOT), command.group(2));
            }
            Matcher prefix = PREFIX.matcher(statement);
            if (!prefix.matches()) {
                answer(statement);
            } else if (prefix.group(1).equalsIgnoreCase("EXPLAIN")) {
                console.print(graph.explain(prefix.group(2), parameters));
            } else {
                console.tell(answer(prefix.group(2)).profile().get().stripTrailing());
            }
            return true;
        } finally {
            console.endProgress();
        }
    }

    private boolean runCommand(String name, String argument) throws IOException {
        switch (name) {
            case "exit", "quit" -> {
                return false;
            }
            case "help" -> console.print(HELP);
            case "schema" -> print(schema.get());
            case "param", "params" -> {
                if (argument.isEmpty()) {
                    print(parameters.entrySet().stream()
                            .map(parameter -> parameter.getKey() + " => " + ValueText.literal(parameter.getValue()))
                            .toList());
                } else {
                    assign(argument);
                }
            }
            default -> throw new UsageException("There is no command :" + name + ". :help lists them.");
        }
        return true;
    }

    private void print(List<String> lines) throws IOException {
        if (!lines.isEmpty()) {
            console.print(lines.stream().map(Printable::line).collect(Collectors.joining("\n")));
        }
    }

    private void assign(String text) {
        Matcher assignment = ASSIGNMENT.matcher(text);
        if (!assignment.matches()) {
            throw new UsageException("Set a parameter as in :param name => 'Ada'");
        }
        List<Object> values = firstColumn("RETURN " + assignment.group(3));
        if (values.size() != 1) {
            throw new UsageException("A parameter takes one expression.");
        }
        parameters.put(assignment.group(assignment.group(1) != null ? 1 : 2), values.get(0));
    }

    /** The distinct values in the first column of a query's answer. */
    List<Object> firstColumn(String query) {
        List<Object> values = new ArrayList<>();
        for (Batch rows : graph.execute(query, parameters).rows()) {
            for (int row = 0; row < rows.size(); row++) {
                values.add(rows.column(0).get(row));
            }
        }
        return values;
    }

    private LocalGraph.Result answer(String query) throws IOException {
        long started = System.nanoTime();
        LocalGraph.Result result = graph.execute(query, parameters);
        double millis = (System.nanoTime() - started) / 1e6;
        result.warnings().forEach(console::warn);
        ResultWriter writer = format.open(console.out(), new ResultLayout(result.schema(), false, false, false));
        for (Batch rows : result.rows()) {
            if (Thread.currentThread().isInterrupted()) {
                writer.complete(Snapshots.INITIAL);
                throw new CancellationException();
            }
            writer.write(Snapshots.INITIAL, rows);
        }
        writer.finish();
        console.out().flush();
        if (timed) {
            console.tell(String.format(Locale.ROOT, "%.2f ms", millis));
        }
        return result;
    }
}
