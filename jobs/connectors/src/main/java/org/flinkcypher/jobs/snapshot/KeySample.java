package org.flinkcypher.jobs.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Ids;
import org.flinkcypher.state.column.Column;

/** Some rows of a table, whose ids show which columns were its key. Format 1 did not record them. */
record KeySample(Ids ids, List<StoredColumns> files) {
    private static final int ENOUGH_ROWS = 10_000;

    static KeySample of(Path folder, Manifest manifest, ManifestTable table, Ids ids) {
        List<StoredColumns> files = new ArrayList<>();
        long rows = 0;
        for (StoredFile file : manifest.filesOf(table.name())) {
            if (rows < ENOUGH_ROWS) {
                files.add(SnapshotParts.columns(folder, table, file));
                rows += file.rows();
            }
        }
        return new KeySample(ids, files);
    }

    /** The share of the rows whose ids these properties give. Empty if no row has them as integers or text. */
    OptionalDouble shareKeyedBy(List<String> properties) {
        long rows = 0;
        long comparable = 0;
        long agreeing = 0;
        for (StoredColumns file : files) {
            Column stored = file.get(ManifestTable.ID);
            List<Column> parts =
                    properties.stream().map(Field::property).map(file::get).toList();
            for (int row = 0; row < Math.min(file.size(), ENOUGH_ROWS); row++, rows++) {
                List<Object> key = new ArrayList<>();
                for (Column part : parts) {
                    Object value = part.get(row);
                    // A date or a fraction may have been spelt in another way than it is now.
                    if (value != null && (value instanceof String || Ids.canonical(value) instanceof Long)) {
                        key.add(value);
                    }
                }
                if (key.size() == parts.size()) {
                    comparable++;
                    agreeing += ids.id(key) == stored.bits(row) ? 1 : 0;
                }
            }
        }
        return comparable == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) agreeing / rows);
    }
}
