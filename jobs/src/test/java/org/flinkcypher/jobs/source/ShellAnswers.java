package org.flinkcypher.jobs.source;

import java.util.List;
import org.flinkcypher.jobs.cli.Invocation;

/** Asks a graph one query through the shell, which needs no job. */
final class ShellAnswers {
    private ShellAnswers() {}

    static Invocation run(String graph, String query) {
        return Invocation.withInput(query, "shell", "--graph", graph, "--format", "jsonl");
    }

    /** The JSON of the one column, {@code row}, with single quotes for double ones. */
    static List<String> of(String graph, String query) {
        return run(graph, query).lines().stream()
                .map(line -> line.replaceFirst("^\\{\"row\":(.*)}$", "$1").replace('"', '\''))
                .toList();
    }
}
