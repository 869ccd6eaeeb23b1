package org.flinkcypher.jobs.source.survey;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.file.DataFile;
import org.flinkcypher.jobs.source.file.ExportCsv;
import org.flinkcypher.jobs.source.file.FileFormats;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.Neo4jFile;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** Sorts a folder's files into tables, element logs, and those that cannot be read. */
final class DraftFiles {
    final List<DataFile> elementLogs = new ArrayList<>();
    final List<String> leftOut = new ArrayList<>();
    private final Map<List<?>, DraftTable> tables = new LinkedHashMap<>();

    DraftFiles(List<DataFile> files) {
        for (DataFile file : files) {
            try {
                add(file);
            } catch (BadDataException | DefinitionException unreadable) {
                leftOut.add(String.valueOf(unreadable.getMessage()));
            }
        }
    }

    List<DraftTable> tables() {
        return List.copyOf(tables.values());
    }

    private void add(DataFile file) {
        TableFile table = inspect(file, null);
        if (table instanceof ExportCsv || isElementLog(table)) {
            elementLogs.add(file);
            return;
        }
        if (Neo4jFile.hasRoles(table.columns())) {
            leftOut.add(
                    file.shown() + ": A folder of neo4j-admin import files needs no definition. Give it to --graph");
            return;
        }
        boolean namedSo = List.of("txt", "edges", "el", "edgelist").contains(file.extension())
                && table.columns().size() <= 3;
        boolean headless = table.columns().stream().limit(2).allMatch(column -> column.matches("\\d+( #2)?"));
        boolean isEdgeList = FileFormats.isText(file) && (namedSo || headless);
        table = isEdgeList ? inspect(file, FileFormats.EDGE_LIST) : table;
        if (table.columns().size() < (isEdgeList ? 2 : 1)) {
            leftOut.add(file.shown() + ": It has no columns");
            return;
        }
        List<String> words = name(file);
        tables.computeIfAbsent(List.of(words, DraftTable.shape(table)), unused -> new DraftTable(words, isEdgeList))
                .files
                .add(table);
    }

    private static TableFile inspect(DataFile file, @Nullable String format) {
        return FileFormats.inspect(
                file, new FileSet(file.shown(), file.path().toString(), format, CsvOptions.DEFAULT), List.of());
    }

    private static boolean isElementLog(TableFile file) {
        return file.columns().containsAll(List.of("type", "id"))
                && !FileFormats.isText(file.file())
                && FileScan.all(
                        file,
                        List.of("type"),
                        (row, reader) -> List.of("node", "relationship").contains(String.valueOf(row.get(0))));
    }

    /** Numbers and words such as "changes" tell apart the files of one table. */
    private static List<String> name(DataFile file) {
        List<String> words = new ArrayList<>(DraftTable.words(file.stem()));
        while (!words.isEmpty() && words.get(words.size() - 1).matches("\\d+|changes|updates|(part|data)\\d*")) {
            words.remove(words.size() - 1);
        }
        if (words.isEmpty() || words.get(0).equals("part")) {
            words = DraftTable.words(file.path().getParent().getName());
        }
        return words.isEmpty() ? List.of("row") : List.copyOf(words);
    }
}
