package org.flinkcypher.jobs.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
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

    private static final class Writer implements ResultWriter {
        private static final SerializedString TIME = new SerializedString("time");
        private static final SerializedString DIFF = new SerializedString("diff");
        private static final SerializedString ROW = new SerializedString("row");

        private final JsonGenerator json;
        private final ResultLayout layout;
        private final SerializedString[] columns;
        private final boolean wrapped;

        Writer(JsonGenerator json, ResultLayout layout) {
            this.json = json;
            this.layout = layout;
            this.columns = layout.schema().columns().stream()
                    .map(SerializedString::new)
                    .toArray(SerializedString[]::new);
            this.wrapped = layout.changes() || layout.named() || layout.schema().hasBinding();
        }

        @Override
        public void write(long time, Batch rows) throws IOException {
            for (int row = 0; row < rows.size(); row++) {
                for (long copies = layout.changes() ? 1 : rows.weight(row); copies > 0; copies--) {
                    if (wrapped) {
                        writeWrapped(time, rows, row);
                    } else {
                        writeRow(rows, row);
                    }
                    json.writeRaw('\n');
                }
            }
        }

        private void writeWrapped(long time, Batch rows, int row) throws IOException {
            startLine(time);
            if (layout.changes()) {
                json.writeFieldName(DIFF);
                json.writeNumber(rows.weight(row));
            }
            if (layout.schema().hasBinding()) {
                json.writeFieldName("binding");
                JsonValues.write(json, rows.column(columns.length), row);
            }
            json.writeFieldName(ROW);
            writeRow(rows, row);
            json.writeEndObject();
        }

        private void startLine(long time) throws IOException {
            json.writeStartObject();
            if (layout.named()) {
                json.writeStringField("query", layout.schema().name());
            }
            if (layout.changes()) {
                json.writeFieldName(TIME);
                if (time == Snapshots.INITIAL) {
                    json.writeNull();
                } else {
                    json.writeNumber(time);
                }
            }
        }

        private void writeRow(Batch rows, int row) throws IOException {
            json.writeStartObject();
            for (int column = 0; column < columns.length; column++) {
                json.writeFieldName(columns[column]);
                JsonValues.write(json, rows.column(column), row);
            }
            json.writeEndObject();
        }

        @Override
        public void complete(long time) throws IOException {
            if (layout.marks() && time != Snapshots.NEVER) {
                startLine(time);
                json.writeBooleanField("complete", true);
                json.writeEndObject();
                json.writeRaw('\n');
            }
            json.flush();
        }

        @Override
        public void finish() throws IOException {
            json.close();
        }
    }
}
