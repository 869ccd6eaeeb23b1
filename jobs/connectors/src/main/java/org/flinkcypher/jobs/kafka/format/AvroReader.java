package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import com.google.common.collect.Sets;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * Reads the data of one Avro schema as the tree that Kafka Connect's JSON converter would have written for it. Avro's own
 * {@code GenericDatumReader} allocates what a length says before it reads, so one damaged record could exhaust the heap.
 */
final class AvroReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int MAX_DEPTH = 64;

    /** Items may take no bytes at all, so a record's size does not limit their number. */
    private static final int MOST_VALUES = 1 << 22;

    private final Schema schema;
    /** Of the parts of the schema that have one, the Connect schema that gives their values a meaning. */
    private final IdentityHashMap<Schema, JsonNode> semantics = new IdentityHashMap<>();

    AvroReader(Schema schema) {
        this.schema = schema;
        findSemantics(schema, Sets.newIdentityHashSet());
    }

    /** @throws BadDataException unless the bytes from {@code start} are one value of the schema */
    JsonNode read(byte[] bytes, int start) {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, null);
        try {
            JsonNode value = new Reading(in).value(schema, 0);
            if (!in.isEnd()) {
                throw new IOException("more follows after its end");
            }
            return value;
        } catch (IOException | AvroRuntimeException | UnsupportedOperationException damaged) {
            String reason = damaged instanceof EOFException
                    ? "it ends too early"
                    : damaged instanceof CharacterCodingException ? "its text is not UTF-8" : damaged.getMessage();
            throw new BadDataException("The record does not fit its Avro schema "
                    + BadDataException.quote(schema.getFullName()) + ": " + reason);
        }
    }

    private void findSemantics(Schema part, Set<Schema> seen) {
        if (!seen.add(part)) {
            return;
        }
        AvroTypes.connectSchema(part).ifPresent(found -> semantics.put(part, found));
        List<Schema> inner = switch (part.getType()) {
            case RECORD -> part.getFields().stream().map(Schema.Field::schema).toList();
            case UNION -> part.getTypes();
            case ARRAY -> List.of(part.getElementType());
            case MAP -> List.of(part.getValueType());
            default -> List.of();
        };
        inner.forEach(child -> findSemantics(child, seen));
    }

    private final class Reading {
        private final BinaryDecoder in;
        private int values;

        Reading(BinaryDecoder in) {
            this.in = in;
        }

        JsonNode value(Schema type, int depth) throws IOException {
            if (depth > MAX_DEPTH || ++values > MOST_VALUES) {
                throw new IOException("it has more than " + MAX_DEPTH + " levels or " + MOST_VALUES + " values");
            }
            JsonNode plain = plain(type, depth);
            JsonNode semantic = semantics.get(type);
            return semantic == null ? plain : new ConnectJson(plain, semantic).asNode();
        }

        private JsonNode plain(Schema type, int depth) throws IOException {
            return switch (type.getType()) {
                case NULL -> NODES.nullNode();
                case BOOLEAN -> NODES.booleanNode(in.readBoolean());
                case INT -> NODES.numberNode(in.readInt());
                case LONG -> integer(in.readLong());
                // By its shortest text, as in JSON: 1.1, and not 1.100000023841858.
                case FLOAT -> NODES.numberNode(Double.parseDouble(NumberOutput.toString(in.readFloat(), true)));
                case DOUBLE -> NODES.numberNode(in.readDouble());
                case STRING -> NODES.textNode(text());
                case BYTES -> AvroTypes.ofBytes(bytes(in.readLong()), type);
                case FIXED -> AvroTypes.ofBytes(bytes(type.getFixedSize()), type);
                case ENUM -> NODES.textNode(choice(type.getEnumSymbols()));
                case UNION -> value(choice(type.getTypes()), depth);
                case ARRAY -> array(type.getElementType(), depth + 1);
                case MAP -> map(type.getValueType(), depth + 1);
                case RECORD -> record(type, depth + 1);
            };
        }

        /** The same node as for JSON text, which a {@link Placeholder} compares. */
        private JsonNode integer(long value) {
            return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
        }

        private JsonNode record(Schema type, int depth) throws IOException {
            ObjectNode fields = NODES.objectNode();
            for (Schema.Field field : type.getFields()) {
                fields.set(field.name(), value(field.schema(), depth));
            }
            return fields;
        }

        private JsonNode array(Schema itemType, int depth) throws IOException {
            ArrayNode items = NODES.arrayNode();
            for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
                for (long item = 0; item < block; item++) {
                    items.add(value(itemType, depth));
                }
            }
            return items;
        }

        private JsonNode map(Schema valueType, int depth) throws IOException {
            ObjectNode entries = NODES.objectNode();
            for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
                for (long entry = 0; entry < block; entry++) {
                    entries.set(text(), value(valueType, depth));
                }
            }
            return entries;
        }

        private <T> T choice(List<T> choices) throws IOException {
            int index = in.readIndex();
            if (index < 0 || index >= choices.size()) {
                throw new IOException("a union or an enum has no choice " + index);
            }
            return choices.get(index);
        }

        private String text() throws IOException {
            byte[] bytes = bytes(in.readLong());
            if (!Utf8.isWellFormed(bytes)) {
                throw new CharacterCodingException();
            }
            return new String(bytes, StandardCharsets.UTF_8);
        }

        private byte[] bytes(long length) throws IOException {
            if (length < 0 || length > in.inputStream().available()) {
                throw new EOFException();
            }
            byte[] bytes = new byte[(int) length];
            in.readFixed(bytes);
            return bytes;
        }
    }
}
