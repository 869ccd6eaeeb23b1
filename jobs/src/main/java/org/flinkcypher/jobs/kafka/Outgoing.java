package org.flinkcypher.jobs.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way to a topic. It is public because Flink's serializer for records needs that.
 *
 * @param partition null where the key decides
 * @param value null for a tombstone
 */
public record Outgoing(
        @Nullable Integer partition,
        @Nullable String key,
        @Nullable String value) {
    static final TypeInformation<Outgoing> TYPE = Types.POJO(Outgoing.class);

    /** The timestamp is left to the producer: with that of an old snapshot, a broker would delete the record at once. */
    static KafkaRecordSerializationSchema<Outgoing> to(String topic) {
        return (record, context, timestamp) ->
                new ProducerRecord<>(topic, record.partition, bytes(record.key), bytes(record.value));
    }

    private static byte @Nullable [] bytes(@Nullable String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
