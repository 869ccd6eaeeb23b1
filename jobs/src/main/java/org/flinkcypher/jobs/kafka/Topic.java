package org.flinkcypher.jobs.kafka;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.source.StreamSource;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Feed;

/**
 * A topic as a graph definition gives it.
 *
 * @param name under which its offsets are saved. It leaves out the servers, so that they may move.
 */
record Topic(String name, String topic, Cluster cluster, TopicFormat format, SourceTiming timing)
        implements StreamSource {

    @Override
    public GraphSource feeding(Feed feed, BadRecords badRecords) {
        return new TopicSource(this, format.decoder(topic, feed), feed, badRecords);
    }

    /** Asks the broker for the partitions and, if {@code bounded}, for where each of them ends now. */
    List<PartitionSplit> splits(boolean bounded) {
        return cluster.ask(topic, admin -> {
            ConsumerConfig settings = new ConsumerConfig(PartitionsReader.consumerSettings(cluster));
            boolean committedOnly =
                    settings.getString(ConsumerConfig.ISOLATION_LEVEL_CONFIG).equals("read_committed");
            TopicDescription description = Cluster.describe(admin, topic);
            List<TopicPartition> partitions = IntStream.range(
                            0, description.partitions().size())
                    .mapToObj(partition -> new TopicPartition(topic, partition))
                    .toList();
            Map<TopicPartition, ListOffsetsResultInfo> ends = bounded
                    ? Cluster.await(EndWatcher.askForEnds(
                            admin,
                            partitions,
                            committedOnly ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED))
                    : Map.of();
            return partitions.stream()
                    .map(partition -> PartitionSplit.unread(
                            description.topicId().toString(),
                            partition.partition(),
                            ends.containsKey(partition) ? ends.get(partition).offset() : PartitionSplit.ENDLESS))
                    .toList();
        });
    }
}
