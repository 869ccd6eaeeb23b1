package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.jspecify.annotations.Nullable;

/** Delimited text. Its cells are text, except that a whole number in its one spelling is given as an integer. */
public final class CsvFile implements TableFile {
    public static final List<String> EDGE_LIST_COLUMNS = List.of("1", "2");
    private static final long serialVersionUID = 1L;

    private final DataFile file;
    private final CsvOptions options;
    private final CsvLayout layout;
    private final long rows;
    private final boolean decimalCommas;
    private transient @Nullable List<Chunk> chunks;

    private CsvFile(DataFile file, CsvOptions options, List<String> wanted, CsvSample sample) {
        this.file = file;
        this.options = options;
        layout = new CsvLayoutFinder(file, options, wanted, sample).find(sample);
        decimalCommas = sample.lines(layout.delimiter(), layout.comment()).stream()
                .filter(line -> line.number() >= layout.firstDataLine())
                .flatMap(line -> line.fields().stream())
                .anyMatch(cell -> cell.indexOf(',') > 0
                        && Numbers.parse(cell.strip(), ',', false) != null
                        && !Numbers.isNumber(cell.strip()));
        List<String> lines = new ArrayList<>(
                sample.text().lines().skip(layout.firstDataLine() - 1).toList());
        lines.removeIf(line -> line.isBlank() || (!layout.comment().isEmpty() && line.startsWith(layout.comment())));
        rows = sample.whole()
                ? lines.size()
                : file.estimateRows(
                        lines.size(),
                        lines.stream().mapToLong(line -> line.length() + 1L).sum());
    }

    public static CsvFile inspect(DataFile file, CsvOptions options, List<String> wanted) throws IOException {
        return new CsvFile(file, options, wanted, CsvSample.of(file, options));
    }

    /** A file whose first two columns are the ends of an edge, with comments anywhere. */
    static CsvFile inspectEdgeList(DataFile file, CsvOptions options) throws IOException {
        CsvSample sample = CsvSample.of(file, options);
        String usual = sample.text().startsWith("%") ? "%" : "#";
        return new CsvFile(
                file, options.comment() == null ? options.withComment(usual) : options, EDGE_LIST_COLUMNS, sample);
    }

    public CsvOptions options() {
        return options;
    }

    /** Whether some column starts with such as {@code 2,5}, so that {@code 1.200} in another may be a whole number. */
    boolean showsDecimalCommas() {
        return decimalCommas;
    }

    /** The options for a file that has this one's columns, and no header. */
    public CsvOptions optionsForRowsAlone() {
        return new CsvOptions(
                layout.delimiter(),
                options.encoding(),
                "",
                layout.columns(),
                false,
                null,
                null,
                options.nulls(),
                options.escaped());
    }

    @Override
    public DataFile file() {
        return file;
    }

    @Override
    public List<String> columns() {
        return layout.columns();
    }

    @Override
    public Type type(String column) {
        return Type.STORED;
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public synchronized List<Chunk> chunks() throws IOException {
        if (chunks == null) {
            chunks = chunks(TextChunker.CHUNK_BYTES);
        }
        return chunks;
    }

    List<Chunk> chunks(int chunkBytes) throws IOException {
        if (!options.encoding().matches("UTF-8|US-ASCII|ISO-8859-.*|windows-125.") || layout.delimiter() > 127) {
            return List.of(Chunk.WHOLE);
        }
        boolean plain =
                !layout.isWhitespace() && !layout.padded() && layout.comment().isEmpty() && !options.escaped();
        return TextChunker.cut(
                file, plain ? layout.delimiter() : TextChunker.UNKNOWN_QUOTING, layout.firstDataLine(), chunkBytes);
    }

    @Override
    public RowReader read(Chunk chunk, Row row) throws IOException {
        return new CsvRowReader(layout, options, Text.read(file, chunk, options), chunk, row);
    }
}
