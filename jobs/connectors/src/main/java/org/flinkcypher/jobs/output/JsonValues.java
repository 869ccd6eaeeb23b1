package org.flinkcypher.jobs.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Decimals;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.PointValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Cypher values as JSON. Map keys are sorted, so that identical values are written the same. */
public final class JsonValues {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator((String) null)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonValues() {}

    /** Writes UTF-8 with nothing between values, and leaves {@code out} open. */
    public static JsonGenerator generator(OutputStream out) throws IOException {
        return JSON.createGenerator(out);
    }

    /** The same, but a decimal with places is written as the float that equals it, or else without zeros at its end. */
    static JsonGenerator generatorIgnoringPlaces(OutputStream out) throws IOException {
        return new JsonGeneratorDelegate(generator(out)) {
            @Override
            public void writeNumber(String decimal) throws IOException {
                BigDecimal number = new BigDecimal(decimal);
                Double real = number.scale() > 0 ? Decimals.toFloatExactly(number) : null;
                if (real != null) {
                    super.writeNumber(real);
                } else {
                    super.writeNumber(Decimals.trimmed(number, 0).toPlainString());
                }
            }
        };
    }

    public static String text(@Nullable Object value) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(json, value);
        }
        return text.toString();
    }

    public static void write(JsonGenerator json, Column column, int row) throws IOException {
        if (column.tag(row) == Column.INTEGER) {
            json.writeNumber(column.bits(row));
        } else {
            write(json, column.get(row));
        }
    }

    public static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String string) {
            json.writeString(string);
        } else if (value instanceof Long integer) {
            json.writeNumber(integer);
        } else if (value instanceof Double number) {
            json.writeNumber(number);
        } else if (value instanceof BigDecimal number) {
            json.writeNumber(number.toPlainString());
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object item : list) {
                write(json, item);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<Object, Object> entry : new TreeMap<Object, Object>(map).entrySet()) {
                writeField(json, (String) entry.getKey(), entry.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof NodeValue node) {
            json.writeStartObject();
            json.writeNumberField("id", node.id());
            writeField(json, "labels", node.labels());
            writeField(json, "properties", node.properties());
            json.writeEndObject();
        } else if (value instanceof RelationshipValue relationship) {
            json.writeStartObject();
            json.writeNumberField("id", relationship.id());
            json.writeStringField("type", relationship.type());
            json.writeNumberField("start", relationship.start());
            json.writeNumberField("end", relationship.end());
            writeField(json, "properties", relationship.properties());
            json.writeEndObject();
        } else if (value instanceof PointValue point) {
            write(json, point.fields());
        } else if (value instanceof PathValue path) {
            json.writeStartObject();
            writeField(json, "nodes", path.nodes());
            writeField(json, "relationships", path.relationships());
            json.writeEndObject();
        } else {
            json.writeString(ValueText.of(value));
        }
    }

    private static void writeField(JsonGenerator json, String name, @Nullable Object value) throws IOException {
        json.writeFieldName(name);
        write(json, value);
    }
}
