package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.file.Chunk;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/**
 * Samples the files that are there before the job starts. It takes the first rows of each chunk, so that a
 * sorted file shows more than its beginning, and passes over bad values, which the job reports.
 */
final class FileSamples implements Samples {
    private final List<BoundTable> tables;

    private final SourceFiles sources;

    FileSamples(List<BoundTable> tables, SourceFiles sources) {
        this.sources = sources;
        this.tables = tables;
    }

    @Override
    public List<Object> of(String name, Field field) {
        return tables.stream()
                .filter(table -> table.definition().name().equals(name))
                .findAny()
                .map(table -> of(table, field))
                .orElse(List.of());
    }

    /** Those of a followed folder are left out, or a job would resume with another plan. A few rows say nothing of a stream. */
    private List<TableFile> telling(BoundTable table) {
        if (!SourceFiles.isLive(table.definition().sources())) {
            return table.typicalFiles();
        }
        List<TableFile> initial = sources.of(table.definition().sources(), false);
        return BoundTable.rows(initial) < ROWS ? List.of() : initial;
    }

    private List<Object> of(BoundTable table, Field field) {
        List<TableFile> files = telling(table);
        if (files.isEmpty()) {
            return List.of();
        }
        boolean isProperty = field.kind() == Field.Kind.PROPERTY;
        String name = isProperty
                ? field.property()
                : table.definition()
                        .ends()
                        .get(field.equals(Field.START) ? 0 : 1)
                        .columns()
                        .get(0);
        Conversion conversion = table.textConversions(
                        new TableProjection(table.definition().name(), List.of(field)))
                .getOrDefault(name, Conversion.BY_VALUE);
        long allRows = Math.max(1, BoundTable.rows(files));
        List<Object> values = new ArrayList<>();
        for (TableFile file : files) {
            String column = isProperty
                    ? table.columns(file).findProperty(name)
                    : table.columns(file).find(name);
            long wanted = ROWS * file.rows() / allRows;
            List<Chunk> chunks = wanted == 0 || column == null ? List.of() : FileScan.chunks(file);
            for (Chunk chunk : chunks) {
                long end = values.size() + wanted / chunks.size();
                FileScan.all(file, chunk, new Row(List.of(Objects.requireNonNull(column))), (row, reader) -> {
                    values.add(isProperty && file instanceof CsvFile ? converted(row.get(0), conversion) : row.get(0));
                    return values.size() < end;
                });
            }
        }
        return values;
    }

    private static @Nullable Object converted(@Nullable Object cell, Conversion conversion) {
        try {
            return cell == null ? null : conversion.apply(cell);
        } catch (BadDataException reportedByTheJob) {
            return null;
        }
    }
}
