package org.flinkcypher.jobs.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.state.column.Batch;

/** Reads some partitions of one topic, in its caller's thread, and never blocks for long. */
final class PartitionsReader implements AutoCloseable {
    private static final Duration WAIT_FOR_BACKLOG = Duration.ofMillis(20);
    private static final long MARKS_EVERY_MILLIS = 150;

    private final Topic topic;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final EndWatcher watcher;
    private final Map<TopicPartition, PartitionCursor> cursors = new LinkedHashMap<>();
    private String topicId = "";

    /** How many the topic has. */
    private int partitions;

    private long markedAt;

    interface Listener {
        /** Takes a record at the cursor, or beyond it. */
        void record(ConsumerRecord<byte[], byte[]> record, PartitionCursor cursor, long now);

        /** Says that the offsets at the cursor hold no records: a transaction's marker, or what the broker has removed. */
        default void gap(PartitionCursor cursor) {}
    }

    PartitionsReader(Topic topic) {
        this.topic = topic;

        Properties settings = consumerSettings(topic);
        try {
            consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            admin = Admin.create(settings);
            watcher = new EndWatcher(admin, topic.topic());
        } catch (KafkaException failed) {
            throw topic.cluster().failure(topic.topic(), failed);
        }
    }

    static Properties consumerSettings(Topic topic) {
        return topic.cluster()
                .withDefaults(Map.of(
                        ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                        "read_committed",
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        topic.partial() ? "earliest" : "none",
                        ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                        "false",
                        ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                        "false",
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        Integer.toString(Batch.MAX_ROWS),
                        // A partition that has just been drained is not fetched again while a request for idle ones
                        // waits.
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        "100",
                        // The system then sizes it. The client's 64 kB cut each fetch into many reads.
                        ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                        "-1",
                        ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
                        ByteArrayDeserializer.class.getName(),
                        ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
                        ByteArrayDeserializer.class.getName()));
    }

    /** Starts on some partitions. This alone waits for the broker. */
    List<PartitionCursor> add(List<PartitionSplit> splits) {
        if (splits.isEmpty()) {
            return List.of();
        }
        try {
            List<TopicPartition> added = splits.stream().map(topic::partitionOf).toList();
            topicId = splits.get(0).topicId();
            check(Cluster.describe(admin, topic.topic()));
            Retention retention = Retention.of(admin, topic.topic());
            var firsts = Cluster.await(EndWatcher.ask(admin, added, OffsetSpec.earliest(), topic.isolation()));
            var ends = Cluster.await(EndWatcher.ask(admin, added, OffsetSpec.latest(), topic.isolation()));
            List<PartitionCursor> started = new ArrayList<>();
            for (PartitionSplit split : splits) {
                TopicPartition partition = topic.partitionOf(split);
                PartitionCursor cursor = new PartitionCursor(
                        split,
                        retention,
                        Objects.requireNonNull(firsts.get(partition)).offset(),
                        Objects.requireNonNull(ends.get(partition)).offset(),
                        topic.coverageOf(split),
                        topic.start().readAt(),
                        System.currentTimeMillis());
                cursors.put(partition, cursor);
                consumer.assign(cursors.keySet());
                consumer.seek(partition, cursor.offset());
                started.add(cursor);
            }
            return started;
        } catch (KafkaException failed) {
            throw topic.cluster().failure(topic.topic(), failed);
        }
    }

    /** Leaves out all but the last record that a partition had at the start. */
    void skipToLast(PartitionCursor cursor) {
        cursor.moveTo(Math.max(cursor.offset(), cursor.endAtStart() - 1));
        consumer.seek(new TopicPartition(topic.topic(), cursor.partition()), cursor.offset());
    }

    /** Whether to leave a partition's records with the broker for now. */
    void pause(PartitionCursor cursor, boolean paused) {
        List<TopicPartition> partition = List.of(new TopicPartition(topic.topic(), cursor.partition()));
        if (paused) {
            consumer.pause(partition);
        } else {
            consumer.resume(partition);
        }
    }

    /** Passes on what has arrived, and returns whether more is known to be waiting. */
    boolean read(Listener listener) {
        try {
            watch();
            boolean arrived = take(consumer.poll(hasBacklog() ? WAIT_FOR_BACKLOG : Duration.ZERO), listener);
            cursors.forEach((partition, cursor) -> notePosition(partition, cursor, listener));
            return arrived || hasBacklog();
        } catch (KafkaException failed) {
            throw topic.cluster().failure(topic.topic(), failed);
        }
    }

    Collection<PartitionCursor> cursors() {
        return cursors.values();
    }

    /** A topic of the same cluster, if it exists and may be read. This waits for the broker. */
    Optional<TopicDescription> lookUp(String other) {
        try {
            return Optional.of(Cluster.describe(admin, other));
        } catch (UnknownTopicOrPartitionException | AuthorizationException | InvalidTopicException absent) {
            return Optional.empty();
        } catch (KafkaException failed) {
            throw topic.cluster().failure(other, failed);
        }
    }

    /** Emits a mark for each partition if the broker has named their ends anew, or if the last marks are old. */
    void mark(Consumer<SourceMessage> out) {
        long now = System.currentTimeMillis();
        if (EndWatcher.isDue(markedAt, MARKS_EVERY_MILLIS, now)) {
            markedAt = now;
            cursors.values().forEach(cursor -> out.accept(cursor.mark(partitions, now)));
        }
    }

    PartitionEnumerator.Seen seen() {
        return new PartitionEnumerator.Seen(topicId, partitions);
    }

    /** The partitions that have been added to the topic, for a reader that has all the others. */
    List<PartitionSplit> newPartitions() {
        return IntStream.range(cursors.size(), partitions)
                .mapToObj(partition -> PartitionSplit.added(topicId, partition, System.currentTimeMillis()))
                .toList();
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
                cursor.endsAt(ends.get(partition), now);
                markedAt = 0;
            }
        });
    }

    private void check(TopicDescription description) {
        if (!description.topicId().toString().equals(topicId)) {
            throw new BadDataException("Topic " + topic.topic() + " at " + topic.cluster()
                    + " is not the one that this job has been reading, but another of the same name."
                    + " The saved offsets mean nothing in it. Name the earlier topic and cluster, or start afresh");
        }
        partitions = description.partitions().size();
    }

    private boolean hasBacklog() {
        Set<TopicPartition> paused = consumer.paused();
        return cursors.entrySet().stream()
                .anyMatch(each -> each.getValue().lag() > 0 && !paused.contains(each.getKey()));
    }

    private boolean take(ConsumerRecords<byte[], byte[]> records, Listener listener) {
        long now = System.currentTimeMillis();
        cursors.forEach((partition, cursor) -> {
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (cursor.includes(record.offset())) {
                    skipTo(record.offset(), cursor, listener);
                    listener.record(record, cursor, now);
                    cursor.moveTo(record.offset() + 1);
                }
            }
        });
        return !records.isEmpty();
    }

    private void notePosition(TopicPartition partition, PartitionCursor cursor, Listener listener) {
        try {
            long position = consumer.position(partition, Duration.ZERO);
            skipTo(position, cursor, listener);
            cursor.moveTo(position);
        } catch (TimeoutException notYetKnown) {
            return;
        }
        if (cursor.isFinished()) {
            consumer.pause(List.of(partition));
        }
    }

    private void skipTo(long offset, PartitionCursor cursor, Listener listener) {
        if (offset <= cursor.offset() || cursor.isFinished()) {
            return;
        }
        if (!topic.acceptsLoss() && cursor.mayHaveMissedTombstones(offset, System.currentTimeMillis())) {
            throw new BadDataException("Topic " + topic.topic() + " at " + topic.cluster()
                    + " was compacted beyond offset " + cursor.offset() + " of partition " + cursor.partition()
                    + " after it was last read, longer ago than its delete.retention.ms, so deletes may have gone unread."
                    + " Start the job afresh" + (topic.start().partitions().isEmpty() ? "" : " without this 'start'")
                    + " or, to keep the rows that they would have removed, give the topic 'partial: true'");
        }
        listener.gap(cursor);
    }

    @Override
    public void close() {
        try (watcher) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
