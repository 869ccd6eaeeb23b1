package org.flinkcypher.jobs.source;
import org.flinkcypher.graph.change.SourceRequest;
import java.util.Set;
import org.flinkcypher.graph.change.SourceMessage;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import java.util.List;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.api.GraphSource;
import org.apache.flink.streaming.api.datastream.DataStream;

/** A source that does what another does, wherever it does not say otherwise. */
interface ForwardingSource extends GraphSource {
    GraphSource source();

    @Override
    default String name() { return source().name(); }

    @Override
    default Set<String> tables() { return source().tables(); }

    @Override
    default SourceTiming timing() { return source().timing(); }

    @Override
    default List<String> inputs(String table) { return source().inputs(table); }

    @Override
    default DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) { return source().open(environment, request); }
}
