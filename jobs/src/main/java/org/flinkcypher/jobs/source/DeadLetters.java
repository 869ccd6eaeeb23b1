package org.flinkcypher.jobs.source;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.util.Collector;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.source.mapping.BadRecords;

/**
 * Takes the reports of bad records from a graph's sources, counts them, and writes each exactly once.
 *
 * @param sink adds the sink for one source's reports, given a name for them that is the same from run to run
 */
public record DeadLetters(BiConsumer<DataStream<String>, String> sink) {
    public static final String METRIC = "deadLetters";

    public static DeadLetters inFolder(Path folder) {
        return new DeadLetters(
                (reports, what) -> reports.sinkTo(FileSink.forRowFormat(folder, new SimpleStringEncoder<String>())
                                .withBucketAssigner(new BasePathBucketAssigner<>())
                                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                                .withOutputFileConfig(new OutputFileConfig("part", ".jsonl"))
                                .build())
                        .name("Write " + what)
                        .uid("files:" + what)
                        .setParallelism(reports.getParallelism()));
    }

    public Graph graph(GraphInput input) {
        Graph graph = input.graph(BadRecords.SET_ASIDE);
        List<GraphSource> sources = graph.sources().stream()
                .<GraphSource>map(source -> new Reporting(source, this))
                .toList();
        return new Graph(graph.schema(), graph.settings(), sources, graph.signatures());
    }

    private record Reporting(GraphSource source, DeadLetters letters) implements GraphSource {
        @Override
        public String name() {
            return source.name();
        }

        @Override
        public Set<String> tables() {
            return source.tables();
        }

        @Override
        public SourceTiming timing() {
            return source.timing();
        }

        @Override
        public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
            DataStream<SourceMessage> all = source.open(environment, request);
            // A branch of its own: Flink refuses to resume if an operator joins the chain of a source that has
            // finished.
            DataStream<String> reports = all.flatMap(new Reports(), Types.STRING)
                    .name("Bad records of " + name())
                    .uid("bad records of " + name())
                    .setParallelism(all.getParallelism())
                    .startNewChain();
            letters.sink().accept(reports, "dead letters of " + name());
            return all;
        }
    }

    @SuppressWarnings("NullAway.Init")
    private static final class Reports extends RichFlatMapFunction<SourceMessage, String> {
        private static final long serialVersionUID = 1L;

        private transient Counter count;

        @Override
        public void open(OpenContext context) {
            count = getRuntimeContext().getMetricGroup().counter(METRIC);
        }

        @Override
        public void flatMap(SourceMessage message, Collector<String> out) {
            if (message instanceof Rejected rejected) {
                count.inc();
                out.collect(rejected.report());
            }
        }
    }
}
