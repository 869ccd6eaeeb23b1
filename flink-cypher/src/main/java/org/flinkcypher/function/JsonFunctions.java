package org.flinkcypher.function;

import static org.flinkcypher.function.Accepts.ANY;
import static org.flinkcypher.function.Accepts.KEYED;
import static org.flinkcypher.function.Accepts.LIST;
import static org.flinkcypher.function.Accepts.MAP;
import static org.flinkcypher.function.Accepts.STRING;
import static org.flinkcypher.function.ScalarFunction.optional;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.Option;
import com.jayway.jsonpath.spi.json.JacksonJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Type;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.DurationValue;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** APOC's functions that read and write JSON text. */
final class JsonFunctions {

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();
    private static final Configuration PATHS = Configuration.builder()
            .jsonProvider(new JacksonJsonProvider(JSON))
            .mappingProvider(new JacksonMappingProvider(JSON))
            .options(Option.DEFAULT_PATH_LEAF_TO_NULL, Option.SUPPRESS_EXCEPTIONS)
            .build();

    private JsonFunctions() {}

    static List<ScalarFunction> all() {
        return List.of(
                new ScalarFunction(
                                "apoc.convert.fromJsonMap",
                                List.of(STRING, STRING),
                                Type.STORED,
                                a -> as(MAP, read(a[0], a, 1)))
                        .requiring(1),
                new ScalarFunction(
                                "apoc.convert.fromJsonList",
                                List.of(STRING, STRING),
                                Type.listOf(Type.STORED),
                                a -> as(LIST, read(a[0], a, 1)))
                        .requiring(1),
                new ScalarFunction("apoc.json.path", List.of(STRING, STRING), Type.STORED, a -> read(a[0], a, 1))
                        .requiring(1),
                new ScalarFunction(
                                "apoc.convert.getJsonProperty",
                                List.of(KEYED, STRING, STRING),
                                Type.STORED,
                                JsonFunctions::property)
                        .requiring(2)
                        .readingProperties(),
                new ScalarFunction(
                                "apoc.convert.getJsonPropertyMap",
                                List.of(KEYED, STRING, STRING),
                                Type.STORED,
                                a -> as(MAP, property(a)))
                        .requiring(2)
                        .readingProperties(),
                new ScalarFunction("apoc.convert.toJson", List.of(ANY), Type.STRING, a -> write(a[0]))
                        .seeingNulls()
                        .readingProperties());
    }

    private static @Nullable Object property(Object[] a) {
        return read(as(STRING, Containers.property(a[0], (String) a[1])), a, 2);
    }

    private static @Nullable Object as(Accepts kind, @Nullable Object value) {
        if (value != null && kind.take(value) == null) {
            throw new IllegalArgumentException(
                    "expected " + kind.description() + ", but found " + ValueText.describe(value));
        }
        return value;
    }

    private static @Nullable Object read(@Nullable Object text, Object[] arguments, int pathArgument) {
        String path = optional(arguments, pathArgument, String.class, "");
        try {
            Object whole = text == null || text.equals("") ? null : JSON.readValue((String) text, Object.class);
            Object value = toValue(
                    path.isEmpty() || whole == null
                            ? whole
                            : JsonPath.compile(path).read(whole, PATHS));
            Limits.checkNested(value);
            return value;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("cannot read " + ValueText.brief(text) + " as JSON", e);
        } catch (JsonPathException e) {
            throw new IllegalArgumentException("cannot follow the path " + ValueText.brief(path), e);
        }
    }

    /** As in a source, a number is a decimal only where an integer or a float would lose digits. */
    private static @Nullable Object toValue(@Nullable Object json) {
        if (json instanceof List<?> list) {
            return list.stream().map(JsonFunctions::toValue).toList();
        } else if (json instanceof Map<?, ?> map) {
            return Containers.mapValues(map, JsonFunctions::toValue);
        } else if (json instanceof BigDecimal number) {
            return Objects.<Object>requireNonNullElse(
                    Decimals.toFloatExactly(Decimals.checked(number)), Decimals.checked(number));
        } else if (json instanceof BigInteger number) {
            return Decimals.checked(new BigDecimal(number));
        }
        return json instanceof Integer number ? (Object) number.longValue() : json;
    }

    private static String write(@Nullable Object value) {
        try {
            String text = JSON.writeValueAsString(toJson(value));
            Limits.checkStringLength(text.length());
            return text;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("cannot write " + ValueText.brief(value), e);
        }
    }

    /** Keys are sorted, so that equal maps give one text. */
    private static @Nullable Object toJson(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(JsonFunctions::toJson).toList();
        } else if (value instanceof Map<?, ?> map) {
            return new TreeMap<>(Containers.mapValues(map, JsonFunctions::toJson));
        } else if (value instanceof NodeValue node) {
            return toJson(Map.of(
                    "id",
                    Long.toString(node.id()),
                    "type",
                    "node",
                    "labels",
                    node.labels(),
                    "properties",
                    node.properties()));
        } else if (value instanceof RelationshipValue edge) {
            return toJson(Map.of(
                    "id",
                    Long.toString(edge.id()),
                    "type",
                    "relationship",
                    "label",
                    edge.type(),
                    "start",
                    Map.of("id", Long.toString(edge.start())),
                    "end",
                    Map.of("id", Long.toString(edge.end())),
                    "properties",
                    edge.properties()));
        } else if (value instanceof PathValue path) {
            return IntStream.range(0, path.nodes().size() + path.relationships().size())
                    .mapToObj(i -> toJson((i % 2 == 0 ? path.nodes() : path.relationships()).get(i / 2)))
                    .toList();
        } else if (value instanceof PointValue point) {
            return toJson(point.fields());
        }
        return value instanceof Temporal || value instanceof DurationValue ? value.toString() : value;
    }
}
