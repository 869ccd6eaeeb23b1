package org.flinkcypher.benchmark.probe;

import java.util.Set;
import java.util.function.Function;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;

/** A probe's source function as the source of a graph, in order and advancing by event time alone. */
record LiveSource(String name, Set<String> tables, Function<SourceRequest, SourceFunction<SourceMessage>> function)
        implements GraphSource {
    @Override
    public SourceTiming timing() {
        return SourceTiming.live(0, true);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return environment.addSource(function.apply(request), name, MESSAGES).uid(name);
    }
}
