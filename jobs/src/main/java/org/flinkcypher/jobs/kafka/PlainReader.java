package org.flinkcypher.jobs.kafka;

import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.kafka.format.Decoded;
import org.flinkcypher.jobs.kafka.format.Decoder;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Provenance;

/** Reads some partitions of a topic of plain records, which need no order but that of their offsets. */
final class PlainReader implements AutoCloseable {
    private final PartitionsReader partitions;
    private final Decoder decoder;
    private final RecordIntake intake;
    private final LostHead lostHead;

    PlainReader(TopicSource source, SourceRequest request) {
        decoder = source.decoder();
        intake = new RecordIntake(source.feed(), request, source.badRecords());
        lostHead = new LostHead(source.topic(), request);
        partitions = new PartitionsReader(source.topic());
    }

    PartitionsReader partitions() {
        return partitions;
    }

    /** Emits what has arrived, and returns whether more is known to be waiting. */
    boolean read(Consumer<SourceMessage> out) {
        boolean more = partitions.read((record, cursor, now) -> accept(record, cursor, now, out));
        intake.flush(out);
        for (PartitionCursor cursor : partitions.cursors()) {
            if (cursor.isCaughtUp() || cursor.isFinished()) {
                lostHead.settle(cursor, Snapshots.NEVER, out);
            }
        }
        return more;
    }

    @Override
    public void close() {
        partitions.close();
    }

    private void accept(
            ConsumerRecord<byte[], byte[]> record, PartitionCursor cursor, long now, Consumer<SourceMessage> out) {
        long timestamp = RecordIntake.timestamp(record, now);
        Provenance provenance = (builder, time) -> {
            builder.writtenAt(Math.min(timestamp, now));
            if (record.offset() < cursor.endInSnapshot()) {
                return time;
            }
            builder.retainFrom(time);
            return Math.max(time, builder.firstTimeAfterStart());
        };
        long time;
        try {
            Optional<Decoded> decoded = record.value() == null
                    ? RecordIntake.tombstone(decoder, record, timestamp)
                    : decoder.decode(record.key(), record.value(), timestamp);
            if (decoded.isEmpty()) {
                return;
            }
            time = intake.add(decoded.get(), record, provenance, cursor.closedAtMost(), out);
        } catch (BadDataException bad) {
            intake.reject(record, bad, out);
            return;
        }
        lostHead.settle(cursor, time, out);
        cursor.note(time, now);
    }
}
