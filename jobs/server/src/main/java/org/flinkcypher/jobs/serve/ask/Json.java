package org.flinkcypher.jobs.serve.ask;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryError;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.output.JsonValues;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/** The parts that several JSON bodies share. */
public final class Json {
    private Json() {}

    public static void writeTime(JsonGenerator json, @Nullable Long snapshot) throws IOException {
        writeField(json, "time", snapshot == null || snapshot == Snapshots.INITIAL ? null : snapshot);
    }

    /** @param value one of Cypher's */
    public static void writeField(JsonGenerator json, String name, @Nullable Object value) throws IOException {
        json.writeFieldName(name);
        JsonValues.write(json, value);
    }

    public static void writeRow(JsonGenerator json, List<String> columns, Batch rows, int row) throws IOException {
        json.writeStartObject();
        for (int column = 0; column < columns.size(); column++) {
            json.writeFieldName(columns.get(column));
            JsonValues.write(json, rows.column(column), row);
        }
        json.writeEndObject();
    }

    /** Each as often as its weight says. */
    public static void writeRows(JsonGenerator json, List<String> columns, Batch rows) throws IOException {
        for (int row = 0; row < rows.size(); row++) {
            for (long copies = rows.weight(row); copies > 0; copies--) {
                writeRow(json, columns, rows, row);
            }
        }
    }

    /** The field {@code error}. */
    public static void writeError(JsonGenerator json, Refusal refusal) throws IOException {
        QueryError error = refusal.error();
        Position position = error == null ? null : error.position();
        json.writeObjectFieldStart("error");
        json.writeStringField("code", refusal.code());
        json.writeStringField("message", refusal.getMessage());
        writeField(json, "line", position == null ? null : (long) position.line());
        writeField(json, "column", position == null ? null : (long) position.column());
        json.writeEndObject();
    }
}
