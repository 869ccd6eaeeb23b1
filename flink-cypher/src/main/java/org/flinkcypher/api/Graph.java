package org.flinkcypher.api;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.TableSettings;

/**
 * The tables of a graph and the sources that feed them.
 *
 * @param settings by table name, for all tables but the implied ones
 * @param sources in order: where two changes have the same time, that of the later source wins
 */
public record Graph(GraphSchema schema, Map<String, TableSettings> settings, List<GraphSource> sources) {

    public Graph {
        Set<String> names = new HashSet<>();
        for (GraphSource source : sources) {
            if (!names.add(source.name())) {
                throw new IllegalArgumentException("Two different sources are named '" + source.name()
                        + "'. Give them the same settings, or one of them another name");
            }
        }
    }

    /**
     * Adds to a batch job the elements of some tables as of a time, or of {@link JobOptions#LATEST}. Each is the change
     * that last wrote it, and a batch's table is its place in {@code tables}. Endpoints may be missing.
     */
    public DataStream<ChangeBatch> contents(
            StreamExecutionEnvironment environment, List<TableProjection> tables, long asOf) {
        return Intake.forContents(this, tables, asOf)
                .addTo(environment, "contents")
                .contents();
    }

    /** Reads the same without Flink. One thread at a time calls {@code out}. */
    public void read(List<TableProjection> tables, long asOf, Consumer<ChangeBatch> out) {
        Intake.forContents(this, tables, asOf).read(out);
    }
}
