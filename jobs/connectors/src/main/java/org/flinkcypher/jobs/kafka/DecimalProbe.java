package org.flinkcypher.jobs.kafka;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.flinkcypher.jobs.kafka.format.DecimalFields;
import org.flinkcypher.jobs.kafka.format.RecordParser;

/** Finds a topic's decimal columns, in its {@code encodings} and in the schema of each partition's newest record. */
final class DecimalProbe {
    private static final long FIRST_TAIL = 16;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private DecimalProbe() {}

    static Set<String> columnsOf(Topic topic) {
        Set<String> columns =
                new HashSet<>(DecimalFields.amongEncodings(topic.format().encodings()));
        RecordParser parser = topic.format().parser();
        Properties settings = PartitionsReader.consumerSettings(topic);
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        settings.setProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        try (Consumer<byte[], byte[]> consumer = new KafkaConsumer<>(settings)) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic.topic()).stream()
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList();
            Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(partitions);
            consumer.endOffsets(partitions)
                    .forEach((partition, end) -> columns.addAll(
                            ofNewest(parser, consumer, partition, beginnings.getOrDefault(partition, 0L), end)));
        } catch (KafkaException failed) {
            throw topic.cluster().failure(topic.topic(), failed);
        }
        return columns;
    }

    /** Looks ever further back, since the last offsets may hold only tombstones, markers and bad records. */
    private static Set<String> ofNewest(
            RecordParser parser,
            Consumer<byte[], byte[]> consumer,
            TopicPartition partition,
            long beginning,
            long end) {
        consumer.assign(List.of(partition));
        Set<String> newest = null;
        for (long to = end, tail = FIRST_TAIL; newest == null && to > beginning; to -= tail, tail *= 2) {
            consumer.seek(partition, Math.max(beginning, to - tail));
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (consumer.position(partition) < to) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    newest = DecimalFields.inSchemaOf(parser, record.value()).orElse(newest);
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new TimeoutException();
                }
            }
        }
        return newest == null ? Set.of() : newest;
    }
}
