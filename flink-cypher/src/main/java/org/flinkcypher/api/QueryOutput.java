package org.flinkcypher.api;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.flinkcypher.flink.Gathering;
import org.flinkcypher.flink.Resumptions;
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

    /** For an output of {@link CypherJob#addTo}: one element from each subtask after a restore, before any barrier. */
    public DataStream<Resumption> resumptions() {
        return Resumptions.of(parallel, schema.name());
    }
}
