package org.flinkcypher.jobs.cli;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.flinkcypher.api.CypherJob;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.JobOptions;
import org.flinkcypher.api.QueryPrefixes;
import org.flinkcypher.jobs.output.UsageException;
import org.flinkcypher.jobs.source.GraphInput;
import org.flinkcypher.jobs.terminal.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The graph, the queries and their parameters: all that is needed to plan. */
final class QueryOptions {
    private static final String NAME_OF_INLINE_QUERY = "query";

    @Mixin
    GraphOption graph = new GraphOption();

    @Parameters(arity = "0..1", paramLabel = "CYPHER", description = "The query, unless -f is given.")
    @Nullable
    String cypher;

    @Mixin
    QueryFilesOption queryFiles = new QueryFilesOption();

    @Mixin
    ParameterOptions parameters = new ParameterOptions();

    @Option(
            names = "--bindings",
            paramLabel = "FILE",
            description = "JSON lines, each a set of parameters: the query is answered for each.")
    @Nullable
    String bindings;

    @Mixin
    FastOperatorsOption fastOperators = new FastOperatorsOption();

    private @Nullable Map<String, String> texts;

    /** What Flink calls the job. */
    String jobName(String verb) {
        return "flink-cypher " + verb + " " + String.join(", ", texts().keySet());
    }

    /** Opens the graph and plans the queries, telling the user of any warnings. */
    CypherJob plan(Console console, JobOptions options, Function<GraphInput, Graph> opener) throws IOException {
        Map<String, String> queries = texts();
        JobOptions all = options.withParameters(parameters.values()).withFastOperators(!fastOperators.off);
        GraphInput input = GraphInput.open(graph.path, bindings, List.copyOf(queries.values()), options.isContinuous());
        input.warnings().forEach(console::warn);
        CypherJob job = CypherJob.plan(opener.apply(input), queries, all);
        job.warnings().forEach(console::warn);
        Maps.filterValues(queries, QueryPrefixes::asksForPlan)
                .keySet()
                .forEach(name -> console.warn(
                        name + ": EXPLAIN gives no rows. To see the plan, leave it out and use the command explain."));
        return job;
    }

    /** The graph, the queries and their parameters, the same from any directory. */
    List<String> identity() {
        List<String> parts = new ArrayList<>();
        parts.add(Folders.absolute(graph.path));
        parts.add(bindings == null ? "" : Folders.absolute(bindings));
        new TreeMap<>(texts()).forEach((name, text) -> parts.addAll(List.of(name, text)));
        parts.addAll(parameters.assignments.stream().sorted().toList());
        return parts;
    }

    /** Read once, since a file may be a pipe. */
    private Map<String, String> texts() {
        if (texts == null) {
            texts = readTexts();
        }
        return texts;
    }

    private Map<String, String> readTexts() {
        if (queryFiles.files.isEmpty() == (cypher == null)) {
            throw new UsageException("Give either a query in quotes or -f FILE.");
        }
        if (cypher != null) {
            return Map.of(NAME_OF_INLINE_QUERY, cypher);
        }
        return queryFiles.read();
    }
}
