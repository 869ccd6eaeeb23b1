package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Change;
import org.jspecify.annotations.Nullable;

/** Debezium's change events as Kafka Connect's converters write them: whole or flattened, with or without their schema. */
public final class DebeziumDecoder implements DatabaseDecoder {

    private static final long serialVersionUID = 1L;
    private static final Pattern DECIMAL = Pattern.compile("Decimal\\((-?\\d{1,4})\\)");
    private static final Set<String> OPERATIONS = Set.of("c", "r", "u", "d", "t", "m");

    private final Map<String, JsonNode> declared = new HashMap<>();
    private final Placeholder placeholder;
    private final Columns columns;
    private final RecordParser parser;

    /**
     * @param encodings Debezium's types by column, for records that carry no schema; each is an {@link #isEncoding}
     * @param placeholder what the connector writes for a large value that did not change
     */
    public DebeziumDecoder(Map<String, String> encodings, String placeholder, Columns columns, RecordParser parser) {
        this.parser = parser;
        this.columns = columns;
        encodings.forEach((column, type) -> declared.put(column, schemaOf(type)));
        this.placeholder = new Placeholder(placeholder);
    }

    /** Whether this is the last part of the name of a Debezium type that needs decoding, or {@code Decimal(scale)}. */
    public static boolean isEncoding(String type) {
        return SemanticType.named(schemaOf(type).path("name").asText()) != null;
    }

    @Override
    public DatabaseRecord read(byte @Nullable [] key, byte[] value, long timestamp) {
        return DatabaseRecord.of(
                parser,
                value,
                event -> stamp(event.value(), timestamp),
                event -> isFlattened(event.value()) ? flattened(event, timestamp) : enveloped(key, event));
    }

    @Override
    public Optional<Decoded> tombstone(byte[] key, long timestamp) {
        Map<String, Object> fields = row(parser.key(key), "The key", new ArrayList<>());
        return fields.keySet().containsAll(columns.keys())
                ? Optional.of(Decoded.delete(fields, timestamp))
                : Optional.empty();
    }

    /** A table may have a column {@code op} or {@code source} of its own, but hardly with these beside it. */
    private static boolean isFlattened(JsonNode event) {
        boolean hasImage = event.has("before")
                || event.has("after")
                || event.path("message").isObject();
        return event.has(Flattened.DELETED)
                || !(event.path("source").has("ts_ms") || (event.has("op") && (hasImage || event.size() == 1)));
    }

    private static Stamp stamp(JsonNode event, long timestamp) {
        JsonNode source = event.path("source");
        if (source.path("connector").asText().equals("mongodb") || source.has("collection")) {
            throw new BadDataException("The record is a change event of MongoDB, which cannot be read as it stands."
                    + " Flatten it in the connector, with the transformation ExtractNewDocumentState");
        }
        if (isFlattened(event)) {
            return DebeziumStamps.ofFlattened(event, timestamp);
        }
        String op = event.path("op").asText();
        if (!OPERATIONS.contains(op)) {
            throw new BadDataException(
                    op.isEmpty()
                            ? "The record has no 'op', so it is not a Debezium change event"
                            : "Debezium has no op " + BadDataException.quote(op));
        }
        return DebeziumStamps.ofEnvelope(event);
    }

    private Optional<Decoded> enveloped(byte @Nullable [] key, ConnectJson event) {
        String op = event.value().path("op").asText();
        long time = event.value().path("source").path("ts_ms").asLong();
        if (op.equals("u") && columns.keys().isEmpty()) {
            throw new BadDataException("Nothing can be updated in a table without a key");
        }
        List<String> unavailable = new ArrayList<>();
        return switch (op) {
            case "m" -> Optional.empty();
            case "t" -> Optional.of(Decoded.truncate(time));
            case "d" -> {
                ConnectJson before = event.field("before");
                ConnectJson identity = before.isAbsent() && key != null ? parser.key(key) : before;
                yield Optional.of(Decoded.delete(row(identity, "'before'", unavailable), time));
            }
            default ->
                Optional.of(new Decoded(
                        row(event.field("after"), "'after'", unavailable),
                        new Change(Change.Kind.WRITE, unavailable, time)));
        };
    }

    private Optional<Decoded> flattened(ConnectJson record, long timestamp) {
        List<String> unavailable = new ArrayList<>();
        Map<String, Object> row = row(record, "The record", unavailable);
        return Optional.of(Flattened.decode(
                record.value(),
                row,
                unavailable,
                record.value().path("__source_ts_ms").asLong(timestamp)));
    }

    private Map<String, Object> row(ConnectJson image, String what, List<String> unavailable) {
        Map<String, Object> row = new LinkedHashMap<>();
        image.forEachField(what, (column, field) -> {
            if (columns.ignored().contains(column)) {
                return;
            }
            if (placeholder.is(field.value())) {
                unavailable.add(column);
            } else if (!field.hasSchema() && declared.containsKey(column)) {
                new ConnectJson(field.value(), declared.get(column)).putInto(row, column);
            } else if (!field.hasSchema()
                    && field.value().isNumber()
                    && columns.timestamps().contains(column)) {
                throw new BadDataException("Without a schema, nothing says in which unit " + field.value()
                                + " counts. Give the column's Debezium type under 'encodings'")
                        .in(column);
            } else {
                (columns.decimals().contains(column) ? field.asDecimals() : field).putInto(row, column);
            }
        });
        return row;
    }

    private static JsonNode schemaOf(String type) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode();
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) {
            schema.putObject("parameters").put("scale", decimal.group(1));
            return schema.put("name", "org.apache.kafka.connect.data.Decimal");
        }
        return schema.put("name", (type.endsWith("Decimal") ? "io.debezium.data." : "io.debezium.time.") + type);
    }
}
