package org.flinkcypher.jobs.source.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Reads objects that stand in an array, in groups, or one after another, whatever their line breaks. */
final class JsonDocumentReader extends JsonRowReader {
    private final JsonParser parser;
    private final boolean grouped;
    private long records;
    private int line = 1;
    private long recordBytes;

    JsonDocumentReader(InputStream in, JsonLayout layout, Row row) throws IOException {
        super(row);
        grouped = layout == JsonLayout.GROUPS;
        parser = JsonValueReader.FACTORY.createParser(new FilterInputStream(in) {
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
            while (token != null && surroundsRecords(token)) {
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
                    "line " + parser.currentLocation().getLineNr() + ": " + JsonValueReader.describe(wrong), wrong);
        }
    }

    private boolean surroundsRecords(JsonToken token) throws IOException {
        int depth = parser.getParsingContext().getNestingDepth();
        if (!grouped) {
            return token == JsonToken.END_ARRAY || (token == JsonToken.START_ARRAY && depth == 1);
        }
        if (token == JsonToken.FIELD_NAME && depth == 1 && !JsonLayout.GROUP_NAMES.contains(parser.currentName())) {
            throw new IOException(
                    "line " + parser.currentLocation().getLineNr() + ": " + BadDataException.quote(parser.currentName())
                            + " cannot be read. An export has 'nodes' and 'rels'");
        }
        return token == JsonToken.FIELD_NAME || token.isStructEnd() || (token.isStructStart() && depth <= 2);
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
        return "line " + line + (grouped ? ", record " + records : "");
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
