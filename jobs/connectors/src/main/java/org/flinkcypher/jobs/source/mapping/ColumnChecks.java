package org.flinkcypher.jobs.source.mapping;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.SourceFiles;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.CsvLayoutFinder;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.JsonFile;
import org.flinkcypher.jobs.source.file.TableFile;

/** Checks that a table's files have the columns which its definition names. */
public record ColumnChecks(TableDefinition table, List<TableFile> files, Function<TableFile, FileColumns> columns) {
    private static final int MOST_SHOWN = 20;

    /** @param sharesNodes whether the table is a foreign key, whose column a file of changes may leave out */
    public void run(boolean sharesNodes) {
        List<TableFile> filled =
                files.stream().filter(file -> !file.columns().isEmpty()).toList();
        if (!SourceFiles.isLive(table.sources())) {
            if (filled.isEmpty() && !files.stream().allMatch(JsonFile.class::isInstance)) {
                throw new DefinitionException(files.get(0).file().shown() + " is empty");
            }
            for (String name : filled.size() < files.size() ? table.requiredColumns() : table.namedColumns()) {
                if (!filled.isEmpty() && filled.stream().noneMatch(file -> has(file, name))) {
                    throw missing(name, filled);
                }
            }
        }
        filled.forEach(file -> check(file, sharesNodes));
    }

    public void check(TableFile file, boolean sharesNodes) {
        FileColumns found = columns.apply(file);
        boolean mayOnlyDelete = found.find(table.timing().op()) != null;
        for (String name : sharesNodes || mayOnlyDelete ? table.key() : table.requiredColumns()) {
            if (found.find(name) == null) {
                throw missing(name, List.of(file));
            }
        }
        for (String column : file.columns()) {
            int mark = column.lastIndexOf(CsvLayoutFinder.REPEATED);
            String name = column.substring(0, Math.max(mark, 0));
            if (mark > 0 && file.columns().contains(name) && isAmbiguous(found, name, column)) {
                throw new DefinitionException(
                        table.at(),
                        file.file().shown() + " has two columns named '" + name
                                + "'. Choose one by its position, as in 'column: "
                                + (file.columns().indexOf(column) + 1)
                                + "', or name them all under csv: {columns: [...]}");
            }
        }
    }

    private boolean isAmbiguous(FileColumns found, String first, String second) {
        boolean named = table.namedColumns().stream()
                .anyMatch(name -> !Names.isPosition(name) && first.equals(found.find(name)));
        return named || (found.propertyOf(first) != null && found.propertyOf(second) != null);
    }

    private boolean has(TableFile file, String name) {
        String column = columns.apply(file).find(name);
        return column != null
                && (file.columns().contains(column)
                        || !FileScan.all(file, List.of(column), (row, reader) -> row.get(0) == null));
    }

    private DefinitionException missing(String name, List<TableFile> lacking) {
        List<String> present = lacking.stream()
                .flatMap(file -> file.columns().stream())
                .filter(column -> !column.isEmpty())
                .distinct()
                .toList();
        String where =
                lacking.get(0).file().shown() + (lacking.size() > 1 ? " and the table's other files have" : " has");
        String hint = Spelling.nearest(name, present)
                .map(nearest -> "Did you mean " + BadDataException.quote(nearest) + "?")
                .orElse("The columns are "
                        + present.stream()
                                .limit(MOST_SHOWN)
                                .map(BadDataException::quote)
                                .collect(Collectors.joining(", "))
                        + (lacking.get(0) instanceof CsvFile && present.stream().anyMatch(Numbers::isNumber)
                                ? ". Name the columns of a file without a header under csv: {columns: [...]}"
                                : ""));
        return new DefinitionException(table.at(), where + " no column '" + name + "'. " + hint);
    }
}
