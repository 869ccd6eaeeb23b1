package org.flinkcypher.jobs.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.api.ResultSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;

/** One JSON object a line: the bare row, or the row under {@code row} where anything else is said of it. */
public record JsonLinesFormat() implements ResultFormat {
    @Override
    public String extension() {
        return "jsonl";
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public ResultWriter open(OutputStream out, ResultLayout layout) throws IOException {
        return new Writer(JsonValues.generator(out), layout);
    }

    /** The text between a line's values is the same in every line, so it is encoded once. */
    private static final class Writer implements ResultWriter {
        private final JsonGenerator json;
        private final ResultLayout layout;
        /** Up to the time, in a line of changes. */
        private final String start;
        /** The columns in the order in which they are written, and the text before each and after the last. */
        private final List<Integer> columns = new ArrayList<>();

        private final List<SerializedString> between = new ArrayList<>();

        Writer(JsonGenerator json, ResultLayout layout) throws IOException {
            this.json = json;
            this.layout = layout;
            ResultSchema schema = layout.schema();
            String opening = layout.named() ? "{\"query\":" + JsonValues.text(schema.name()) + "," : "{";
            start = opening + "\"time\":";
            boolean wrapped = layout.changes() || layout.named() || schema.hasBinding();
            String text = layout.changes() ? "," : opening;
            if (schema.hasBinding()) {
                columns.add(schema.columns().size());
                between.add(new SerializedString(text + "\"binding\":"));
                text = ",";
            }
            text += wrapped ? "\"row\":{" : "";
            for (int column = 0; column < schema.columns().size(); column++) {
                columns.add(column);
                text += (column > 0 ? "," : "")
                        + JsonValues.text(schema.columns().get(column)) + ":";
                between.add(new SerializedString(text));
                text = "";
            }
            between.add(new SerializedString(text + (wrapped ? "}}\n" : "}\n")));
        }

        @Override
        public void write(long time, Batch rows) throws IOException {
            SerializedString upToDiff = new SerializedString(startOfLine(time) + ",\"diff\":");
            for (int row = 0; row < rows.size(); row++) {
                if (layout.changes()) {
                    json.writeRaw(upToDiff);
                    json.writeNumber(rows.weight(row));
                }
                for (long copies = layout.changes() ? 1 : rows.weight(row); copies > 0; copies--) {
                    for (int i = 0; i < columns.size(); i++) {
                        json.writeRaw(between.get(i));
                        JsonValues.write(json, rows.column(columns.get(i)), row);
                    }
                    json.writeRaw(between.get(columns.size()));
                }
            }
        }

        private String startOfLine(long time) {
            return start + (time == Snapshots.INITIAL ? "null" : Long.toString(time));
        }

        @Override
        public void complete(long time) throws IOException {
            if (layout.marks() && time != Snapshots.NEVER) {
                json.writeRaw(startOfLine(time) + ",\"complete\":true}\n");
            }
            json.flush();
        }

        @Override
        public void finish() throws IOException {
            json.close();
        }
    }
}
