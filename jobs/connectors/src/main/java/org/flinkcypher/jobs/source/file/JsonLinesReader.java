package org.flinkcypher.jobs.source.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Parses each line alone, so that a bad one spoils no other. */
final class JsonLinesReader extends JsonRowReader {
    private final InputStream in;
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int end;
    private int filled;
    private int next;
    private boolean afterReturn;
    private long line;
    private long bytesRead;

    JsonLinesReader(InputStream in, long firstLine, Row row) {
        super(row);
        this.in = in;
        line = firstLine - 1;
    }

    @Override
    public boolean next() throws IOException {
        while (nextLine()) {
            try (JsonParser parser = JsonValueReader.FACTORY.createParser(buffer, start, end - start)) {
                if (parser.nextToken() == null) {
                    continue;
                }
                fill(parser);
                if (parser.nextToken() != null) {
                    throw new BadDataException("A line must hold one JSON object, and nothing after it");
                }
                return true;
            } catch (JsonProcessingException wrong) {
                String column = wrong.getLocation() == null
                        ? ""
                        : " at column " + wrong.getLocation().getColumnNr();
                throw new BadDataException(JsonValueReader.describe(wrong) + column + " of " + quotedLine());
            } catch (CharConversionException notText) {
                throw new BadDataException("This is not JSON in the encoding UTF-8: " + quotedLine());
            }
        }
        return false;
    }

    private String quotedLine() {
        return BadDataException.quote(new String(buffer, start, end - start, StandardCharsets.UTF_8));
    }

    private boolean nextLine() throws IOException {
        start = next;
        if (afterReturn && (start < filled || refill()) && buffer[start] == '\n') {
            start++;
        }
        int length = 0;
        while ((start + length < filled || refill())
                && buffer[start + length] != '\n'
                && buffer[start + length] != '\r') {
            length++;
        }
        end = start + length;
        boolean ended = end < filled;
        afterReturn = ended && buffer[end] == '\r';
        next = ended ? end + 1 : end;
        bytesRead += length + 1;
        line++;
        return ended || length > 0;
    }

    private boolean refill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, filled - start);
        filled -= start;
        start = 0;
        if (filled == buffer.length) {
            if (filled >= MAX_RECORD_SIZE) {
                throw new IOException(
                        "line " + (line + 1) + ": " + CsvRowReader.tooLong().getMessage());
            }
            buffer = Arrays.copyOf(buffer, 2 * filled);
        }
        int count = in.read(buffer, filled, buffer.length - filled);
        filled += Math.max(count, 0);
        return count > 0;
    }

    @Override
    long bytesRead() {
        return bytesRead;
    }

    @Override
    public long position() {
        return line;
    }

    @Override
    public String place() {
        return "line " + line;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
