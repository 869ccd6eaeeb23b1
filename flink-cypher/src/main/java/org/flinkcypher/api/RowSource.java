package org.flinkcypher.api;

import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;

/** A user's stream of rows as the source of one table. */
record RowSource(String job, Elements elements) implements GraphSource {

    boolean isBounded() {
        return ChangelogReader.isBounded(elements.rows());
    }

    @Override
    public String name() {
        return elements.name();
    }

    @Override
    public Set<String> tables() {
        return Set.of(elements.name());
    }

    @Override
    public SourceTiming timing() {
        return isBounded() ? SourceTiming.FINITE : SourceTiming.live(0, false);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        if (request.bounded() && !isBounded()) {
            throw new IllegalArgumentException("A batch query cannot read " + name() + ", whose stream never ends");
        }
        return elements.rows()
                .transform("Read " + name(), MESSAGES, new RowStreamReader(elements, request))
                .uid(job + "-rows-" + name())
                .setParallelism(elements.rows().getParallelism());
    }
}
