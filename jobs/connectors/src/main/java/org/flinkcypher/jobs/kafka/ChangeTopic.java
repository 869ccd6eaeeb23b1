package org.flinkcypher.jobs.kafka;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.kafka.format.DatabaseRecord;
import org.flinkcypher.jobs.kafka.format.Decoded;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.flinkcypher.jobs.kafka.log.Lane;
import org.flinkcypher.jobs.kafka.log.Sequencer;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Provenance;
import org.jspecify.annotations.Nullable;

/** One topic of change events: decodes its records into a {@link Sequencer}'s lanes, and emits them when their turn comes. */
final class ChangeTopic {
    /** A commit cannot be later than its record, so one that is further ahead than clocks differ is mistaken. */
    private static final long MOST_SKEW_MILLIS = 60_000;

    /** Fewer records than this are not worth sharing among threads. */
    private static final int LEAST_TO_SHARE = 256;

    private final DatabaseSource.Input input;
    private final Sequencer<Read> sequencer;
    private final RecordIntake intake;
    private final LostHead lostHead;
    private final long start;
    private final PartitionsReader partitions;
    private final Map<PartitionCursor, Lane<Read>> lanes = new LinkedHashMap<>();

    /** A record with what it says. */
    record Read(
            ChangeTopic topic, PartitionCursor cursor, ConsumerRecord<byte[], byte[]> record, DatabaseRecord content) {}

    /** @param record null for a gap in the offsets */
    private record Polled(
            PartitionCursor cursor, @Nullable ConsumerRecord<byte[], byte[]> record, long timestamp, long knownAt) {}

    ChangeTopic(DatabaseSource.Input input, SourceRequest request, BadRecords badRecords, Sequencer<Read> sequencer) {
        this.input = input;
        this.sequencer = sequencer;
        intake = new RecordIntake(input.feed(), request, badRecords);
        lostHead = new LostHead(input.topic(), request);
        start = request.tables().values().stream()
                .mapToLong(table -> table.settings().initialThrough())
                .max()
                .orElseThrow();
        partitions = new PartitionsReader(input.topic());
    }

    Topic topic() {
        return input.topic();
    }

    PartitionsReader partitions() {
        return partitions;
    }

    int partitionCount() {
        return lanes.size();
    }

    void add(List<PartitionSplit> splits) {
        for (PartitionCursor cursor : partitions.add(splits)) {
            Lane<Read> lane = sequencer.addLane(
                    topic().name(), topic().topic(), cursor.partition(), cursor.offset(), cursor.endAtStart());
            if (cursor.hasLostHead()) {
                lane.noteGap(false);
            }
            // What the start does not hold must not be taken for part of it.
            lane.delay(cursor.inStart().firstUnseen(), start + 1);
            lanes.put(cursor, lane);
        }
    }

    /** Reads the partitions that have less than {@code share} bytes waiting, and returns whether they have more. */
    boolean read(long share, Consumer<SourceMessage> out) {
        add(partitions.newPartitions());
        lanes.forEach((cursor, lane) -> partitions.pause(cursor, lane.bytes() > share));
        List<Polled> polled = new ArrayList<>();
        boolean more = partitions.read(new PartitionsReader.Listener() {
            @Override
            public void record(ConsumerRecord<byte[], byte[]> record, PartitionCursor cursor, long now) {
                long timestamp = RecordIntake.timestamp(record, now);
                polled.add(new Polled(cursor, record, timestamp, cursor.knownAt(record.offset(), timestamp, now)));
            }

            @Override
            public void gap(PartitionCursor cursor) {
                // What is written while the reader looks on is not compacted yet, so there a gap is only a marker.
                if (cursor.offset() < cursor.endAtStart()
                        && (cursor.retention().compacted() || topic().acceptsLoss())) {
                    polled.add(new Polled(cursor, null, 0, 0));
                }
            }
        });
        List<DatabaseRecord> decoded = (polled.size() < LEAST_TO_SHARE ? polled.stream() : polled.parallelStream())
                .map(this::decode)
                .toList();
        for (int index = 0; index < polled.size(); index++) {
            enqueue(polled.get(index), decoded.get(index), out);
        }
        lanes.forEach((cursor, lane) -> {
            lane.standsAt(cursor.offset(), cursor.isCaughtUp() ? cursor.caughtUpAt() : Lane.BEHIND);
            if (cursor.isCaughtUp()) {
                lostHead.settle(cursor, Snapshots.NEVER, out);
            }
        });
        return more;
    }

    void emit(Read read, long time, ChangeBuilder.LogEntry entry, Consumer<SourceMessage> out) {
        BadDataException fault = read.content().fault();
        Decoded decoded = read.content().decoded();
        Provenance inLog = (builder, own) -> {
            builder.retainFrom(own);
            builder.placeIn(entry);
            return time;
        };
        try {
            if (decoded != null) {
                intake.add(decoded, read.record(), inLog, read.cursor().closedAtMost(), out);
            }
        } catch (BadDataException bad) {
            fault = bad;
        }
        if (fault != null) {
            intake.reject(read.record(), fault, out);
        }
    }

    void flush(Consumer<SourceMessage> out) {
        intake.flush(out);
    }

    void emitCoverage(Consumer<SourceMessage> out) {
        lanes.forEach((cursor, lane) -> out.accept(cursor.coverage(lane.firstLeftOut(), lane.firstLeftOut())));
    }

    /** Whether it is known of each partition that nothing which matters is missing from its head. */
    boolean isJudged() {
        return lanes.keySet().stream().noneMatch(PartitionCursor::hasLostHead);
    }

    long lag() {
        return partitions.lag();
    }

    /** Where to read from after a restore: before the records that still wait. */
    List<PartitionSplit> splits() {
        return lanes.entrySet().stream()
                .map(each -> each.getKey().hasLostHead()
                        ? each.getKey().split()
                        : each.getKey().split().from(each.getValue().bookmark().offset()))
                .toList();
    }

    private DatabaseRecord decode(Polled polled) {
        ConsumerRecord<byte[], byte[]> record = polled.record();
        return record == null || record.value() == null
                ? new DatabaseRecord(null, null, null)
                : input.decoder().read(record.key(), record.value(), polled.timestamp());
    }

    private void enqueue(Polled polled, DatabaseRecord decoded, Consumer<SourceMessage> out) {
        PartitionCursor cursor = polled.cursor();
        Lane<Read> lane = Objects.requireNonNull(lanes.get(cursor));
        ConsumerRecord<byte[], byte[]> record = polled.record();
        if (record == null) {
            lane.noteGap(cursor.retention().compacted());
            return;
        }
        if (record.value() == null && lane.skipsTombstone(record.offset())) {
            return;
        }
        boolean unreadable = record.value() != null && decoded.stamp() == null;
        if (unreadable) {
            lane.noteGap(false);
        }
        Stamp stamp = Objects.requireNonNullElseGet(
                decoded.stamp(),
                () -> unreadable ? lane.stampOfUnreadable() : lane.stampOfTombstone(polled.timestamp()));
        long now = System.currentTimeMillis();
        if (stamp.time() > now + MOST_SKEW_MILLIS) {
            stamp = stamp.at(Math.min(polled.timestamp(), now));
        }
        DatabaseRecord content = record.value() == null ? tombstone(record, stamp) : decoded;
        boolean deletes = record.value() != null
                && content.decoded() != null
                && content.decoded().deletesRow();
        if (!unreadable) {
            lostHead.settle(cursor, stamp.time(), out);
        }
        int size = Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
        lane.add(
                new Read(this, cursor, record, content),
                size,
                record.offset(),
                stamp,
                deletes,
                polled.timestamp(),
                polled.knownAt());
    }

    private DatabaseRecord tombstone(ConsumerRecord<byte[], byte[]> record, Stamp stamp) {
        try {
            return new DatabaseRecord(
                    stamp,
                    RecordIntake.tombstone(input.decoder(), record, stamp.time())
                            .orElse(null),
                    null);
        } catch (BadDataException bad) {
            return new DatabaseRecord(stamp, null, bad);
        }
    }
}
