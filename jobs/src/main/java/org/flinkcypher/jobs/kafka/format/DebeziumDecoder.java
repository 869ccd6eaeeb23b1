package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.mapping.Change;
import org.jspecify.annotations.Nullable;

/** Debezium's change events as Kafka Connect's JSON converter writes them, with or without their schema. */
public final class DebeziumDecoder implements Decoder {
    public static final String DEFAULT_PLACEHOLDER = "__debezium_unavailable_value";

    private static final long serialVersionUID = 1L;
    private static final Pattern DECIMAL = Pattern.compile("Decimal\\((-?\\d{1,4})\\)");

    private final Map<String, JsonNode> declared = new HashMap<>();
    private final Set<JsonNode> placeholders;
    private final Columns columns;

    /**
     * @param encodings Debezium's types by column, for records that carry no schema; each is an {@link #isEncoding}
     * @param placeholder what the connector writes for a large value that did not change
     */
    public DebeziumDecoder(Map<String, String> encodings, String placeholder, Columns columns) {
        this.columns = columns;
        encodings.forEach((column, type) -> declared.put(column, schemaOf(type)));
        placeholders = spellings(placeholder);
    }

    /** Whether this is the last part of the name of a Debezium type that needs decoding, or {@code Decimal(scale)}. */
    public static boolean isEncoding(String type) {
        return SemanticType.named(schemaOf(type).path("name").asText()) != null;
    }

    @Override
    public Optional<Decoded> decode(byte @Nullable [] key, byte[] value, long timestamp) {
        ConnectJson event = ConnectJson.parse(value);
        String op = event.value().path("op").asText();
        if (op.equals("u") && columns.keys().isEmpty()) {
            throw new BadDataException("Nothing can be updated in a table without a key");
        }
        return switch (op) {
            case "c", "u" -> Optional.of(write(event, Decoded.Kind.CHANGE));
            case "r" -> Optional.of(write(event, Decoded.Kind.INITIAL_READ));
            case "d" -> Optional.of(delete(key, event));
            case "t" -> Optional.of(Decoded.truncate(commitTime(event)));
            case "m" -> Optional.empty();
            case "" -> throw new BadDataException("The record has no 'op', so it is not a Debezium change event");
            default -> throw new BadDataException("Debezium has no op " + BadDataException.quote(op));
        };
    }

    /**
     * A tombstone repeats the delete before it. Its own timestamp is later than that commit, and would outrank an insert
     * of the same key that the database made in between.
     */
    @Override
    public Optional<Decoded> tombstone(byte[] key, long timestamp, long previousTime) {
        Map<String, Object> fields = row(ConnectJson.parse(key), "The key", new ArrayList<>());
        return fields.keySet().containsAll(columns.keys())
                ? Optional.of(Decoded.delete(fields, previousTime))
                : Optional.empty();
    }

    private Decoded write(ConnectJson event, Decoded.Kind kind) {
        List<String> unavailable = new ArrayList<>();
        Map<String, Object> after = row(event.field("after"), "'after'", unavailable);
        return new Decoded(after, new Change(Change.Kind.WRITE, unavailable, commitTime(event)), kind);
    }

    private Decoded delete(byte @Nullable [] key, ConnectJson event) {
        ConnectJson before = event.field("before");
        ConnectJson identity = before.isAbsent() && key != null ? ConnectJson.parse(key) : before;
        return Decoded.delete(row(identity, "'before'", new ArrayList<>()), commitTime(event));
    }

    private Map<String, Object> row(ConnectJson image, String what, List<String> unavailable) {
        Map<String, Object> row = new LinkedHashMap<>();
        image.fields(what).forEach((column, field) -> {
            if (columns.ignored().contains(column)) {
                return;
            }
            if (placeholders.contains(field.value())) {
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

    private static long commitTime(ConnectJson event) {
        JsonNode time = event.value().at("/source/ts_ms");
        if (!time.isIntegralNumber() || !time.canConvertToLong()) {
            throw new BadDataException("The event has no commit time in 'source.ts_ms'");
        }
        return time.longValue();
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

    /** The placeholder as it stands in a column of text, bytes, key-value pairs, or an array of some type. */
    private static Set<JsonNode> spellings(String placeholder) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        byte[] bytes = placeholder.getBytes(StandardCharsets.UTF_8);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        ArrayNode numbers = json.arrayNode();
        for (byte b : bytes) {
            numbers.add((int) b);
        }
        ObjectNode pairs = json.objectNode().put(placeholder, placeholder);
        return Set.copyOf(List.of(
                json.textNode(placeholder),
                json.textNode(base64),
                json.textNode(pairs.toString()),
                pairs,
                numbers,
                json.arrayNode().add(placeholder),
                json.arrayNode().add(base64),
                json.arrayNode().add(UUID.nameUUIDFromBytes(bytes).toString())));
    }
}
