package org.flinkcypher.jobs.kafka.format;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * One object a record, in JSON or Avro: a table's row, which Debezium may have flattened, or an element of a log.
 *
 * @param keyColumns the columns in the keys of the tables that the topic feeds
 * @param decimalColumns those that a table declares as decimals
 */
public record JsonDecoder(
        List<String> keyColumns, List<String> decimalColumns, Placeholder placeholder, RecordParser parser)
        implements Decoder {
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("\\p{Cc}");

    @Override
    public Optional<Decoded> decode(byte @Nullable [] key, byte[] value, long timestamp) {
        ConnectJson record = parser.value(value);
        if (record.value().has("op") && record.value().path("source").has("ts_ms")) {
            throw new BadDataException("The record is a Debezium change event. Give the topic 'format: debezium'");
        }
        List<String> unavailable = new ArrayList<>();
        Map<String, Object> row = new LinkedHashMap<>();
        record.forEachField("The record", (column, field) -> {
            if (placeholder.is(field.value())) {
                unavailable.add(column);
            } else {
                (decimalColumns.contains(column) ? field.asDecimals() : field).putInto(row, column);
            }
        });
        return Optional.of(Flattened.decode(record.value(), row, unavailable, timestamp));
    }

    @Override
    public Optional<Decoded> tombstone(byte[] key, long timestamp) {
        return Optional.of(Decoded.delete(keyFields(key), timestamp));
    }

    private Map<String, Object> keyFields(byte[] key) {
        if (keyColumns.isEmpty()) {
            throw new BadDataException(
                    "The record is a tombstone, but nothing can be deleted from a table without a key");
        }
        Object value = parser.isAvro(key) || (key.length > 0 && (key[0] == '{' || key[0] == '"'))
                ? parser.key(key).toValue()
                : text(key);
        if (value instanceof Map) {
            return parser.key(key).toRow("The key");
        }
        if (value == null || keyColumns.size() != 1) {
            throw new BadDataException(
                    "The key of this tombstone must be an object with the fields " + String.join(", ", keyColumns));
        }
        return Map.of(keyColumns.get(0), value);
    }

    /** A binary key, such as a serialized long, would name no element, and the delete would be lost. */
    private static String text(byte[] key) {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(key))
                    .toString();
            if (!CONTROL_CHARACTER.matcher(text).find()) {
                return text;
            }
        } catch (CharacterCodingException binary) {
            throw binaryKey();
        }
        throw binaryKey();
    }

    private static BadDataException binaryKey() {
        return new BadDataException("The key of this tombstone is neither JSON nor text");
    }
}
