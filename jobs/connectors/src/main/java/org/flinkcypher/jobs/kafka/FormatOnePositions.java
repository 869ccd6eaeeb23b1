package org.flinkcypher.jobs.kafka;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.flinkcypher.api.Savepoint;
import org.flinkcypher.error.RestoreException;
import org.flinkcypher.jobs.kafka.log.Bookmark;
import org.flinkcypher.jobs.kafka.log.SequencerState;

/** Carries the offsets of change events over from a savepoint of format 1, in which each topic is a source of its own. */
final class FormatOnePositions {
    private FormatOnePositions() {}

    /** The split with those offsets that the job's savepoint, if it has one, holds in that form. */
    static DatabaseSplit in(StreamExecutionEnvironment environment, DatabaseSplit unread) {
        Optional<String> path = environment.getConfiguration().getOptional(StateRecoveryOptions.SAVEPOINT_PATH);
        try {
            return path.isEmpty() ? unread : from(Savepoint.at(path.get()), unread);
        } catch (IOException failed) {
            throw new RestoreException("The savepoint's positions in topics cannot be read: " + failed.getMessage());
        }
    }

    private static DatabaseSplit from(Savepoint savepoint, DatabaseSplit unread) throws IOException {
        Map<String, List<PartitionSplit>> partitions = new HashMap<>(unread.partitions());
        Map<String, Map<Integer, Bookmark>> bookmarks = new HashMap<>();
        for (Map.Entry<String, List<PartitionSplit>> topic : unread.partitions().entrySet()) {
            Map<Integer, PartitionSplit> splits = new TreeMap<>();
            topic.getValue().forEach(split -> splits.put(split.partition(), split));
            for (byte[] bytes : savepoint.listState(TopicSource.UID_PREFIX + topic.getKey(), Savepoint.SPLITS)) {
                PartitionSplit saved =
                        SimpleVersionedSerialization.readVersionAndDeSerialize(new PartitionSplit.Serializer(), bytes);
                splits.put(saved.partition(), saved);
                bookmarks
                        .computeIfAbsent(topic.getKey(), unused -> new HashMap<>())
                        .put(saved.partition(), Bookmark.at(saved.offset(), saved.caughtUpAt()));
            }
            partitions.put(topic.getKey(), List.copyOf(splits.values()));
        }
        return new DatabaseSplit(partitions, SequencerState.after(bookmarks));
    }
}
