package org.flinkcypher.api;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.flink.MessageTypes;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;

/** Feeds one or more tables of a graph. It is opened only if the job reads one of them. */
public interface GraphSource {
    /** The type of a source's stream. */
    TypeInformation<SourceMessage> MESSAGES = MessageTypes.SOURCE;

    /** Unique in the graph, the same from run to run, and free of secrets. */
    String name();

    Set<String> tables();

    SourceTiming timing();

    /** The names of the streams that it reads for a table. Only a source that merges several has others than its own. */
    default List<String> inputs(String table) {
        return List.of(name());
    }

    /**
     * The source as it stood at a moment that has just passed. A batch job asks this of all its sources before it reads
     * any, so that they show one moment however long the reading takes.
     */
    default GraphSource asItStoodAt(long moment) {
        return this;
    }

    /** Adds the source to a job, at any parallelism. Its stateful operators need uids that stay the same. */
    DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request);

    /** Reads up to the present end without Flink. Several threads may call {@code out} at once. */
    default void read(SourceRequest request, Consumer<SourceMessage> out) {
        throw new IllegalArgumentException(
                "The source " + name() + " can only be read by a Flink job. Write a snapshot of the graph first.");
    }
}
