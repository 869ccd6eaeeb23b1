package org.flinkcypher.jobs.source;

import java.util.List;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;

/** A source that does what another does, wherever it does not say otherwise. */
interface ForwardingSource extends GraphSource {
    GraphSource source();

    @Override
    default String name() {
        return source().name();
    }

    @Override
    default Set<String> tables() {
        return source().tables();
    }

    @Override
    default SourceTiming timing() {
        return source().timing();
    }

    @Override
    default List<String> inputs(String table) {
        return source().inputs(table);
    }

    @Override
    default DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return source().open(environment, request);
    }
}
