package org.flinkcypher.api;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.flink.Gathering;
import org.flinkcypher.flink.Resumptions;
import org.flinkcypher.graph.change.ResultBundle;
import org.flinkcypher.graph.change.ResultMessage;
import org.flinkcypher.graph.change.Resumption;

/**
 * The output of one query.
 *
 * @param parallel each subtask has its share of the rows and its own marks; equal rows are always in the same subtask
 */
public record QueryOutput(ResultSchema schema, DataStream<ResultMessage> parallel) {

    /** Adds a stream of parallelism 1 with all rows, snapshot by snapshot, whose marks speak for the whole result. */
    public DataStream<ResultMessage> gathered() {
        return Gathering.of(parallel, schema.name());
    }

    /** The same for several queries in one stream, which costs a snapshot much less than a stream for each. */
    public static DataStream<ResultBundle> gatherAll(List<QueryOutput> outputs) {
        return Gathering.ofAll(
                outputs.stream().map(QueryOutput::parallel).toList(),
                outputs.stream().map(output -> output.schema().name()).collect(Collectors.toSet()));
    }

    /**
     * The input for an operator of a stream's parallelism that must get each subtask's elements in their order, even if
     * chaining is off and the scheduler gives the two different parallelisms.
     */
    public static <T> DataStream<T> inOrder(DataStream<T> stream) {
        return Gathering.inOrder(stream);
    }

    /** For an output of {@link CypherJob#addTo}: one element from each subtask after a restore, before any barrier. */
    public DataStream<Resumption> resumptions() {
        return Resumptions.of(parallel, schema.name());
    }
}
