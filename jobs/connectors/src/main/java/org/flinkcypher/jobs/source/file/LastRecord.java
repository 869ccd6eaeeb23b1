package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * The record with which a file ends.
 *
 * @param position 0 if the file has none
 * @param cells those of the columns asked for that are not empty
 * @param fault why it cannot be read or has too few fields, or null
 */
public record LastRecord(
        long position, Map<String, Object> cells, @Nullable String fault) {
    /** Reads only the file's last chunk. */
    public static LastRecord of(TableFile file, List<String> columns) throws IOException {
        Row row = new Row(columns);
        try (RowReader reader = file.read(FileScan.chunkAt(file, Long.MAX_VALUE), row)) {
            return in(reader, row);
        }
    }

    static LastRecord in(RowReader reader, Row row) throws IOException {
        long position = 0;
        String fault = null;
        @Nullable Object[] values = new Object[row.columns().size()];
        for (boolean more = true; more; ) {
            try {
                more = reader.next();
                if (more) {
                    position = reader.position();
                    fault = null;
                    for (int cell = 0; cell < values.length; cell++) {
                        values[cell] = row.get(cell);
                    }
                    row.requireWhole();
                }
            } catch (BadDataException bad) {
                position = reader.position();
                fault = bad.at(reader.place()).getMessage();
            }
        }
        Map<String, Object> cells = new HashMap<>();
        for (int cell = 0; cell < values.length; cell++) {
            if (values[cell] != null) {
                cells.put(row.columns().get(cell), values[cell]);
            }
        }
        return new LastRecord(position, cells, fault);
    }
}
