package org.flinkcypher.jobs.kafka;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.kafka.format.Decoded;
import org.flinkcypher.jobs.kafka.format.Decoder;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.Feed;
import org.flinkcypher.jobs.source.mapping.RecordMapper;

/** Decodes records into the column batches of the tables that their topic feeds. */
final class RecordIntake {
    private final Decoder decoder;
    private final RecordMapper mapper;
    private final BadRecords badRecords;
    private final List<String> requiredColumns;

    RecordIntake(Decoder decoder, Feed feed, SourceRequest request, BadRecords badRecords) {
        this.decoder = decoder;
        this.mapper = feed.mapper(request);
        this.badRecords = badRecords;
        requiredColumns = feed.definitions().stream()
                .flatMap(table -> table.requiredColumns().stream())
                .distinct()
                .toList();
    }

    void accept(ConsumerRecord<byte[], byte[]> record, PartitionCursor cursor, long now, Consumer<SourceMessage> out) {
        try {
            decode(record, cursor, now)
                    .map(cursor::afterInitialReads)
                    .ifPresent(decoded -> cursor.note(decoded.change().time(), add(decoded, record, out), now));
        } catch (BadDataException bad) {
            String place =
                    "Topic " + record.topic() + ", partition " + record.partition() + ", offset " + record.offset();
            badRecords.reject(place, bad, record.key(), record.value(), out);
        }
        if (mapper.isFull()) {
            flush(out);
        }
    }

    void flush(Consumer<SourceMessage> out) {
        mapper.flush(out);
    }

    private Optional<Decoded> decode(ConsumerRecord<byte[], byte[]> record, PartitionCursor cursor, long now) {
        long timestamp = record.timestamp() == ConsumerRecord.NO_TIMESTAMP ? now : record.timestamp();
        if (record.value() != null) {
            return decoder.decode(record.key(), record.value(), timestamp);
        }
        if (record.key() == null) {
            throw new BadDataException("The record has neither a key nor a value");
        }
        return decoder.tombstone(record.key(), timestamp, cursor.previousTimeOr(timestamp));
    }

    private long add(Decoded decoded, ConsumerRecord<byte[], byte[]> record, Consumer<SourceMessage> out) {
        if (decoded.kind() == Decoded.Kind.TRUNCATE) {
            mapper.truncate(decoded.change().time(), record.partition(), record.offset(), out);
            return decoded.change().time();
        }
        // A row without endpoints holds no relationship, so records of another shape would pass unnoticed.
        if (!requiredColumns.isEmpty() && Collections.disjoint(decoded.fields().keySet(), requiredColumns)) {
            throw new BadDataException("The record has none of the fields " + String.join(", ", requiredColumns));
        }
        return mapper.add(decoded.fields(), decoded.change(), record.partition(), record.offset());
    }
}
