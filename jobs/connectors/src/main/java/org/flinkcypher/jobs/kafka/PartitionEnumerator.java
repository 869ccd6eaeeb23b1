package org.flinkcypher.jobs.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.jspecify.annotations.Nullable;

/**
 * Hands each partition to one reader. It never talks to Kafka: readers find new partitions, since they must hold the
 * clock back for them at once.
 */
final class PartitionEnumerator implements SplitEnumerator<PartitionSplit, PartitionSplit.Known> {
    private final SplitEnumeratorContext<PartitionSplit> context;
    private final int firstReader;
    private final boolean bounded;
    private final List<PartitionSplit> unassigned;
    private int partitions;

    /** A reader has seen that the topic has this many partitions. */
    record Seen(String topicId, int partitions) implements SourceEvent {}

    PartitionEnumerator(
            SplitEnumeratorContext<PartitionSplit> context, String topic, boolean bounded, PartitionSplit.Known known) {
        this.context = context;
        // Topics of one partition should not all load the same subtask.
        this.firstReader = Math.floorMod(topic.hashCode(), context.currentParallelism());
        this.bounded = bounded;
        this.unassigned = new ArrayList<>(known.unassigned());
        this.partitions = known.partitions();
    }

    @Override
    public void start() {}

    @Override
    public void addReader(int reader) {
        assign();
        if (bounded) {
            context.signalNoMoreSplits(reader);
        }
    }

    @Override
    public void handleSourceEvent(int reader, SourceEvent event) {
        if (event instanceof Seen seen && !bounded) {
            while (partitions < seen.partitions()) {
                unassigned.add(PartitionSplit.added(seen.topicId(), partitions++, System.currentTimeMillis()));
            }
            assign();
        }
    }

    @Override
    public void addSplitsBack(List<PartitionSplit> splits, int reader) {
        unassigned.addAll(splits);
    }

    @Override
    public void handleSplitRequest(int reader, @Nullable String host) {}

    @Override
    public PartitionSplit.Known snapshotState(long checkpoint) {
        return new PartitionSplit.Known(partitions, List.copyOf(unassigned));
    }

    @Override
    public void close() {}

    private void assign() {
        Map<Integer, List<PartitionSplit>> byReader = unassigned.stream()
                .filter(split -> context.registeredReaders().containsKey(readerOf(split)))
                .collect(Collectors.groupingBy(this::readerOf));
        unassigned.removeIf(split -> byReader.containsKey(readerOf(split)));
        context.assignSplits(new SplitsAssignment<>(byReader));
    }

    private int readerOf(PartitionSplit split) {
        return (firstReader + split.partition()) % context.currentParallelism();
    }
}
