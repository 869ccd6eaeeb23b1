package org.flinkcypher.jobs.source.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.jobs.source.cell.DecimalCells;
import org.flinkcypher.value.Decimals;
import org.jspecify.annotations.Nullable;

/** Reads JSON as Cypher values. A whole number beyond 64 bits becomes text, and another that a float would cut short a
 * decimal, which keeps both exact. */
public final class JsonValueReader {
    private static final int MAX_DEPTH = 64;

    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(RowReader.MAX_RECORD_SIZE)
                    .build())
            .build();

    private JsonValueReader() {}

    /** The one value in these bytes, or null if there is none. */
    public static @Nullable Object parse(byte[] bytes, Function<String, RuntimeException> refusal) {
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            Object value = parser.nextToken() == null ? null : value(parser);
            if (parser.nextToken() != null) {
                throw refusal.apply("This is not valid JSON: something follows the first value");
            }
            return value;
        } catch (JsonProcessingException wrong) {
            throw refusal.apply(describe(wrong));
        } catch (IOException notText) {
            throw refusal.apply("JSON must be in the encoding UTF-8");
        }
    }

    /** The value that starts at the parser's current token. */
    public static @Nullable Object value(JsonParser parser) throws IOException {
        return value(parser, false);
    }

    /** @param decimals whether numbers with a point or an exponent are decimals, as they are written */
    static @Nullable Object value(JsonParser parser, boolean decimals) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, Set.of());
            case START_ARRAY -> list(parser, decimals);
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getText()
                        : (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> fraction(parser, decimals);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_NULL -> null;
            default -> parser.getText();
        };
    }

    private static Object fraction(JsonParser parser, boolean decimal) throws IOException {
        if (parser.isNaN()) {
            return parser.getDoubleValue();
        } else if (!decimal) {
            return DecimalCells.floatUnlessLossy(parser.getText(), parser.getDoubleValue());
        }
        try {
            return Decimals.parse(parser.getText());
        } catch (EvaluationException tooLong) {
            // The column's conversion refuses it by name, once the parser is past the record.
            return parser.getText();
        }
    }

    static Map<String, Object> object(JsonParser parser, Set<String> decimalFields) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (String name; (name = parser.nextFieldName()) != null; ) {
            parser.nextToken();
            fields.put(name, value(parser, decimalFields.contains(name)));
        }
        return fields;
    }

    private static List<Object> list(JsonParser parser, boolean decimals) throws IOException {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(parser, decimals));
        }
        return items;
    }

    static String describe(JsonProcessingException wrong) {
        String reason = wrong.getOriginalMessage()
                .replaceAll(
                        "(?s) \\(start marker at .*|: enable `.*|, from `[^`]*`| \\(not recognized as one since .*", "")
                .replaceAll("\\p{Cc}", "?");
        return "This is not valid JSON: " + reason
                + (reason.contains("UTF-8") ? ". JSON must be in the encoding UTF-8" : "");
    }
}
