package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.io.Serializable;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.util.Collector;
import org.flinkcypher.api.Graph;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.jspecify.annotations.Nullable;

/**
 * Takes the reports of records that a job sets aside, counts them, and writes each exactly once.
 *
 * @param sink adds the sink for one source's reports, given a name for them that is the same from run to run
 */
public record DeadLetters(BiConsumer<DataStream<String>, String> sink) {
    public static final String METRIC = "deadLetters";

    /** Within the folder of checkpoints, for a job that names no other place. */
    public static final String USUAL_FOLDER = "dead-letters";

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

    /** Adds the sink for some reports. {@code what} is the same from run to run. */
    public <T> void write(DataStream<T> stream, Reporter<T> reporter, String what) {
        // A task of its own: Flink refuses to resume if an operator joins a chain that has finished, be it this one
        // after a source, or another sink after this one.
        DataStream<String> reports = stream.flatMap(new Reports<>(reporter), Types.STRING)
                .name("Bad records of " + what)
                .uid("bad records of " + what)
                .setParallelism(stream.getParallelism())
                .disableChaining();
        sink.accept(reports, "dead letters of " + what);
    }

    public interface Reporter<T> extends Serializable {
        /** A JSON object, or null if this is nothing to report. */
        @Nullable
        String report(T element) throws IOException;
    }

    /** The graph whose bad records become dead letters. */
    public Graph graph(GraphInput input) {
        return TappedSource.allOf(
                input.graph(BadRecords.SET_ASIDE),
                (source, messages) -> write(
                        messages,
                        message -> message instanceof Rejected rejected ? rejected.report() : null,
                        source.name()));
    }

    @SuppressWarnings("NullAway.Init")
    private static final class Reports<T> extends RichFlatMapFunction<T, String> {
        private static final long serialVersionUID = 1L;

        private final Reporter<T> reporter;
        private transient Counter count;

        Reports(Reporter<T> reporter) {
            this.reporter = reporter;
        }

        @Override
        public void open(OpenContext context) {
            count = getRuntimeContext().getMetricGroup().counter(METRIC);
        }

        @Override
        public void flatMap(T element, Collector<String> out) throws IOException {
            String report = reporter.report(element);
            if (report != null) {
                count.inc();
                out.collect(report);
            }
        }
    }
}
