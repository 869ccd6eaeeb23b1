package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Turns a file's bytes into text. */
final class Text {
    /** Stands for bytes that the encoding does not allow. It is no character, so no real text holds it. */
    static final char UNDECODABLE = '\uFFFF';

    private static final int BYTE_ORDER_MARK = 0xFEFF;

    private Text() {}

    static Reader read(DataFile file, Chunk chunk, CsvOptions options) throws IOException {
        InputStream bytes = file.open(chunk);
        PushbackReader text = new PushbackReader(new InputStreamReader(
                bytes,
                Charset.forName(options.encoding())
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE))));
        try {
            int first = text.read();
            if (first >= 0 && (first != BYTE_ORDER_MARK || chunk.start() > 0)) {
                text.unread(first);
            }
            return options.escaped() ? new BackslashEscapes(text) : text;
        } catch (IOException failed) {
            text.close();
            throw failed;
        }
    }

    static BadDataException notIn(String encoding) {
        return new BadDataException("This is not " + encoding + " text. Name the file's encoding in the definition,"
                + " as in csv: {encoding: windows-1252} or csv: {encoding: UTF-16}");
    }
}
