package org.flinkcypher.jobs.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.flinkcypher.jobs.output.history.OutputRecord;
import org.flinkcypher.jobs.output.history.StoredJson;

/**
 * The compacted topic {@code _flink-cypher-TOPIC}, which holds the records of an output topic. A record is written in the
 * transaction of its rows. A consumer group's offsets could carry it too, but a broker deletes those after a week.
 */
final class RecordTopic {
    private final Cluster cluster;
    private final TopicPartition partition;

    /** @param topicId tells the output from an earlier topic of its name */
    record Stored(OutputRecord record, String topicId, String transactionalId) {}

    RecordTopic(OutputTopic output) {
        cluster = output.cluster;
        partition = new TopicPartition("_flink-cypher-" + output.name, 0);
    }

    private boolean exists(Admin admin) {
        try {
            Cluster.describe(admin, partition.topic());
            return true;
        } catch (UnknownTopicOrPartitionException | AuthorizationException absent) {
            return false;
        }
    }

    /** Makes the topic if it is missing, with as many replicas as the output has. */
    void create(Admin admin, TopicDescription output) {
        if (exists(admin)) {
            return;
        }
        short replicas = (short) output.partitions().get(0).replicas().size();
        NewTopic topic = new NewTopic(partition.topic(), 1, replicas)
                .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
        try {
            Cluster.await(admin.createTopics(List.of(topic)).all());
        } catch (TopicExistsException byAnotherWriter) {
            return;
        } catch (AuthorizationException | PolicyViolationException refused) {
            throw new TopicException(
                    "Topic " + output.name() + " at " + cluster + " needs the topic " + partition.topic()
                            + ", which records how far it has come, and the broker refuses to create it. Create it with one "
                            + "partition and cleanup.policy=compact, and allow this user to read and write it.");
        }
    }

    /**
     * The last record under each key.
     *
     * @param waits whether to wait for the end of any transaction that is open now
     */
    Map<String, Stored> read(Admin admin, TopicDescription output, boolean waits) throws IOException {
        if (!exists(admin)) {
            return Map.of();
        }
        Map<String, byte[]> last = new HashMap<>();
        try (CommittedRecords records = new CommittedRecords(cluster, List.of(partition))) {
            Map<TopicPartition, Long> end = waits ? Map.of(partition, highWatermark(admin)) : records.ends();
            records.read(records.starts(), end, record -> {
                if (record.key() != null) {
                    last.compute(new String(record.key(), UTF_8), (key, earlier) -> record.value());
                }
                return true;
            });
        }
        Map<String, Stored> current = new HashMap<>();
        for (Map.Entry<String, byte[]> entry : last.entrySet()) {
            Stored stored = StoredJson.read(entry.getValue(), Stored.class, "The topic " + partition.topic());
            if (stored.topicId().equals(output.topicId().toString())) {
                current.put(entry.getKey(), stored);
            }
        }
        return current;
    }

    private long highWatermark(Admin admin) {
        return Cluster.await(admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                        .partitionResult(partition))
                .offset();
    }

    ProducerRecord<byte[], byte[]> write(String key, Stored record) throws IOException {
        return new ProducerRecord<>(partition.topic(), 0, key.getBytes(UTF_8), StoredJson.write(record));
    }
}
