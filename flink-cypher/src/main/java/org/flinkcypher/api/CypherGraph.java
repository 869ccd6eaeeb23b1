package org.flinkcypher.api;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/** A property graph over Flink streams, and the way to run Cypher on it. */
public final class CypherGraph {
    private final StreamExecutionEnvironment environment;
    private final ElementStreams streams;
    private final Opener opener;

    /** Gives the tables and sources of a graph that is not made of {@link Elements}. */
    public interface Opener {
        /** @param job starts the uids of the queries' operators */
        Graph open(String job, List<String> queries, JobOptions options);
    }

    private CypherGraph(StreamExecutionEnvironment environment, ElementStreams streams, Opener opener) {
        this.environment = environment;
        this.streams = streams;
        this.opener = opener;
    }

    /** A graph of the given nodes and relationships, whose streams belong to one environment. */
    public static CypherGraph of(Elements first, Elements... others) {
        ElementStreams streams = new ElementStreams(List.copyOf(Lists.asList(first, others)));
        return new CypherGraph(
                first.rows().getExecutionEnvironment(),
                streams,
                (job, queries, options) -> streams.graph(job, options));
    }

    /** A graph with sources of its own, such as those of a graph definition. */
    public static CypherGraph of(StreamExecutionEnvironment environment, Opener opener) {
        return new CypherGraph(environment, new ElementStreams(List.of()), opener);
    }

    /**
     * Adds a query to the streams' environment, and returns its answer as a changelog of inserts and deletes. A row's
     * timestamp is its snapshot, and a watermark follows each snapshot. The stream has parallelism 1 unless the options
     * {@linkplain JobOptions#withKey name a key}.
     *
     * @param name unique in the environment; savepoints know the query's state by it
     * @throws org.flinkcypher.error.QueryException if the query is wrong or not supported
     */
    public DataStream<Row> run(String name, String cypher, JobOptions options) {
        return run(name, cypher, options, CypherGraph::usualLayout);
    }

    /** The same with a chosen type for each column, such as {@code Types.INSTANT} or {@code Types.LOCAL_DATE}. */
    public DataStream<Row> run(String name, String cypher, JobOptions options, List<TypeInformation<?>> columnTypes) {
        return run(name, cypher, options, columns -> RowLayout.of(names(columns), columnTypes));
    }

    /**
     * The same for several queries, which read the graph once and share its state.
     *
     * @param queries their texts, by names that are unique in the environment
     * @return their answers by those names
     */
    public Map<String, DataStream<Row>> runAll(String name, Map<String, String> queries, JobOptions options) {
        // Sorted, since the order of some maps changes from run to run, and the plan would change with it.
        return add(name, new TreeMap<>(queries), options, CypherGraph::usualLayout);
    }

    /** The query's operators, and the state that each keeps. */
    public String explain(String cypher, JobOptions options) {
        return plan(opener.open("query", List.of(cypher), options), Map.of("query", cypher), options)
                .explain();
    }

    /** Checks a query, and adds nothing to the environment. */
    List<ResultColumn> columns(String name, String cypher, JobOptions options) {
        Graph graph = opener.open(name, List.of(cypher), options);
        plan(graph, Map.of(name, cypher), options);
        return ResultColumn.allOf(cypher, graph.schema(), streams);
    }

    DataStream<Row> run(
            String name, String cypher, JobOptions options, Function<List<ResultColumn>, RowLayout> layout) {
        return Objects.requireNonNull(
                add(name, Map.of(name, cypher), options, layout).get(name));
    }

    private Map<String, DataStream<Row>> add(
            String name,
            Map<String, String> queries,
            JobOptions options,
            Function<List<ResultColumn>, RowLayout> layout) {
        Graph graph = opener.open(name, List.copyOf(queries.values()), options);
        CypherJob job = plan(graph, queries, options);
        List<RowLayout> layouts = new ArrayList<>();
        for (String cypher : queries.values()) {
            List<ResultColumn> columns = ResultColumn.allOf(cypher, graph.schema(), streams);
            layouts.add(layout.apply(columns));
            if (!names(columns).containsAll(options.key())) {
                throw new IllegalArgumentException(
                        "The key " + options.key() + " is not among the columns " + names(columns));
            }
        }
        List<QueryOutput> outputs = job.addTo(environment, name);
        OwnOperators.keepRestored(
                environment, streams.tables().stream().map(Elements::rows).toList());
        Map<String, DataStream<Row>> answers = new LinkedHashMap<>();
        for (QueryOutput output : outputs) {
            List<Integer> key = options.key().stream()
                    .map(output.schema().columns()::indexOf)
                    .toList();
            answers.put(output.schema().name(), ChangelogWriter.after(output, layouts.get(answers.size()), key));
        }
        return answers;
    }

    private static CypherJob plan(Graph graph, Map<String, String> queries, JobOptions options) {
        return CypherJob.plan(graph, queries, options.withParameters(JavaValues.parameters(options.parameters())));
    }

    private static RowLayout usualLayout(List<ResultColumn> columns) {
        return RowLayout.of(
                names(columns),
                columns.stream()
                        .<TypeInformation<?>>map(column -> JavaValues.flinkType(column.type()))
                        .toList());
    }

    private static List<String> names(List<ResultColumn> columns) {
        return columns.stream().map(ResultColumn::name).toList();
    }
}
