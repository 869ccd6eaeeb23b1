package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Avro's logical types, and those that Kafka Connect notes in an Avro schema, as {@link SemanticType}s. */
final class AvroTypes {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private AvroTypes() {}

    /** Empty for a type whose values mean what they are. */
    static Optional<JsonNode> connectSchema(Schema type) {
        ObjectNode schema = NODES.objectNode();
        String connectName = Objects.toString(type.getProp("connect.name"), "");
        String name = SemanticType.named(connectName) != null ? connectName : SemanticType.AVRO + logicalName(type);
        Object scale = type.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
                        && parameters.containsKey("scale")
                ? parameters.get("scale")
                : type.getObjectProp("scale");
        schema.put("name", name).putObject("parameters").put("scale", Objects.toString(scale, "0"));
        return SemanticType.named(name) == null ? Optional.empty() : Optional.of(schema);
    }

    /** Base64 as in JSON, or the parts of a value that Avro packs into bytes. */
    static JsonNode ofBytes(byte[] bytes, Schema type) throws IOException {
        return switch (logicalName(type)) {
            case "uuid" -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes);
                yield NODES.textNode(new UUID(halves.getLong(), halves.getLong()).toString());
            }
            case "duration" -> duration(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
            case "big-decimal" -> variableScaleDecimal(DecoderFactory.get().binaryDecoder(bytes, null));
            default -> NODES.textNode(Base64.getEncoder().encodeToString(bytes));
        };
    }

    /** Avro drops a logical type that does not suit its base. A decimal's bytes mean the same whatever its precision says. */
    private static String logicalName(Schema type) {
        boolean holdsBytes = type.getType() == Schema.Type.BYTES || type.getType() == Schema.Type.FIXED;
        if (holdsBytes && "decimal".equals(type.getProp("logicalType"))) {
            return "decimal";
        }
        return type.getLogicalType() == null ? "" : type.getLogicalType().getName();
    }

    private static JsonNode duration(ByteBuffer parts) {
        long months = Integer.toUnsignedLong(parts.getInt());
        long days = Integer.toUnsignedLong(parts.getInt());
        long millis = Integer.toUnsignedLong(parts.getInt());
        return NODES.objectNode()
                .put("months", months)
                .put("days", days)
                .put("seconds", millis / 1000)
                .put("nanoseconds", millis % 1000 * 1_000_000);
    }

    private static JsonNode variableScaleDecimal(BinaryDecoder in) throws IOException {
        byte[] unscaled = in.inputStream().readNBytes(Math.max(in.readInt(), 0));
        return NODES.objectNode()
                .put("value", Base64.getEncoder().encodeToString(unscaled))
                .put("scale", in.readInt());
    }
}
