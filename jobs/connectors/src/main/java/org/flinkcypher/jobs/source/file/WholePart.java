package org.flinkcypher.jobs.source.file;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Names;
import org.jspecify.annotations.Nullable;

/**
 * What can be read of a file that may still be being written, without taking a cut-off value for data.
 *
 * <p>Text with a record on each line is whole up to its last line break outside quotes. A last line without a break
 * counts once the file is quiet, if it can be a record. All other formats show where they end, and are read only then.
 *
 * @param table the whole records, as a file that ends after them; null if there are none yet
 * @param rest why the remainder is not read, or null if there is none
 * @param dependsOnQuiet whether the answer may be another once the file has been unchanged for {@link #QUIET}
 */
public record WholePart(@Nullable TableFile table, @Nullable String rest, boolean dependsOnQuiet) {
    public static final Duration QUIET = Duration.ofSeconds(10);

    /** Too few to hold the magic numbers of a binary format. */
    private static final int TOO_FEW_BYTES = 8;

    private static final String CUT_LINE = "The last line has no line break";
    private static final String NO_ROW = "There is no whole row yet";
    private static final String CUT_SHORT = "The file ends too early";

    /**
     * @param wanted the columns that the definition names
     * @param quiet whether the file has been unchanged for {@link #QUIET}
     */
    public static WholePart of(DataFile file, FileSet set, List<String> wanted, boolean quiet) {
        try {
            return file.size() == 0 ? new WholePart(null, null, false) : new Finder(file, set, wanted, quiet).find();
        } catch (EOFException cut) {
            return new WholePart(null, cut.getMessage() == null ? CUT_SHORT : cut.getMessage(), false);
        } catch (IOException failed) {
            throw file.failure(failed);
        }
    }

    private record Finder(DataFile file, FileSet set, List<String> wanted, boolean quiet) {
        WholePart find() throws IOException {
            if (FileFormats.isBinary(file, set)) {
                if (file.size() < TOO_FEW_BYTES) {
                    throw new EOFException();
                }
                return whole();
            }
            boolean endsInBreak = file.isGzipped() && unzipsToLineBreak();
            JsonLayout json = FileFormats.isJson(file, set) ? JsonLayout.of(file) : null;
            if (json != null && json != JsonLayout.LINES) {
                requireClosedJson(json);
                return whole();
            }
            if (file.isGzipped()) {
                return endsInBreak || quiet ? whole() : new WholePart(null, CUT_LINE, true);
            }
            return lines();
        }

        private WholePart whole() throws IOException {
            return new WholePart(inspect(file), null, false);
        }

        private TableFile inspect(DataFile part) throws IOException {
            return FileFormats.read(part, set, wanted);
        }

        /** Some tools write a gzip file as many members, which may end anywhere in a line. */
        private boolean unzipsToLineBreak() throws IOException {
            EndWatch stored = new EndWatch(file.openStored());
            byte last = '\n';
            try (stored;
                    InputStream text = new GzipCompressorInputStream(stored, true)) {
                byte[] block = new byte[1 << 16];
                for (int count; (count = text.read(block)) > 0; ) {
                    last = block[count - 1];
                }
            } catch (IOException failed) {
                throw stored.ended ? new EOFException() : failed;
            }
            return last == '\n' || last == '\r';
        }

        private void requireClosedJson(JsonLayout layout) throws IOException {
            EndWatch text = new EndWatch(file.open(Chunk.WHOLE));
            try (text;
                    RowReader reader = new JsonDocumentReader(text, layout, new Row(List.of()))) {
                LastRecord.in(reader, new Row(List.of()));
            } catch (IOException failed) {
                // Any other fault is reported when the rows are read.
                if (text.ended) {
                    throw new EOFException();
                }
            }
        }

        private WholePart lines() throws IOException {
            LineEnds lineEnds = new LineEnds(
                    file, FileFormats.isJson(file, set) ? "UTF-8" : set.csv().encoding());
            long end = lineEnds.last();
            if (end == file.size()) {
                return wholeLines(lineEnds, end, null);
            }
            String fault = quiet ? faultOfLastLine() : CUT_LINE;
            return fault == null ? whole() : wholeLines(lineEnds, end, fault);
        }

        /** Null if the last line, which has no break, can be a record. */
        private @Nullable String faultOfLastLine() throws IOException {
            try {
                TableFile table = inspect(file);
                if (table.rows() == 0) {
                    return NO_ROW;
                }
                if (!showsHeader(table)) {
                    return CUT_LINE + ", and no header has any of the columns "
                            + wanted.stream().distinct().toList();
                }
                LastRecord last = LastRecord.of(table, table.columns());
                return last.fault() == null || isShortDelete(table, last) ? null : last.fault();
            } catch (BadDataException | EOFException cut) {
                return String.valueOf(cut.getMessage());
            }
        }

        private boolean isShortDelete(TableFile table, LastRecord last) {
            return table.columns().stream()
                    .filter(this::isWanted)
                    .map(last.cells()::get)
                    .anyMatch(cell ->
                            cell instanceof String op && Set.of("d", "delete").contains(Names.loose(op)));
        }

        /** The records in the first {@code end} bytes, which end with a line break. */
        private WholePart wholeLines(LineEnds lineEnds, long end, @Nullable String rest) throws IOException {
            WholePart nothing = new WholePart(null, rest == null ? NO_ROW : rest, !quiet);
            if (end == 0) {
                return nothing;
            }
            TableFile table;
            try {
                table = inspect(file.prefix(end));
            } catch (BadDataException | DefinitionException mayLackLines) {
                if (quiet) {
                    throw mayLackLines;
                }
                return nothing;
            }
            if (rest == null ? !quiet && !showsHeader(table) : table.rows() == 0 || !showsHeader(table)) {
                return nothing;
            }
            if (!(table instanceof JsonFile)) {
                Chunk chunk = FileScan.chunkAt(table, Long.MAX_VALUE);
                Row none = new Row(List.of());
                RowReader reader = table.read(chunk, none);
                try (reader) {
                    LastRecord.in(reader, none);
                } catch (EOFException openQuote) {
                    long before = lineEnds.after(chunk.start(), reader.position() - chunk.first());
                    return wholeLines(lineEnds, before, openQuote.getMessage());
                } catch (IOException reportedWithTheRows) {
                    if (table.rows() == 0) {
                        return nothing;
                    }
                }
            }
            return new WholePart(table, rest, rest != null && !quiet);
        }

        /** False while only the titles above a header have arrived. */
        private boolean showsHeader(TableFile table) {
            return !(table instanceof CsvFile)
                    || wanted.isEmpty()
                    || wanted.stream().anyMatch(Names::isPosition)
                    || table.columns().stream().anyMatch(this::isWanted);
        }

        private boolean isWanted(String column) {
            return wanted.stream().map(Names::loose).anyMatch(Names.loose(column)::equals);
        }
    }

    /** Tells a reader that failed for lack of bytes from one that met a wrong byte. */
    private static final class EndWatch extends FilterInputStream {
        boolean ended;

        EndWatch(InputStream in) {
            super(in);
        }

        @Override
        public int read() throws IOException {
            return noted(super.read());
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return noted(super.read(buffer, offset, length));
        }

        private int noted(int result) {
            ended |= result < 0;
            return result;
        }
    }
}
