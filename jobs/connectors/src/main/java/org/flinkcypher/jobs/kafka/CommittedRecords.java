package org.flinkcypher.jobs.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads back what has been committed to a topic. */
final class CommittedRecords implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<TopicPartition> partitions;

    /** Returns whether to go on. */
    interface Reader<E extends Exception> extends FunctionWithException<ConsumerRecord<byte[], byte[]>, Boolean, E> {}

    CommittedRecords(Cluster cluster, List<TopicPartition> partitions) {
        // A fetch that waits for more would delay the end.
        Properties settings = cluster.withDefaults(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10"));
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        settings.putAll(Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false"));
        this.partitions = partitions;
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(partitions);
    }

    Map<TopicPartition, Long> starts() {
        return consumer.beginningOffsets(partitions);
    }

    /** Where the first open transaction of each partition begins, or else its end. */
    Map<TopicPartition, Long> ends() {
        return consumer.endOffsets(partitions);
    }

    /** Returns false if the reader has stopped it. */
    <E extends Exception> boolean read(Map<TopicPartition, Long> from, Map<TopicPartition, Long> to, Reader<E> reader)
            throws E {
        from.forEach(consumer::seek);
        Map<TopicPartition, Long> left = new HashMap<>(to);
        while (true) {
            left.keySet()
                    .removeIf(partition -> consumer.position(partition) >= Objects.requireNonNull(to.get(partition)));
            if (left.isEmpty()) {
                return true;
            }
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            if (records.isEmpty()) {
                // Unlike a poll, this fails when no broker answers.
                consumer.endOffsets(partitions);
            }
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (!reader.apply(record)) {
                    return false;
                }
            }
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
