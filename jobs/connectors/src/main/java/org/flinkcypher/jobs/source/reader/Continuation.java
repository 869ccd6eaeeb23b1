package org.flinkcypher.jobs.source.reader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.LastRecord;
import org.flinkcypher.jobs.source.file.Neo4jFile;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.FileColumns;

/**
 * Where reading goes on in a file that has grown.
 *
 * <p>A last line without a break is read when the file is quiet, and may go on after all. It is then read again, if the
 * whole row replaces the cut one.
 *
 * @param position of the last record that is not read again
 * @param spoilt whether that record has gone on, and the row that was made of it cannot be replaced
 */
record Continuation(long position, boolean spoilt) {
    static Continuation of(TableFile before, TableFile now, List<TableDefinition> tables) {
        boolean delimited = before instanceof CsvFile || before instanceof Neo4jFile;
        List<String> columns = before.columns().stream()
                .filter(column ->
                        delimited && !column.isEmpty() && now.columns().contains(column))
                .toList();
        LastRecord last;
        try {
            last = LastRecord.of(before, columns);
        } catch (IOException failed) {
            throw before.file().failure(failed);
        }
        long position = last.position();
        List<String> changed = new ArrayList<>();
        Row row = new Row(columns);
        if (delimited) {
            FileScan.all(now, FileScan.chunkAt(now, position), row, (unused, reader) -> {
                for (int cell = 0; reader.position() == position && cell < columns.size(); cell++) {
                    if (!Objects.equals(row.get(cell), last.cells().get(columns.get(cell)))) {
                        changed.add(columns.get(cell));
                    }
                }
                return reader.position() < position;
            });
        }
        if (changed.isEmpty()) {
            return new Continuation(position, false);
        }
        return tables.stream().allMatch(table -> isReplaced(table, now, last, changed))
                ? new Continuation(position - 1, false)
                : new Continuation(position, true);
    }

    private static boolean isReplaced(TableDefinition table, TableFile file, LastRecord cut, List<String> changed) {
        FileColumns columns = new FileColumns(table, table.namedColumns(), file);
        String time = columns.find(table.timing().time());
        // More digits make a time later, but a zone may make it earlier.
        boolean mayBeOlder = changed.contains(time) && !(cut.cells().get(time) instanceof Long);
        return !table.key().isEmpty()
                && !mayBeOlder
                && Stream.concat(
                                table.key().stream(),
                                Stream.ofNullable(table.timing().op()))
                        .map(columns::find)
                        .noneMatch(changed::contains);
    }
}
