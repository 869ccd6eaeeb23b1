package org.flinkcypher.api;

import java.util.List;
import java.util.Map;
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

    /** Adds to a batch job the rows of some tables as of a time. */
    public DataStream<ChangeBatch> contents(
            StreamExecutionEnvironment environment, List<TableProjection> tables, long asOf) {
        throw new UnsupportedOperationException();
    }

    /** Reads the same without Flink. */
    public void read(List<TableProjection> tables, long asOf, Consumer<ChangeBatch> out) {
        throw new UnsupportedOperationException();
    }
}
