package org.flinkcypher.api;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.flink.Topology;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.TableSettings;

/**
 * The tables of a graph and the sources that feed them.
 *
 * @param settings by table name, for all tables but the implied ones
 * @param sources in order: where two changes have the same time, that of the later source wins
 * @param signatures says what the stored rows of a table depend on, such as "the key of Account", and its present value.
 *     A job is not restored where one had another value. It is asked only for jobs that may be restored.
 * @param overdue adds a sink for the changes that come too late for any snapshot to show them. It is
 *     called only for jobs that can have any.
 */
public record Graph(
        GraphSchema schema,
        Map<String, TableSettings> settings,
        List<GraphSource> sources,
        Function<TableProjection, Map<String, String>> signatures,
        Consumer<DataStream<Overdue>> overdue,
        Samples samples) {

    public Graph {
        Set<String> names = new HashSet<>();
        for (GraphSource source : sources) {
            if (!names.add(source.name())) {
                throw sourcesOfOneName(source.name());
            }
        }
    }

    public Graph(GraphSchema schema, Map<String, TableSettings> settings, List<GraphSource> sources) {
        this(schema, settings, sources, table -> Map.of());
    }

    public Graph(
            GraphSchema schema,
            Map<String, TableSettings> settings,
            List<GraphSource> sources,
            Function<TableProjection, Map<String, String>> signatures) {
        this(schema, settings, sources, signatures, changes -> {}, Samples.NONE);
    }

    public static IllegalArgumentException sourcesOfOneName(String name) {
        return new IllegalArgumentException("Two different sources are named '" + name
                + "'. Give them the same settings, or one of them another name");
    }

    /** The graph for a batch job, with each source {@link GraphSource#asItStoodAt as it stood} at one moment. */
    public Graph asItStoodAt(long moment) {
        return new Graph(
                schema,
                settings,
                sources.stream().map(source -> source.asItStoodAt(moment)).toList(),
                signatures,
                overdue,
                samples);
    }

    /** The same graph, whose queries are planned by what these rows show. */
    public Graph sampled(Samples rows) {
        return new Graph(schema, settings, sources, signatures, overdue, rows);
    }

    public Graph settingAside(Consumer<DataStream<Overdue>> sink) {
        return new Graph(schema, settings, sources, signatures, sink, samples);
    }

    /**
     * Adds to a batch job the elements of some tables as of a time, or of {@link JobOptions#LATEST}. Each is the change
     * that last wrote it, and a batch's table is its place in {@code tables}. Endpoints may be missing.
     */
    public DataStream<ChangeBatch> contents(
            StreamExecutionEnvironment environment, List<TableProjection> tables, long asOf) {
        return SourcePlan.forContents(this, tables, asOf)
                .addTo(environment, "contents")
                .contents();
    }

    /** From each subtask of some {@link #contents}, at its end, the time of the last change, which may be a delete. */
    public static DataStream<Long> lastChange(DataStream<ChangeBatch> contents) {
        return Topology.lastChange(contents);
    }

    /**
     * Reads the same without Flink. One thread at a time calls {@code out}.
     *
     * @return warnings of what it has left out
     */
    public List<String> read(List<TableProjection> tables, long asOf, Consumer<ChangeBatch> out) {
        return SourcePlan.forContents(this, tables, asOf).read(out);
    }
}
