package org.flinkcypher.jobs.kafka;

import java.util.HashMap;
import java.util.Map;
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
    private final long through;

    /** Of each partition, the offset of the first record that is too new for a batch job. */
    private final Map<PartitionCursor, Long> firstLeftOut = new HashMap<>();

    PlainReader(TopicSource source, SourceRequest request) {
        decoder = source.decoder();
        through = request.through();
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

    /** For a batch job that has read all. */
    void emitCoverage(Consumer<SourceMessage> out) {
        for (PartitionCursor cursor : partitions.cursors()) {
            long end = cursor.split().end();
            out.accept(cursor.coverage(firstLeftOut.getOrDefault(cursor, end), end));
        }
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
            if (record.offset() < cursor.inStart().firstUnseen()) {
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
        if (time > through) {
            firstLeftOut.putIfAbsent(cursor, record.offset());
        }
    }
}
