package org.flinkcypher.jobs.kafka;

import com.google.common.base.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.kafka.format.Decoded;
import org.flinkcypher.jobs.kafka.format.Decoder;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.flinkcypher.jobs.source.mapping.Provenance;
import org.flinkcypher.jobs.source.mapping.RecordMapper;

/** Turns decoded records into the column batches of the tables that their topic feeds. */
final class RecordIntake {
    private final RecordMapper mapper;
    private final BadRecords badRecords;
    private final List<String> requiredColumns;
    private final long every;

    RecordIntake(FedTables feed, SourceRequest request, BadRecords badRecords) {
        this.mapper = feed.mapper(request);
        this.badRecords = badRecords;
        every = request.every();
        requiredColumns = feed.definitions().stream()
                .flatMap(table -> table.requiredColumns().stream())
                .distinct()
                .toList();
    }

    static long timestamp(ConsumerRecord<byte[], byte[]> record, long now) {
        return record.timestamp() == ConsumerRecord.NO_TIMESTAMP ? now : record.timestamp();
    }

    static Optional<Decoded> tombstone(Decoder decoder, ConsumerRecord<byte[], byte[]> record, long time) {
        if (record.key() == null) {
            throw new BadDataException("The record has neither a key nor a value");
        }
        return decoder.tombstone(record.key(), time);
    }

    /**
     * @param closedAtMost the latest snapshot that can have closed
     * @return the change's own time
     * @throws BadDataException having added nothing
     */
    long add(
            Decoded decoded,
            ConsumerRecord<byte[], byte[]> record,
            Provenance provenance,
            long closedAtMost,
            Consumer<SourceMessage> out) {
        if (decoded.kind() == Decoded.Kind.TRUNCATE) {
            mapper.truncate(decoded.change().time(), provenance, record.partition(), record.offset(), out);
            return decoded.change().time();
        }
        // A row without endpoints holds no relationship, so records of another shape would pass unnoticed.
        if (!requiredColumns.isEmpty() && Collections.disjoint(decoded.fields().keySet(), requiredColumns)) {
            throw new BadDataException("The record has none of the fields " + String.join(", ", requiredColumns));
        }
        Provenance described =
                every == 0 ? provenance : provenance.describing(closedAtMost + every, () -> texts(record));
        long time = mapper.add(decoded.fields(), decoded.change(), described, record.partition(), record.offset());
        if (mapper.isFull()) {
            flush(out);
        }
        return time;
    }

    void reject(ConsumerRecord<byte[], byte[]> record, BadDataException fault, Consumer<SourceMessage> out) {
        badRecords.reject(place(record), fault, record.key(), record.value(), out);
    }

    void flush(Consumer<SourceMessage> out) {
        mapper.flush(out);
    }

    static String place(ConsumerRecord<byte[], byte[]> record) {
        return "Topic " + record.topic() + ", partition " + record.partition() + ", offset " + record.offset();
    }

    private static List<String> texts(ConsumerRecord<byte[], byte[]> record) {
        return Stream.concat(
                        Stream.of(place(record)),
                        Stream.of(record.value(), record.key())
                                .takeWhile(bytes -> bytes != null && Utf8.isWellFormed(bytes))
                                .map(bytes -> new String(bytes, StandardCharsets.UTF_8)))
                .toList();
    }
}
