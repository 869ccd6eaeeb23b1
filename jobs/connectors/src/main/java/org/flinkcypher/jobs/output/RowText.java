package org.flinkcypher.jobs.output;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/**
 * Some columns of a result's rows as the text of a JSON object. A row's binding is always among them.
 *
 * @param ignoresPlaces whether a decimal is written as the float that equals it, so that 0.10 and 0.1 read the same
 */
public record RowText(List<String> names, List<Integer> columns, boolean ignoresPlaces) implements Serializable {

    public static RowText whole(ResultSchema schema) {
        return of(schema, schema.columns(), "");
    }

    /** @param option where the names were given, for the message if the query has no such column */
    public static RowText of(ResultSchema schema, List<String> chosen, String option) {
        List<String> names = new ArrayList<>(chosen.stream().distinct().toList());
        List<Integer> columns = new ArrayList<>();
        for (String name : names) {
            if (!schema.columns().contains(name)) {
                throw new UsageException(option + " names the column '" + name + "', but the query '" + schema.name()
                        + "' returns " + String.join(", ", schema.columns()));
            }
            columns.add(schema.columns().indexOf(name));
        }
        if (schema.hasBinding()) {
            names.add(new ResultLayout(schema, false, false, false).addedColumn("binding"));
            columns.add(schema.columns().size());
        }
        return new RowText(List.copyOf(names), List.copyOf(columns), false);
    }

    /** For text that tells rows apart, and is never shown. */
    public RowText ignoringPlaces() {
        return new RowText(names, columns, true);
    }

    public Column texts(Batch rows) throws IOException {
        Writer writer = new Writer(this);
        Column texts = new Column(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            texts.add(writer.text(rows, row));
        }
        return texts;
    }

    /** Writes one row after another with the same buffers. */
    public static final class Writer {
        private final RowText form;
        private final ByteArrayOutputStream text = new ByteArrayOutputStream();
        private final JsonGenerator json;

        public Writer(RowText form) throws IOException {
            this.form = form;
            json = form.ignoresPlaces ? JsonValues.generatorIgnoringPlaces(text) : JsonValues.generator(text);
        }

        public String text(Batch rows, int row) throws IOException {
            text.reset();
            json.writeStartObject();
            for (int i = 0; i < form.names.size(); i++) {
                json.writeFieldName(form.names.get(i));
                JsonValues.write(json, rows.column(form.columns.get(i)), row);
            }
            json.writeEndObject();
            json.flush();
            return text.toString(StandardCharsets.UTF_8);
        }
    }
}
