package org.flinkcypher.jobs.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps asking the broker where partitions end and how many there are, without ever waiting for the answer.
 *
 * <p>A consumer's own lag would not do: it stays at 0 while the broker is away, and it leaves out what stands behind an
 * open transaction. Both are backlogs, not quiet.
 */
final class EndWatcher implements AutoCloseable {
    private static final long ENDS_EVERY_MILLIS = 100;
    private static final long DESCRIPTION_EVERY_MILLIS = 1000;

    private final Admin admin;
    private final String topic;
    private @Nullable KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> ends;
    private @Nullable KafkaFuture<Map<String, TopicDescription>> description;
    private long endsAskedAt;
    private long descriptionAskedAt;

    /** Every record written before {@code askedAt} has a smaller offset. */
    record End(long offset, long askedAt) {}

    EndWatcher(Admin admin, String topic) {
        this.admin = admin;
        this.topic = topic;
    }

    static KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> ask(
            Admin admin, Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
        partitions.forEach(partition -> wanted.put(partition, which));
        return admin.listOffsets(wanted, new ListOffsetsOptions(isolation)).all();
    }

    /** The answer that has come since the last call, or an empty map. */
    Map<TopicPartition, End> newEnds(Collection<TopicPartition> partitions, long now) {
        Map<TopicPartition, End> answer = new HashMap<>();
        if (ends != null && ends.isDone()) {
            Cluster.await(ends).forEach((partition, end) -> answer.put(partition, new End(end.offset(), endsAskedAt)));
            ends = null;
        }
        if (ends == null && isDue(endsAskedAt, ENDS_EVERY_MILLIS, now)) {
            endsAskedAt = now;
            ends = ask(admin, partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        }
        return answer;
    }

    Optional<TopicDescription> newDescription(long now) {
        Optional<TopicDescription> answer = Optional.empty();
        if (description != null && description.isDone()) {
            answer = Cluster.await(description).values().stream().findAny();
            description = null;
        }
        if (description == null && isDue(descriptionAskedAt, DESCRIPTION_EVERY_MILLIS, now)) {
            descriptionAskedAt = now;
            description = admin.describeTopics(List.of(topic)).allTopicNames();
        }
        return answer;
    }

    /** The wall clock may also be set back. */
    static boolean isDue(long last, long interval, long now) {
        return Math.abs(now - last) >= interval;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
