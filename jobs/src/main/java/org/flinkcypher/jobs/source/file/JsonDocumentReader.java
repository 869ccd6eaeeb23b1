package org.flinkcypher.jobs.source.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads objects that stand in an array, or one after another, whatever their line breaks. */
final class JsonDocumentReader extends JsonRowReader {
    private final JsonParser parser;
    private long records;
    private int line = 1;
    private long recordBytes;

    JsonDocumentReader(InputStream in, Row row) throws IOException {
        super(row);
        parser = JsonValues.FACTORY.createParser(new FilterInputStream(in) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (recordBytes > MAX_RECORD_SIZE) {
                    throw new IOException(
                            place() + ": " + CsvRowReader.tooLong().getMessage());
                }
                int count = super.read(buffer, offset, length);
                recordBytes += count;
                return count;
            }
        });
    }

    @Override
    public boolean next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getNestingDepth() == 1)) {
                token = parser.nextToken();
            }
            if (token == null) {
                return false;
            }
            records++;
            recordBytes = 0;
            line = parser.currentTokenLocation().getLineNr();
            fill(parser);
            return true;
        } catch (JsonProcessingException wrong) {
            throw new IOException(
                    "line " + parser.currentLocation().getLineNr() + ": " + JsonValues.describe(wrong), wrong);
        }
    }

    @Override
    long bytesRead() {
        return parser.currentLocation().getByteOffset();
    }

    @Override
    public long position() {
        return records;
    }

    @Override
    public String place() {
        return "line " + line;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
