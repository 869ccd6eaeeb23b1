package org.flinkcypher.jobs.kafka;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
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
import org.flinkcypher.jobs.source.LogSource;
import org.flinkcypher.jobs.source.TopicsRead;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;

/**
 * A topic as a source of a graph. Flink's own Kafka source cannot serve: it emits record by record, and cannot say that a
 * partition stands at its end.
 *
 * @param pinned for a batch job, the partitions with their ends; otherwise none
 */
record TopicSource(Topic topic, Decoder decoder, FedTables feed, BadRecords badRecords, List<PartitionSplit> pinned)
        implements LogSource, Serializable {
    static final String UID_PREFIX = "source:";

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
        return topic.timing().orderedBy(SourceTiming.Order.OFFSET);
    }

    @Override
    public GraphSource asItStoodAt(long moment) {
        return pinned.isEmpty() ? new TopicSource(topic, decoder, feed, badRecords, topic.splitsAsOf(moment)) : this;
    }

    @Override
    public GraphSource after(TopicsRead start) {
        return new TopicSource(topic.after(start), decoder, feed, badRecords, pinned);
    }

    @Override
    public DataStream<SourceMessage> open(StreamExecutionEnvironment environment, SourceRequest request) {
        return environment
                .fromSource(
                        new FlinkSource(this, request, request.bounded() ? pinned : topic.splits()),
                        WatermarkStrategy.noWatermarks(),
                        name(),
                        MESSAGES)
                .uid(UID_PREFIX + name());
    }

    @Override
    public void read(SourceRequest request, Consumer<SourceMessage> out) {
        try (PlainReader reader = new PlainReader(this, request)) {
            reader.partitions().add(pinned);
            TopicReader.readToEnd(() -> reader.read(out), reader.partitions()::isFinished);
        }
    }

    private record FlinkSource(TopicSource source, SourceRequest request, List<PartitionSplit> splits)
            implements Source<SourceMessage, PartitionSplit, PartitionSplit.Known> {

        @Override
        public Boundedness getBoundedness() {
            return request.bounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
        }

        @Override
        public SourceReader<SourceMessage, PartitionSplit> createReader(SourceReaderContext context) {
            return new TopicReader(context, request.bounded(), () -> new PlainReader(source, request));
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
