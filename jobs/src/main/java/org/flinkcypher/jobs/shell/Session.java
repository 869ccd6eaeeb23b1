package org.flinkcypher.jobs.shell;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.flinkcypher.api.LocalGraph;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.terminal.Console;
import org.flinkcypher.jobs.terminal.Printable;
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
            :param {a: 1, b: 2}          set several
            :param                       list the parameters
            :schema                      labels, types, properties and counts
            :exit                        leave, as Ctrl-D does
            Tab completes names. Ctrl-C cancels a query. Ctrl-R searches the history.""";

    private static final Pattern COMMAND = Pattern.compile("(?s):(\\w*)\\s*(.*)");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)\\$?(?:([\\p{L}\\p{N}_]+)|`([^`]+)`)\\s*=>\\s*(.+)");
    private static final Pattern PREFIX = Pattern.compile("(?is)(EXPLAIN|PROFILE)\\b\\s*(.*)");

    private final Engine graph;
    private final Map<String, Object> parameters;
    private final ResultFormat format;
    private final Console console;
    private final boolean timed;

    /**
     * @param timed whether standard error is told how long each query took
     */
    public Session(Engine graph, Map<String, Object> parameters, ResultFormat format, Console console, boolean timed) {
        this.graph = graph;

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
            case "schema" -> print(graph.describeGraph());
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
        if (assignment.matches()) {
            parameters.put(assignment.group(assignment.group(1) != null ? 1 : 2), valueOf(assignment.group(3)));
        } else if (text.startsWith("{") && valueOf(text) instanceof Map<?, ?> several) {
            several.forEach((name, value) -> parameters.put((String) name, value));
        } else {
            throw new UsageException(
                    "Set a parameter as in :param name => 'Ada', or several as in :param {name: 'Ada', age: 36}");
        }
    }

    private Object valueOf(String expression) {
        List<Object> values = graph.firstColumn("RETURN " + expression, parameters);
        if (values.size() != 1) {
            throw new UsageException("A parameter takes one expression.");
        }
        return values.get(0);
    }

    Vocabulary vocabulary() {
        return graph.vocabulary();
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
