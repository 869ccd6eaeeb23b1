package org.flinkcypher.jobs.kafka;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.jobs.kafka.log.Sequencer;
import org.flinkcypher.jobs.kafka.log.WaitLimits;

/** Reads the topics of a graph's databases through a {@link Sequencer}, in its caller's thread. */
final class DatabaseReader implements AutoCloseable {
    /** The size of all records that may wait for their turn. Beyond its share, a partition is not read. */
    private static final long MOST_WAITING_BYTES = 16 << 20;

    private static final long LEAST_SHARE = 256 << 10;
    private static final long MARKS_EVERY_MILLIS = 50;

    private final boolean bounded;
    private final Sequencer<ChangeTopic.Read> sequencer;
    private final Map<String, ChangeTopic> topics = new LinkedHashMap<>();
    private final Companions companions;
    private long markedAt;

    DatabaseReader(DatabaseSource source, SourceRequest request, DatabaseSplit saved) {
        bounded = request.bounded();
        SourceTiming timing = source.timing();
        WaitLimits patience =
                timing.eventTimeOnly() && !bounded ? WaitLimits.ENDLESS : WaitLimits.atLeast(timing.disorder());
        sequencer = new Sequencer<>(saved.sequencer(), patience, request.through(), System.currentTimeMillis());
        companions = new Companions(sequencer, saved.partitions());
        try {
            for (DatabaseSource.Input input : source.wanted(request)) {
                String name = input.topic().name();
                ChangeTopic topic =
                        new ChangeTopic(input, source.requestOf(input, request), source.badRecords(), sequencer);
                topics.put(name, topic);
                topic.add(
                        saved.partitions().containsKey(name)
                                ? saved.partitions().get(name)
                                : input.topic().splits());
            }
        } catch (RuntimeException failed) {
            close();
            throw failed;
        }
    }

    /** Emits what has become whole, and returns whether more is known to be waiting. */
    boolean read(Consumer<SourceMessage> out) {
        int partitions =
                topics.values().stream().mapToInt(ChangeTopic::partitionCount).sum();
        long share = Math.max(LEAST_SHARE, MOST_WAITING_BYTES / partitions);
        boolean more = false;
        for (ChangeTopic topic : topics.values()) {
            more |= topic.read(share, out);
        }
        more |= companions.read(topics);
        long now = System.currentTimeMillis();
        more |= sequencer.advance(now, new Emitter(out));
        flush(out);
        if (!bounded && EndWatcher.isDue(markedAt, MARKS_EVERY_MILLIS, now)) {
            markedAt = now;
            out.accept(sequencer.progress(now));
        }
        return more;
    }

    boolean isFinished() {
        return sequencer.isFinished() && topics.values().stream().allMatch(ChangeTopic::isJudged);
    }

    /** For a batch job that has finished. */
    void emitCoverage(Consumer<SourceMessage> out) {
        topics.values().forEach(topic -> topic.emitCoverage(out));
    }

    long lag() {
        return topics.values().stream().mapToLong(ChangeTopic::lag).sum();
    }

    DatabaseSplit split() {
        Map<String, List<PartitionSplit>> partitions = new HashMap<>(companions.splits());
        topics.forEach((name, topic) -> partitions.put(name, topic.splits()));
        return new DatabaseSplit(partitions, sequencer.checkpoint());
    }

    void commit(DatabaseSplit checkpointed) {
        topics.forEach((name, topic) ->
                topic.partitions().commit(checkpointed.partitions().getOrDefault(name, List.of())));
    }

    @Override
    public void close() {
        companions.close();
        topics.values().forEach(topic -> topic.partitions().close());
    }

    private void flush(Consumer<SourceMessage> out) {
        topics.values().forEach(topic -> topic.flush(out));
    }

    private final class Emitter implements Sequencer.Output<ChangeTopic.Read> {
        private final Consumer<SourceMessage> out;

        Emitter(Consumer<SourceMessage> out) {
            this.out = out;
        }

        @Override
        public void change(ChangeTopic.Read record, long time, ChangeBuilder.LogEntry entry) {
            record.topic().emit(record, time, entry, out);
        }

        @Override
        public void message(SourceMessage message) {
            flush(out);
            out.accept(message);
        }
    }
}
