package org.flinkcypher.jobs.kafka;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.kafka.format.Decoder;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Feed;

/**
 * A topic as a source of a graph. Flink's own Kafka source cannot serve: it emits record by record, and cannot say that a
 * partition stands at its end.
 */
record TopicSource(Topic topic, Decoder decoder, Feed feed, BadRecords badRecords)
        implements GraphSource, Serializable {

    @Override
    public String name() {
        return topic.name();
    }

    @Override
    public Set<String> tables() {
        return feed.tables();
    }

    @Override
    public SourceTiming timing() {
        return topic.timing();
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return environment
                .fromSource(
                        new FlinkSource(this, request, topic.splits(request.bounded())),
                        WatermarkStrategy.noWatermarks(),
                        name(),
                        MESSAGES)
                .uid("source:" + name());
    }

    @Override
    public void read(SourceRequest request, Consumer<SourceMessage> out) {
        List<PartitionSplit> splits = topic.splits(true);
        try (PartitionsReader reader = reader(request)) {
            splits.forEach(reader::add);
            while (!reader.isFinished()) {
                if (!reader.read(out)) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TopicReader.REST_MILLIS));
                }
            }
        }
    }

    private PartitionsReader reader(SourceRequest request) {
        return new PartitionsReader(topic, new RecordIntake(decoder, feed, request, badRecords));
    }

    private record FlinkSource(TopicSource source, SourceRequest request, List<PartitionSplit> splits)
            implements Source<SourceMessage, PartitionSplit, PartitionSplit.Known> {

        @Override
        public Boundedness getBoundedness() {
            return request.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
        }

        @Override
        public SourceReader<SourceMessage, PartitionSplit> createReader(SourceReaderContext context) {
            return new TopicReader(context, request.bounded(), () -> source.reader(request));
        }

        @Override
        public SplitEnumerator<PartitionSplit, PartitionSplit.Known> createEnumerator(
                SplitEnumeratorContext<PartitionSplit> context) {
            return restoreEnumerator(context, new PartitionSplit.Known(splits.size(), splits));
        }

        @Override
        public SplitEnumerator<PartitionSplit, PartitionSplit.Known> restoreEnumerator(
                SplitEnumeratorContext<PartitionSplit> context, PartitionSplit.Known known) {
            return new PartitionEnumerator(context, source.name(), request.bounded(), known);
        }

        @Override
        public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
            return new PartitionSplit.Serializer();
        }

        @Override
        public SimpleVersionedSerializer<PartitionSplit.Known> getEnumeratorCheckpointSerializer() {
            return new PartitionSplit.KnownSerializer();
        }
    }
}
