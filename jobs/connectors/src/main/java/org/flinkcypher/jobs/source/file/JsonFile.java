package org.flinkcypher.jobs.source.file;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.TextHint;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects: one a line, or in an array, or each over several lines. The columns of a file that is longer than its
 * sample are open.
 *
 */
public record JsonFile(DataFile file, JsonLayout layout, Map<String, Type> types, boolean isOpen, long rows)
        implements TableFile {
    private static final int SAMPLE_RECORDS = 1000;
    private static final int SAMPLE_BYTES = 1 << 20;

    static JsonFile inspect(DataFile file) throws IOException {
        JsonLayout layout = JsonLayout.of(file);
        Map<String, Type> types = new LinkedHashMap<>();
        Row row = new Row(List.of(), true, Set.of());
        try (JsonRowReader reader = open(file, layout, Chunk.WHOLE, row)) {
            for (int records = 0; ; records++) {
                if (records == SAMPLE_RECORDS || reader.bytesRead() > SAMPLE_BYTES) {
                    types.replaceAll((column, type) -> Type.STORED);
                    return new JsonFile(file, layout, types, true, file.estimateRows(records, reader.bytesRead()));
                }
                try {
                    if (!reader.next()) {
                        return new JsonFile(file, layout, types, records == 0, records);
                    }
                    row.all().forEach((column, value) -> types.merge(column, typeOf(value), Type::either));
                } catch (BadDataException bad) {
                    // Reading the rows reports it, so its columns must not be missed before that.
                    types.replaceAll((column, type) -> Type.STORED);
                    return new JsonFile(file, layout, types, true, file.estimateRows(records + 1L, reader.bytesRead()));
                }
            }
        }
    }

    private static Type typeOf(@Nullable Object value) {
        if (value == null) {
            return Type.NULL;
        }
        if (value instanceof Number) {
            return value instanceof Long ? Type.INTEGER : value instanceof Double ? Type.FLOAT : Type.NUMBER;
        }
        return value instanceof String ? Type.STRING : value instanceof Boolean ? Type.BOOLEAN : Type.STORED;
    }

    /** @param setting where a property is given a type */
    public static TextHint datesAreText(String table, String setting) {
        return new TextHint(
                table, null, Type.TEMPORAL, "JSON has no dates: give the property a type under " + setting + ".");
    }

    private static JsonRowReader open(DataFile file, JsonLayout layout, Chunk chunk, Row row) throws IOException {
        return layout == JsonLayout.LINES
                ? new JsonLinesReader(file.open(chunk), chunk.first(), row)
                : new JsonDocumentReader(file.open(chunk), layout, row);
    }

    @Override
    public List<String> columns() {
        return List.copyOf(types.keySet());
    }

    @Override
    public Type type(String column) {
        return types.getOrDefault(column, Type.STORED);
    }

    @Override
    public List<Chunk> chunks() throws IOException {
        return layout == JsonLayout.LINES
                ? TextChunker.cut(file, TextChunker.NO_QUOTING, 1, TextChunker.CHUNK_BYTES)
                : List.of(Chunk.WHOLE);
    }

    @Override
    public RowReader read(Chunk chunk, Row row) throws IOException {
        return open(file, layout, chunk, row);
    }
}
