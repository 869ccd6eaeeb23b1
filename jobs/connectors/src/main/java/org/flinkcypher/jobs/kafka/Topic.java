package org.flinkcypher.jobs.kafka;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.Coverage;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.kafka.format.DatabaseDecoder;
import org.flinkcypher.jobs.kafka.format.Decoder;
import org.flinkcypher.jobs.source.StreamSource;
import org.flinkcypher.jobs.source.TopicsRead;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.jspecify.annotations.Nullable;

/**
 * A topic as a graph definition gives it.
 *
 * @param name under which its offsets are saved. It leaves out the servers, so that they may move.
 * @param partial whether the definition accepts that the broker has deleted some of its records
 * @param transactions Debezium's transaction topic, or {@link #NO_TRANSACTIONS}; null for the one of the usual name
 * @param start what the graph's start holds of the partitions of all topics
 */
record Topic(
        String name,
        String topic,
        Cluster cluster,
        TopicFormat format,
        SourceTiming timing,
        boolean partial,
        @Nullable String transactions,
        TopicsRead start)
        implements StreamSource {
    static final String NO_TRANSACTIONS = "none";

    @Override
    public GraphSource feeding(FedTables feed, BadRecords badRecords) {
        Decoder decoder = format.decoder(topic, feed);
        return decoder instanceof DatabaseDecoder changes
                ? new DatabaseSource(List.of(new DatabaseSource.Input(this, changes, feed)), badRecords)
                : new TopicSource(this, decoder, feed, badRecords, List.of());
    }

    @Override
    public Set<String> decimalColumns() {
        return DecimalProbe.columnsOf(this);
    }

    /** Whether to go on without records that the broker has deleted. Kafka's own property says so too. */
    boolean acceptsLoss() {
        return partial || "earliest".equals(cluster.properties().get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG));
    }

    /** Another topic of the same connector, of which the job takes whatever is left. */
    Topic companion(String other) {
        return new Topic("topic " + other, other, cluster, format, timing, true, null, TopicsRead.NONE);
    }

    Topic after(TopicsRead held) {
        return new Topic(name, topic, cluster, format, timing, partial, transactions, held);
    }

    /** What the graph's start holds of a partition. Its offsets are {@link PartitionSplit#ENDLESS} if it does not say. */
    Coverage coverageOf(PartitionSplit split) {
        boolean knowsTopic =
                start.partitions().stream().anyMatch(known -> known.partition().startsWith(split.topicId() + "/"));
        long otherwise = knowsTopic ? 0 : PartitionSplit.ENDLESS;
        String partition = split.topicId() + "/" + split.partition();
        return start.partitions().stream()
                .filter(known -> known.partition().equals(partition))
                .findAny()
                .orElse(new Coverage(partition, otherwise, otherwise));
    }

    /** Asks the broker for the partitions. */
    List<PartitionSplit> splits() {
        format.checkRegistry();
        return cluster.ask(topic, admin -> splits(Cluster.describe(admin, topic)));
    }

    List<PartitionSplit> splits(TopicDescription description) {
        return IntStream.range(0, description.partitions().size())
                .mapToObj(
                        partition -> PartitionSplit.unread(description.topicId().toString(), partition))
                .toList();
    }

    /**
     * The partitions, each ending where it did at a moment that has just passed. Topics are asked one after the other, so
     * what was written since then is told by its timestamps.
     */
    List<PartitionSplit> splitsAsOf(long moment) {
        format.checkRegistry();
        return cluster.ask(topic, admin -> {
            List<PartitionSplit> splits = splits(Cluster.describe(admin, topic));
            List<TopicPartition> partitions =
                    splits.stream().map(this::partitionOf).toList();
            var ends = Cluster.await(EndWatcher.ask(admin, partitions, OffsetSpec.latest(), isolation()));
            var since =
                    Cluster.await(EndWatcher.ask(admin, partitions, OffsetSpec.forTimestamp(moment + 1), isolation()));
            long now = System.currentTimeMillis();
            return splits.stream()
                    .map(split -> {
                        long end = Objects.requireNonNull(ends.get(partitionOf(split)))
                                .offset();
                        ListOffsetsResultInfo later = since.get(partitionOf(split));
                        boolean isNew = later != null && later.offset() >= 0 && later.timestamp() <= now;
                        return split.endingAt(later != null && isNew ? Math.min(end, later.offset()) : end);
                    })
                    .toList();
        });
    }

    TopicPartition partitionOf(PartitionSplit split) {
        return new TopicPartition(topic, split.partition());
    }

    IsolationLevel isolation() {
        ConsumerConfig settings = new ConsumerConfig(PartitionsReader.consumerSettings(this));
        return settings.getString(ConsumerConfig.ISOLATION_LEVEL_CONFIG).equals("read_committed")
                ? IsolationLevel.READ_COMMITTED
                : IsolationLevel.READ_UNCOMMITTED;
    }
}
