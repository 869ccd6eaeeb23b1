package org.flinkcypher.jobs.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.state.column.Batch;

/** Reads some partitions of one topic, in its caller's thread, and never blocks for long. */
final class PartitionsReader implements AutoCloseable {
    private static final Duration WAIT_FOR_BACKLOG = Duration.ofMillis(20);
    private static final long MARKS_EVERY_MILLIS = 150;

    private final Topic topic;
    private final RecordIntake intake;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final EndWatcher watcher;
    private final Map<TopicPartition, PartitionCursor> cursors = new LinkedHashMap<>();
    private String topicId = "";

    /** How many the topic has, or 0 until the broker has said so and shown that the topic is the one expected. */
    private int partitions;

    private long markedAt;

    PartitionsReader(Topic topic, RecordIntake intake) {
        this.topic = topic;
        this.intake = intake;
        Properties settings = consumerSettings(topic.cluster());
        try {
            consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            watcher = new EndWatcher(Admin.create(settings), topic.topic());
        } catch (KafkaException failed) {
            throw topic.cluster().failure(topic.topic(), failed);
        }
    }

    static Properties consumerSettings(Cluster cluster) {
        return cluster.withDefaults(Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Integer.toString(Batch.MAX_ROWS),
                // A partition that has just been drained is not fetched again while a request for idle ones waits.
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "100",
                ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class.getName(),
                ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class.getName()));
    }

    void add(PartitionSplit split) {
        TopicPartition partition = new TopicPartition(topic.topic(), split.partition());
        topicId = split.topicId();
        cursors.put(partition, new PartitionCursor(split));
        consumer.assign(cursors.keySet());
        if (split.offset() == PartitionSplit.BEGINNING) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, split.offset());
        }
    }

    /** Emits what has arrived, and returns whether more is known to be waiting. */
    boolean read(Consumer<SourceMessage> out) {
        try {
            watch();
            if (partitions == 0) {
                return false;
            }
            boolean arrived = take(consumer.poll(lag() > 0 ? WAIT_FOR_BACKLOG : Duration.ZERO), out);
            cursors.forEach(this::notePosition);
            return arrived || lag() > 0;
        } catch (KafkaException failed) {
            throw topic.cluster().failure(topic.topic(), failed);
        }
    }

    /** Emits a mark for each partition if the broker has named their ends anew, or if the last marks are old. */
    void mark(Consumer<SourceMessage> out) {
        long now = System.currentTimeMillis();
        if (partitions > 0 && EndWatcher.isDue(markedAt, MARKS_EVERY_MILLIS, now)) {
            markedAt = now;
            cursors.values().forEach(cursor -> out.accept(cursor.mark(partitions, now)));
        }
    }

    PartitionEnumerator.Seen seen() {
        return new PartitionEnumerator.Seen(topicId, partitions);
    }

    boolean isFinished() {
        return cursors.values().stream().allMatch(PartitionCursor::isFinished);
    }

    long lag() {
        return cursors.values().stream().mapToLong(PartitionCursor::lag).sum();
    }

    List<PartitionSplit> splits() {
        return cursors.values().stream().map(PartitionCursor::split).toList();
    }

    /** Tells the consumer group, if there is one, for those who watch its lag. Recovery never reads these offsets. */
    void commit(List<PartitionSplit> splits) {
        if (!topic.cluster().properties().containsKey(ConsumerConfig.GROUP_ID_CONFIG)) {
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (PartitionSplit split : splits) {
            if (split.offset() != PartitionSplit.BEGINNING) {
                offsets.put(
                        new TopicPartition(topic.topic(), split.partition()), new OffsetAndMetadata(split.offset()));
            }
        }
        consumer.commitAsync(offsets, null);
    }

    private void watch() {
        long now = System.currentTimeMillis();
        watcher.newDescription(now).ifPresent(this::check);
        Map<TopicPartition, EndWatcher.End> ends = watcher.newEnds(cursors.keySet(), now);
        cursors.forEach((partition, cursor) -> {
            if (ends.containsKey(partition)) {
                cursor.endsAt(ends.get(partition));
                markedAt = 0;
            }
        });
    }

    private void check(TopicDescription description) {
        if (!description.topicId().toString().equals(topicId)) {
            throw new BadDataException("Topic " + topic.topic() + " at " + topic.cluster()
                    + " is not the one that this job has been reading, but another of the same name."
                    + " The saved offsets mean nothing in it");
        }
        partitions = description.partitions().size();
    }

    private boolean take(ConsumerRecords<byte[], byte[]> records, Consumer<SourceMessage> out) {
        long now = System.currentTimeMillis();
        cursors.forEach((partition, cursor) -> {
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (cursor.includes(record.offset())) {
                    intake.accept(record, cursor, now, out);
                    cursor.moveTo(record.offset() + 1);
                }
            }
        });
        intake.flush(out);
        return !records.isEmpty();
    }

    private void notePosition(TopicPartition partition, PartitionCursor cursor) {
        try {
            cursor.moveTo(consumer.position(partition, Duration.ZERO));
        } catch (TimeoutException notYetKnown) {
            return;
        }
        if (cursor.isFinished()) {
            consumer.pause(List.of(partition));
        }
    }

    @Override
    public void close() {
        try (watcher) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
