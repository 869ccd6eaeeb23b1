package org.flinkcypher.jobs.source;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.source.mapping.BadRecords;

/**
 * Takes the reports of bad records out of a graph's sources, counts them, and writes each exactly once.
 *
 * @param sink adds the sink for one source's reports, given a name for them that is the same from run to run
 */
public record DeadLetters(BiConsumer<DataStream<String>, String> sink) {
    public static final String METRIC = "deadLetters";

    private static final OutputTag<String> REPORTS = new OutputTag<>("dead letters", Types.STRING);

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
                .<GraphSource>map(source -> new Sorted(source, this))
                .toList();
        return new Graph(graph.schema(), graph.settings(), sources);
    }

    private record Sorted(GraphSource source, DeadLetters letters) implements GraphSource {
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
            SingleOutputStreamOperator<SourceMessage> good = all.process(new Sorter(), MESSAGES)
                    .name("Bad records of " + name())
                    .setParallelism(all.getParallelism());
            letters.sink().accept(good.getSideOutput(REPORTS), "dead letters of " + name());
            return good;
        }
    }

    @SuppressWarnings("NullAway.Init")
    private static final class Sorter extends ProcessFunction<SourceMessage, SourceMessage> {
        private static final long serialVersionUID = 1L;

        private transient Counter count;

        @Override
        public void open(OpenContext context) {
            count = getRuntimeContext().getMetricGroup().counter(METRIC);
        }

        @Override
        public void processElement(SourceMessage message, Context context, Collector<SourceMessage> out) {
            if (message instanceof Rejected rejected) {
                count.inc();
                context.output(REPORTS, rejected.report());
            } else {
                out.collect(message);
            }
        }
    }
}
