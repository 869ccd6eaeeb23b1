package org.flinkcypher.jobs.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.flinkcypher.jobs.output.ResultFormat;
import org.flinkcypher.jobs.output.ResultLayout;
import org.flinkcypher.jobs.output.ResultWriter;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.value.Ordering;

/**
 * Aligned columns for people to read. Rows are laid out a page at a time, and the header is repeated where a page
 * needs wider columns.
 */
public record TableFormat() implements ResultFormat {
    private static final int PAGE_ROWS = 10_000;

    /** Room that the columns of changes start with, since the first snapshot is shown before the next is known. */
    private static final int CHANGE_COLUMN_WIDTH = 10;

    @Override
    public String extension() {
        return "table";
    }

    @Override
    public boolean isText() {
        return true;
    }

    @Override
    public ResultWriter open(OutputStream out, ResultLayout layout) {
        return new Writer(new BufferedWriter(new OutputStreamWriter(out, UTF_8)), layout);
    }

    private record Row(long time, long weight, List<Object> values) {
        static final Comparator<Row> RETRACTIONS_FIRST = Comparator.comparingLong(Row::time)
                .thenComparing(row -> row.weight > 0)
                .thenComparing(Row::values, Ordering.STRICT);
    }

    private static final class Writer implements ResultWriter {
        private final BufferedWriter out;
        private final ResultLayout layout;
        private final TextTable table;
        private final List<Row> page = new ArrayList<>();
        private List<String> shownHeader = List.of();
        private long count;

        Writer(BufferedWriter out, ResultLayout layout) {
            this.out = out;
            this.layout = layout;
            List<String> names = new ArrayList<>();
            if (layout.changes()) {
                if (layout.named()) {
                    names.add("query");
                }
                names.addAll(List.of("time", "diff"));
            }
            int added = names.size();
            names.addAll(layout.batchColumns());
            table = new TextTable(names);
            if (layout.changes()) {
                table.widen(added - 2, TextTable.time(0).length());
                for (int column = added; column < names.size(); column++) {
                    table.widen(column, CHANGE_COLUMN_WIDTH);
                }
            }
        }

        @Override
        public void write(long time, Batch rows) throws IOException {
            for (int row = 0; row < rows.size(); row++) {
                page.add(new Row(time, rows.weight(row), rows.row(row)));
                if (page.size() == PAGE_ROWS) {
                    writePage();
                }
            }
        }

        @Override
        public void complete(long time) throws IOException {
            if (!page.isEmpty()) {
                writePage();
            }
            out.flush();
        }

        @Override
        public void finish() throws IOException {
            writePage();
            if (!layout.changes()) {
                writeLine("(" + TextTable.count(count, "row") + ")" + (layout.named() ? "\n" : ""));
            }
            out.flush();
        }

        private void writePage() throws IOException {
            if (layout.changes()) {
                page.sort(Row.RETRACTIONS_FIRST);
            } else if (layout.named() && shownHeader.isEmpty()) {
                writeLine(Printable.line(layout.schema().name()) + ":");
            }
            List<List<String>> cells =
                    page.stream().map(row -> table.fit(valuesOf(row))).toList();
            if (!table.header().equals(shownHeader)) {
                shownHeader = table.header();
                writeLine(String.join("\n", shownHeader));
            }
            for (int row = 0; row < page.size(); row++) {
                String line = table.line(cells.get(row));
                for (long copies = layout.changes() ? 1 : page.get(row).weight(); copies > 0; copies--) {
                    writeLine(line);
                    count++;
                }
            }
            page.clear();
        }

        private List<Object> valuesOf(Row row) {
            if (!layout.changes()) {
                return row.values();
            }
            List<Object> values = new ArrayList<>();
            if (layout.named()) {
                values.add(layout.schema().name());
            }
            values.add(TextTable.time(row.time()));
            values.add(TextTable.diff(row.weight()));
            values.addAll(row.values());
            return values;
        }

        private void writeLine(String line) throws IOException {
            out.write(line);
            out.write('\n');
        }
    }

    @Override
    public boolean isForReading() {
        return true;
    }
}
