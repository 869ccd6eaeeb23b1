package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Parses a record's JSON. Numbers stay as they are written, since only their column says whether they are floats. */
final class JsonTrees {
    private static final int MAX_DEPTH = 64;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private JsonTrees() {}

    /**
     * The one value in a range of bytes, which is missing if they are blank.
     *
     * @throws BadDataException if they hold anything else
     */
    static JsonNode parse(byte[] bytes, int from, int to) {
        try (JsonParser parser = PARSERS.createParser(bytes, from, to - from)) {
            JsonToken first = parser.nextToken();
            JsonNode root = first == null ? NODES.missingNode() : value(parser, first);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "More follows after its first value");
            }
            return root;
        } catch (JsonProcessingException broken) {
            throw new BadDataException("The record is not JSON: "
                    + broken.getOriginalMessage().replaceAll("(?s) \\(start marker at .*|, from `[^`]*`|\\p{Cc}", ""));
        } catch (IOException broken) {
            throw new BadDataException("The record is not JSON in the encoding UTF-8");
        }
    }

    private static JsonNode value(JsonParser parser, JsonToken token) throws IOException {
        return switch (token) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_NUMBER_INT -> integer(parser);
            case VALUE_NUMBER_FLOAT -> fraction(parser);
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(token == JsonToken.VALUE_TRUE);
            case VALUE_NULL -> NODES.nullNode();
            default -> NODES.textNode(parser.getText());
        };
    }

    private static JsonNode object(JsonParser parser) throws IOException {
        ObjectNode object = NODES.objectNode();
        for (String name; (name = parser.nextFieldName()) != null; ) {
            if (object.replace(name, value(parser, parser.nextToken())) != null) {
                throw new JsonParseException(parser, "Duplicate field '" + name + "'");
            }
        }
        return object;
    }

    private static JsonNode array(JsonParser parser) throws IOException {
        ArrayNode array = NODES.arrayNode();
        for (JsonToken token; (token = parser.nextToken()) != JsonToken.END_ARRAY; ) {
            array.add(value(parser, token));
        }
        return array;
    }

    private static JsonNode integer(JsonParser parser) throws IOException {
        return switch (parser.getNumberType()) {
            case INT -> NODES.numberNode(parser.getIntValue());
            case LONG -> NODES.numberNode(parser.getLongValue());
            default -> NODES.numberNode(parser.getBigIntegerValue());
        };
    }

    private static JsonNode fraction(JsonParser parser) throws IOException {
        String written = parser.getText();
        boolean onlyFloat = parser.isNaN() || (written.startsWith("-0") && Double.parseDouble(written) == 0);
        try {
            return onlyFloat
                    ? NODES.numberNode(parser.getDoubleValue())
                    : DecimalNode.valueOf(parser.getDecimalValue());
        } catch (NumberFormatException beyondDecimals) {
            throw new JsonParseException(parser, "The number " + BadDataException.quote(written) + " is out of range");
        }
    }
}
