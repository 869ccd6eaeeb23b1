package org.flinkcypher.jobs.source.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Fills a row from JSON objects, passing over the fields that it does not want. */
abstract class JsonRowReader implements RowReader {
    private final Row row;
    private final Map<String, Integer> cells = new HashMap<>();

    JsonRowReader(Row row) {
        this.row = row;
        row.columns().forEach(column -> cells.put(column, cells.size()));
    }

    abstract long bytesRead();

    /** Reads the object that starts at the parser's current token. */
    final void fill(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            BadDataException fault = new BadDataException(
                    "A record must be a JSON object, but this starts with " + BadDataException.quote(parser.getText()));
            parser.skipChildren();
            throw fault;
        }
        if (row.wantsAll()) {
            row.setAll(JsonValueReader.object(parser, row.decimalColumns()));
            return;
        }
        row.clear();
        for (String name; (name = parser.nextFieldName()) != null; ) {
            parser.nextToken();
            Integer cell = cells.get(name);
            if (cell == null) {
                parser.skipChildren();
            } else {
                row.set(cell, JsonValueReader.value(parser, row.decimalColumns().contains(name)));
            }
        }
    }
}
