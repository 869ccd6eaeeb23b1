package org.flinkcypher.jobs.source;

import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;

/** A source whose stream, once a job opens it, also goes to a second reader. */
public record TappedSource(GraphSource source, BiConsumer<GraphSource, DataStream<SourceMessage>> tap)
        implements ForwardingSource {

    /** The graph with this tap on each of its sources. */
    public static Graph allOf(Graph graph, BiConsumer<GraphSource, DataStream<SourceMessage>> tap) {
        List<GraphSource> sources = graph.sources().stream()
                .<GraphSource>map(source -> new TappedSource(source, tap))
                .toList();
        return new Graph(
                graph.schema(), graph.settings(), sources, graph.signatures(), graph.overdue(), graph.samples());
    }

    @Override
    public GraphSource asItStoodAt(long moment) {
        return new TappedSource(source.asItStoodAt(moment), tap);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        DataStream<SourceMessage> all = source.open(environment, request);
        tap.accept(source, all);
        return all;
    }
}
