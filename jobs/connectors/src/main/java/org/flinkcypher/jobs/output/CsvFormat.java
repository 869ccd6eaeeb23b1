package org.flinkcypher.jobs.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.value.ValueKind;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** RFC 4180 with a header. Null is an empty cell, and lists, maps and graph elements are JSON. */
public record CsvFormat() implements ResultFormat {
    private static final CharMatcher FORMULA_START = CharMatcher.anyOf("=+-@");

    /** Some spreadsheets also split cells at these. */
    private static final CharMatcher OTHER_DELIMITERS = CharMatcher.anyOf(";\t");

    @Override
    public String extension() {
        return "csv";
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public ResultWriter open(OutputStream out, ResultLayout layout) {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new Quoting())
                .build(new OutputStreamWriter(out, UTF_8));
        return new Writer(csv, layout);
    }

    private static @Nullable String cell(@Nullable Object value) throws IOException {
        return switch (ValueKind.of(value)) {
            case NULL -> null;
            case INTEGER, FLOAT, BOOLEAN -> String.valueOf(value);
            case DECIMAL -> ValueText.of(value);
            case LIST, MAP, NODE, RELATIONSHIP, PATH, POINT -> JsonValues.text(value);
            default -> inert(ValueText.of(value));
        };
    }

    /** An apostrophe makes a spreadsheet take the rest as text. */
    private static String inert(String text) {
        String visible = text.stripLeading();
        return !visible.isEmpty() && FORMULA_START.matches(visible.charAt(0)) ? "'" + text : text;
    }

    private static final class Quoting implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return OTHER_DELIMITERS.matchesAnyOf(value);
        }
    }

    private static final class Writer implements ResultWriter {
        private final CsvWriter csv;
        private final ResultLayout layout;
        private final List<@Nullable String> cells = new ArrayList<>();

        Writer(CsvWriter csv, ResultLayout layout) {
            this.csv = csv;
            this.layout = layout;
            if (layout.named()) {
                cells.add(layout.addedColumn("query"));
            }
            if (layout.changes()) {
                cells.add(layout.addedColumn("time"));
                cells.add(layout.addedColumn("diff"));
            }
            layout.batchColumns().forEach(name -> cells.add(inert(name)));
            csv.writeRecord(cells);
        }

        @Override
        public void write(long time, Batch rows) throws IOException {
            String timeCell = time == Snapshots.INITIAL ? null : Long.toString(time);
            for (int row = 0; row < rows.size(); row++) {
                cells.clear();
                if (layout.named()) {
                    cells.add(inert(layout.schema().name()));
                }
                if (layout.changes()) {
                    cells.add(timeCell);
                    cells.add(Long.toString(rows.weight(row)));
                }
                for (int column = 0; column < rows.width(); column++) {
                    cells.add(cell(rows.column(column).get(row)));
                }
                for (long copies = layout.changes() ? 1 : rows.weight(row); copies > 0; copies--) {
                    csv.writeRecord(cells);
                }
            }
        }

        @Override
        public void complete(long time) throws IOException {
            csv.flush();
        }

        @Override
        public void finish() throws IOException {
            csv.flush();
        }
    }
}
