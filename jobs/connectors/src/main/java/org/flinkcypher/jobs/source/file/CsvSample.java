package org.flinkcypher.jobs.source.file;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.jobs.definition.CsvOptions;

/**
 * The first lines of a delimited file.
 *
 * @param whole whether they are all of it
 */
record CsvSample(String text, boolean whole) {
    private static final int MAX_RECORDS = 100;
    private static final int MOST_FAULTS = 4;
    private static final int BLOCK = 1 << 14;
    private static final CharMatcher LINE_END = CharMatcher.anyOf("\r\n");

    /** A record that is not blank, and the lines on which it starts and ends. */
    record Line(long number, long last, List<String> fields) {
        int filled() {
            return (int) fields.stream().filter(field -> !field.isBlank()).count();
        }

        /** The width without the blank fields at the end. */
        int reach() {
            int reach = fields.size();
            while (reach > 0 && fields.get(reach - 1).isBlank()) {
                reach--;
            }
            return reach;
        }

        String field(int index) {
            return index < fields.size() ? fields.get(index).strip() : "";
        }
    }

    static CsvSample of(DataFile file, CsvOptions options) throws IOException {
        StringBuilder text = new StringBuilder();
        boolean whole = false;
        try (Reader in = Text.read(file, Chunk.WHOLE, options)) {
            char[] block = new char[BLOCK];
            for (long lines = 0; !whole && lines < MAX_RECORDS && text.length() <= RowReader.MAX_RECORD_SIZE; ) {
                int count = in.read(block);
                whole = count < 0;
                String read = new String(block, 0, Math.max(count, 0));
                text.append(read);
                lines += read.lines()
                        .skip(1)
                        .filter(line -> !line.startsWith("#"))
                        .count();
            }
            whole = whole || in.read() < 0;
        }
        String lines = whole ? text.toString() : text.substring(0, LINE_END.lastIndexIn(text) + 1);
        if ((lines.isEmpty() && !whole)
                || lines.lines().limit(1).anyMatch(line -> line.length() > RowReader.MAX_RECORD_SIZE)) {
            throw CsvRowReader.tooLong().at(file.shown() + ", line 1");
        }
        // Unmarked UTF-16 is valid UTF-8, with a zero beside each letter.
        int wrong = lines.lines().limit(1).anyMatch(line -> line.contains("\0")) ? 0 : lines.indexOf(Text.UNDECODABLE);
        if (wrong >= 0) {
            throw Text.notIn(options.encoding())
                    .at(file.shown() + ", line "
                            + lines.substring(0, wrong + 1).lines().count());
        }
        return new CsvSample(lines, whole);
    }

    /** The first records that can be read with this delimiter. A title may quote as it likes, and is passed over. */
    List<Line> lines(char delimiter, String comment) {
        List<Line> lines = new ArrayList<>();
        long read = 0;
        for (int faults = 0; faults < MOST_FAULTS && read >= 0; faults++) {
            read = readAfter(read, delimiter, comment, lines);
        }
        return lines;
    }

    /** Returns the line of a record that cannot be read, or -1. */
    private long readAfter(long skipped, char delimiter, String comment, List<Line> lines) {
        boolean whitespace = delimiter == CsvLayout.WHITESPACE;
        long last = skipped;
        try {
            CsvReader<CsvRecord> parser =
                    CsvRowReader.parser(delimiter, comment).ofCsvRecord(whitespace ? text.replace('\t', ' ') : text);
            parser.skipLines((int) skipped);
            for (CsvRecord record : parser) {
                List<String> fields = whitespace ? withoutGaps(record.getFields(), comment) : record.getFields();
                last = record.getStartingLineNumber()
                        + (String.join(",", fields) + ",").lines().count()
                        - 1;
                Line line = new Line(
                        record.getStartingLineNumber(),
                        last,
                        fields.stream().map(BackslashEscapes::restored).toList());
                if (line.filled() > 0 && lines.add(line) && lines.size() == MAX_RECORDS) {
                    break;
                }
            }
            return -1;
        } catch (CsvParseException unreadable) {
            return last + 1;
        }
    }

    private static List<String> withoutGaps(List<String> fields, String comment) {
        return fields.stream()
                .filter(field -> !field.isEmpty())
                .takeWhile(field -> comment.isEmpty() || !field.startsWith(comment))
                .toList();
    }
}
