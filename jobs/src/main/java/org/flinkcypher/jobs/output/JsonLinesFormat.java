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
        private static final SerializedString NULL = new SerializedString("null");
        private static final SerializedString DIFF = new SerializedString(",\"diff\":");
        private static final SerializedString COMPLETE = new SerializedString(",\"complete\":true}\n");

        private final JsonGenerator json;
        private final ResultLayout layout;
        /** Up to the time, in a line of changes. */
        private final SerializedString start;
        /** The columns in the order in which they are written, and the text before each and after the last. */
        private final List<Integer> columns = new ArrayList<>();

        private final List<SerializedString> between = new ArrayList<>();

        Writer(JsonGenerator json, ResultLayout layout) throws IOException {
            this.json = json;
            this.layout = layout;
            ResultSchema schema = layout.schema();
            String opening = layout.named() ? "{\"query\":" + JsonValues.text(schema.name()) + "," : "{";
            start = new SerializedString(opening + "\"time\":");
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
            for (int row = 0; row < rows.size(); row++) {
                if (layout.changes()) {
                    startLine(time);
                    json.writeRaw(DIFF);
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

        private void startLine(long time) throws IOException {
            json.writeRaw(start);
            if (time == Snapshots.INITIAL) {
                json.writeRaw(NULL);
            } else {
                json.writeNumber(time);
            }
        }

        @Override
        public void complete(long time) throws IOException {
            if (layout.marks() && time != Snapshots.NEVER) {
                startLine(time);
                json.writeRaw(COMPLETE);
            }
            json.flush();
        }

        @Override
        public void finish() throws IOException {
            json.close();
        }
    }
}
