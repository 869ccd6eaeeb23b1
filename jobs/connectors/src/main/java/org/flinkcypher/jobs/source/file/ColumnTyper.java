package org.flinkcypher.jobs.source.file;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Notation;

/** Profiles columns over all the CSV files of a table: each column once, and those asked for together in one pass. */
public final class ColumnTyper {
    public static final int SAMPLE_ROWS = 200;

    private final List<CsvFile> files;
    private final BiFunction<TableFile, String, List<String>> columnsNamed;
    private final Map<String, ColumnProfile> profiles = new HashMap<>();

    private record Part(CsvFile file, Chunk chunk) {}

    /** @param columnsNamed gives a file's column for a name, if it has one */
    public ColumnTyper(List<TableFile> files, BiFunction<TableFile, String, List<String>> columnsNamed) {
        this.files = files.stream()
                .filter(CsvFile.class::isInstance)
                .map(CsvFile.class::cast)
                .toList();
        this.columnsNamed = columnsNamed;
    }

    /** Reads the columns that have no profile yet. */
    public synchronized void prepare(Collection<String> names) {
        List<String> missing = names.stream()
                .filter(name -> !profiles.containsKey(name))
                .distinct()
                .toList();
        profiles.putAll(profile(missing, false));
    }

    public synchronized ColumnProfile profile(String name) {
        prepare(List.of(name));
        return profiles.getOrDefault(name, new ColumnProfile());
    }

    /** By name, the value that has made each of these columns text against most of its others. */
    public Map<String, StrayValue> strays(Collection<String> names) {
        prepare(names);
        return new StrayValueFinder(files, columnsNamed)
                .find(names.stream().filter(name -> profile(name).isText()).toList());
    }

    /** For a column whose type is known. The first rows mostly settle it. */
    public Notation notation(String name, boolean mayHaveFractions) {
        ColumnProfile sample = profile(List.of(name), true).getOrDefault(name, new ColumnProfile());
        return (sample.isUnsettled(mayHaveFractions) ? profile(name) : sample).notation();
    }

    private Map<String, ColumnProfile> profile(List<String> names, boolean sample) {
        List<Part> parts = new ArrayList<>();
        for (CsvFile file : files) {
            if (names.stream().anyMatch(name -> !columnsNamed.apply(file, name).isEmpty())) {
                (sample ? List.of(Chunk.WHOLE) : FileScan.chunks(file))
                        .forEach(chunk -> parts.add(new Part(file, chunk)));
            }
        }
        Map<String, ColumnProfile> whole = new HashMap<>();
        names.forEach(name -> whole.put(name, new ColumnProfile()));
        parts.parallelStream()
                .map(part -> profile(part, names, sample ? SAMPLE_ROWS : Long.MAX_VALUE))
                .toList()
                .forEach(found ->
                        found.forEach((name, profile) -> whole.computeIfAbsent(name, unused -> new ColumnProfile())
                                .addAll(profile)));
        return whole;
    }

    private Map<String, ColumnProfile> profile(Part part, List<String> names, long limit) {
        Map<String, ColumnProfile> found = new LinkedHashMap<>();
        List<String> columns = new ArrayList<>();
        for (String name : names) {
            if (columns.addAll(columnsNamed.apply(part.file(), name))) {
                found.put(name, new ColumnProfile());
            }
        }
        ColumnProfile[] cells = found.values().toArray(ColumnProfile[]::new);
        long[] rows = {0};
        FileScan.all(part.file(), part.chunk(), new Row(columns), (row, reader) -> {
            boolean open = false;
            for (int cell = 0; cell < cells.length; cell++) {
                if (row.isLong(cell)) {
                    cells[cell].add(row.longAt(cell));
                } else if (!cells[cell].isText() && row.get(cell) instanceof String text) {
                    cells[cell].add(text, part.file(), place(part, reader, columns.get(cell)));
                }
                open |= !cells[cell].isText();
            }
            return open && ++rows[0] < limit;
        });
        return found;
    }

    private static Supplier<String> place(Part part, RowReader reader, String column) {
        return () -> part.file().file().shown() + ", " + reader.place() + ", column " + BadDataException.quote(column);
    }
}
