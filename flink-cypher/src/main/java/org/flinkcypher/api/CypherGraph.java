package org.flinkcypher.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;

/** A property graph over Flink streams, and the way to run Cypher on it. */
public final class CypherGraph {
    private final List<Elements> tables;

    private CypherGraph(List<Elements> tables) {
        this.tables = tables;
    }

    /** A graph of the given nodes and relationships, whose streams belong to one environment. */
    public static CypherGraph of(Elements first, Elements... others) {
        List<Elements> tables = new ArrayList<>(List.of(first));
        tables.addAll(List.of(others));
        return new CypherGraph(tables);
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
        CypherJob job = plan(name, cypher, options);
        ResultSchema result = job.results().get(0);
        TypeInformation<?>[] types =
                result.types().stream().map(JavaValues::flinkType).toArray(TypeInformation<?>[]::new);
        return changelog(job, name, options, types);
    }

    /** The same with a chosen type for each column, such as {@code Types.INSTANT} or {@code Types.LOCAL_DATE}. */
    public DataStream<Row> run(String name, String cypher, JobOptions options, List<TypeInformation<?>> columnTypes) {
        CypherJob job = plan(name, cypher, options);
        List<String> columns = job.results().get(0).columns();
        if (columns.size() != columnTypes.size()) {
            throw new IllegalArgumentException("Got " + columnTypes.size() + " types for the columns " + columns);
        }
        return changelog(job, name, options, columnTypes.toArray(TypeInformation<?>[]::new));
    }

    /** The query's operators, and the state that each keeps. */
    public String explain(String cypher, JobOptions options) {
        return plan("query", cypher, options).explain();
    }

    private DataStream<Row> changelog(CypherJob job, String name, JobOptions options, TypeInformation<?>[] types) {
        List<String> columns = job.results().get(0).columns();
        if (!columns.containsAll(options.key())) {
            throw new IllegalArgumentException("The key " + options.key() + " is not among the columns " + columns);
        }
        StreamExecutionEnvironment environment = tables.get(0).rows().getExecutionEnvironment();
        QueryOutput output = job.addTo(environment, name).get(0);
        OwnOperators.keepRestored(
                environment, tables.stream().map(Elements::rows).toList());
        RowTypeInfo type = new RowTypeInfo(types, columns.toArray(String[]::new));
        return ChangelogWriter.after(
                output, type, options.key().stream().map(columns::indexOf).toList());
    }

    private CypherJob plan(String name, String cypher, JobOptions options) {
        Map<String, Object> parameters = JavaValues.parameters(options.parameters());

        return CypherJob.plan(graph(name), Map.of(name, cypher), options.withParameters(parameters));
    }

    private Graph graph(String job) {
        Map<String, TableSchema> schemas = new LinkedHashMap<>();
        Map<String, TableSettings> settings = new HashMap<>();
        List<GraphSource> sources = new ArrayList<>();
        for (Elements table : tables) {
            RowSource source = new RowSource(job, table);
            if (schemas.put(table.name(), table.schema(source.isBounded())) != null) {
                throw new IllegalArgumentException("Two streams are called " + table.name() + ". Unite them first.");
            }
            settings.put(table.name(), table.settings());
            sources.add(source);
        }
        for (Elements table : tables) {
            for (String label : table.endpointLabels()) {
                if (schemas.computeIfAbsent(label, CypherGraph::implied).kind() == TableSchema.Kind.RELATIONSHIPS) {
                    throw new IllegalArgumentException(table.name() + " ends at " + label + ", which is no node label");
                }
            }
        }
        return new Graph(new GraphSchema(List.copyOf(schemas.values())), settings, sources, this::signature);
    }

    private Map<String, String> signature(TableProjection projection) {
        return tables.stream()
                .filter(table -> table.name().equals(projection.table()))
                .findAny()
                .map(Elements::signature)
                .orElse(Map.of());
    }

    private static TableSchema implied(String label) {
        return new TableSchema(
                label,
                TableSchema.Kind.IMPLIED_NODES,
                List.of(label),
                false,
                Map.of("id", Type.STORED),
                false,
                "",
                "",
                true,
                -1);
    }
}
