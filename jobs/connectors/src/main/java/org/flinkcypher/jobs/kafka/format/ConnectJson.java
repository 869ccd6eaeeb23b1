package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.DecimalCells;
import org.jspecify.annotations.Nullable;

/** A JSON value with the schema that Kafka Connect wrote beside it. Either may be missing. */
record ConnectJson(JsonNode value, JsonNode schema) {
    private static final JsonNode NO_SCHEMA = MissingNode.getInstance();

    private static final JsonNode WRITTEN_DECIMALS =
            JsonNodeFactory.instance.objectNode().put("type", "decimal");

    /** Reads a bare value, or one in the envelope {@code {schema, payload}}. */
    static ConnectJson parse(byte[] bytes) {
        if (bytes.length > 0 && bytes[0] == 0) {
            throw new BadDataException(
                    "The record is not JSON. It begins as one written through a schema registry does. For Avro, give the topic a 'registry'");
        }
        ConnectJson opened = Envelopes.open(bytes);
        if (opened != null) {
            return opened;
        }
        JsonNode root = JsonTrees.parse(bytes, 0, bytes.length);
        JsonNode schema = root.path("schema");
        boolean enveloped = root.size() == 2 && root.has("payload") && (schema.isNull() || schema.has("type"));
        return enveloped ? new ConnectJson(root.path("payload"), schema) : new ConnectJson(root, NO_SCHEMA);
    }

    /** A tree without a schema, in which single values may {@link #asNode bring their own}. */
    static ConnectJson of(JsonNode tree) {
        return tree instanceof POJONode node && node.getPojo() instanceof ConnectJson typed
                ? typed
                : new ConnectJson(tree, NO_SCHEMA);
    }

    /** This value with its schema, as part of a tree. It is converted only if someone wants it. */
    JsonNode asNode() {
        return new POJONode(this);
    }

    boolean hasSchema() {
        return schema.isObject();
    }

    boolean isAbsent() {
        return value.isNull() || value.isMissingNode();
    }

    ConnectJson field(String name) {
        for (JsonNode field : schema.path("fields")) {
            if (field.path("field").asText().equals(name)) {
                return new ConnectJson(value.path(name), field);
            }
        }
        return new ConnectJson(value.path(name), schema.path("values"));
    }

    /** Takes the fields of an object, in order. {@code what} names it if it is something else. */
    void forEachField(String what, BiConsumer<String, ConnectJson> action) {
        if (!value.isObject()) {
            throw new BadDataException(what + " must be a JSON object, but is "
                    + (value.isMissingNode() ? "missing" : BadDataException.quote(value)));
        }
        Map<String, JsonNode> schemas = fieldSchemas();
        JsonNode otherwise = schema.path("values");
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            action.accept(
                    field.getKey(), new ConnectJson(field.getValue(), schemas.getOrDefault(field.getKey(), otherwise)));
        }
    }

    private Map<String, JsonNode> fieldSchemas() {
        if (!hasSchema()) {
            return Map.of();
        }
        Map<String, JsonNode> schemas = new HashMap<>();
        schema.path("fields").forEach(field -> schemas.put(field.path("field").asText(), field));
        return schemas;
    }

    /** The same value in a column that is declared as decimals, or a list of them. A schema of its own comes first. */
    ConnectJson asDecimals() {
        return hasSchema() ? this : new ConnectJson(value, WRITTEN_DECIMALS);
    }

    /** The Cypher values of an object's fields. */
    Map<String, Object> toRow(String what) {
        Map<String, Object> row = new LinkedHashMap<>();
        forEachField(what, (name, field) -> field.putInto(row, name));
        return row;
    }

    void putInto(Map<String, Object> row, String name) {
        try {
            row.put(name, toValue());
        } catch (BadDataException bad) {
            throw bad.in(name);
        }
    }

    @Nullable
    Object toValue() {
        if (isAbsent()) {
            return null;
        }
        if (value.isPojo()) {
            return of(value).toValue();
        }
        if (!hasSchema()) {
            return untypedValue();
        }
        String name = schema.path("name").asText();
        SemanticType semantic = SemanticType.named(name);
        try {
            return semantic == null ? plainValue() : semantic.read(value, schema);
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException unfit) {
            throw new BadDataException(BadDataException.quote(value.isTextual() ? value.asText() : value)
                    + " is not a value of the type "
                    + BadDataException.quote(
                            name.isEmpty() ? schema.path("type").asText() : name));
        }
    }

    private Object plainValue() {
        return switch (schema.path("type").asText()) {
            case "int8", "int16", "int32", "int64" -> SemanticType.integer(value);
            // Jackson writes NaN and the infinities as text.
            case "float", "double" -> value.isNumber() ? value.doubleValue() : Double.parseDouble(value.asText());
            case "decimal" -> writtenDecimals();
            case "boolean" -> checked(value.isBoolean());
            case "string", "bytes" -> checked(value.isTextual());
            case "array" -> checked(value.isArray());
            case "struct" -> checked(value.isObject());
            default -> untypedValue();
        };
    }

    private Object writtenDecimals() {
        if (value.isArray()) {
            return items(schema);
        }
        return value.isBigDecimal() ? DecimalCells.checked(value.decimalValue()) : untypedValue();
    }

    private List<@Nullable Object> items(JsonNode itemSchema) {
        List<@Nullable Object> items = new ArrayList<>(value.size());
        value.forEach(item -> items.add(new ConnectJson(item, itemSchema).toValue()));
        return items;
    }

    private Object checked(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
        return untypedValue();
    }

    private Object untypedValue() {
        if (value.isObject()) {
            return toRow("The value");
        }
        if (value.isArray()) {
            return items(schema.path("items"));
        }
        if (value.isIntegralNumber()) {
            // As in a JSON file, a whole number beyond 64 bits becomes text, which keeps it exact.
            return value.canConvertToLong() ? (Object) value.longValue() : value.asText();
        }
        if (value.isNumber()) {
            return value.isBigDecimal()
                    ? DecimalCells.floatUnlessLossy(value.decimalValue())
                    : (Object) value.doubleValue();
        }
        return value.isBoolean() ? value.booleanValue() : value.asText();
    }
}
