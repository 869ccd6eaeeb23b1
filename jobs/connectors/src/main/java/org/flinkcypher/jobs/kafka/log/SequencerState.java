package org.flinkcypher.jobs.kafka.log;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint holds of a {@link Sequencer}. It is stored as JSON under these names, so a change to them is a change
 * of format.
 *
 * @param sequence the number of the last change that was emitted
 * @param topics by the names of their sources
 * @param open the transactions of which some changes have been emitted, but no commit
 */
public record SequencerState(
        long sequence,
        long distrustedThrough,
        List<Database> databases,
        Map<String, Topic> topics,
        @Nullable Group open) {
    public static final SequencerState FRESH = new SequencerState(0, Snapshots.INITIAL, List.of(), Map.of(), null);

    /** For a job that has read the partitions up to some offsets, and applied each change as it came. */
    public static SequencerState after(Map<String, Map<Integer, Bookmark>> read) {
        Map<String, Topic> topics = new HashMap<>();
        long newest = Snapshots.INITIAL;
        for (Map.Entry<String, Map<Integer, Bookmark>> topic : read.entrySet()) {
            Map<Integer, Partition> partitions = new HashMap<>();
            for (Map.Entry<Integer, Bookmark> partition : topic.getValue().entrySet()) {
                partitions.put(partition.getKey(), new Partition(partition.getValue(), 0));
                newest = Math.max(newest, partition.getValue().time());
            }
            topics.put(topic.getKey(), new Topic(List.of(), List.of(), partitions));
        }
        return new SequencerState(0, newest, List.of(), topics, null);
    }

    public record Topic(List<String> databases, List<String> tables, Map<Integer, Partition> partitions) {
        static final Topic FRESH = new Topic(List.of(), List.of(), Map.of());
    }

    public record Partition(Bookmark bookmark, long compactedThrough) {
        static final Partition FRESH = new Partition(Bookmark.at(-1, Snapshots.INITIAL), 0);
    }

    /** @param committed the times of the last transactions, by id, oldest first */
    public record Database(
            String name,
            long time,
            long major,
            long minor,
            int log,
            List<Long> restarts,
            Map<String, Long> committed,
            long forgottenThrough) {
        static Database fresh(String name) {
            return new Database(
                    name, Snapshots.INITIAL, LogPosition.NONE.major(), 0, 0, List.of(), Map.of(), Snapshots.INITIAL);
        }
    }

    public record Group(
            String database,
            long time,
            long lastWritten,
            Map<String, Transaction> transactions,
            @Nullable InitialRead read) {}

    /** @param numbers by table, the numbers of the changes that have come, as the Base64 of a bit set */
    public record Transaction(long time, boolean counted, Map<String, String> numbers) {}

    public record InitialRead(Map<String, Set<Stamp.Phase>> marks) {}
}
