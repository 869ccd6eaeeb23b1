package org.flinkcypher.benchmark.data;

import com.google.common.collect.ObjectArrays;
import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Takes the rows of the initial graph and then those of the changes, which it numbers as their times. */
final class SocialFiles implements Closeable {
    static final String CHANGES = "changes/";

    private static final String FIRST_CHANGES = "first_changes/";

    private final Path folder;
    private final Closer closer = Closer.create();
    private final Map<SocialTable, CsvFile> initial = new EnumMap<>(SocialTable.class);
    private final Map<SocialTable, CsvFile> changes = new EnumMap<>(SocialTable.class);
    private boolean changing;
    private long time;
    private long lastTime;

    SocialFiles(Path folder) throws IOException {
        this.folder = folder;
        for (SocialTable table : SocialTable.values()) {
            initial.put(table, closer.register(new CsvFile(folder.resolve(table.fileName()), table.header())));
        }
    }

    /** From here on rows are changes, and those past the given number are dropped. */
    void startChanges(long count) {
        changing = true;
        lastTime = count;
    }

    boolean wantsChanges() {
        return time < lastTime;
    }

    void insert(SocialTable table, Object... values) throws IOException {
        if (changing) {
            change(table, "insert", values);
        } else {
            Objects.requireNonNull(initial.get(table)).row(values);
        }
    }

    void change(SocialTable table, String op, Object... values) throws IOException {
        if (!wantsChanges()) {
            return;
        }
        Object[] row = ObjectArrays.concat(new Object[] {++time, op}, values, Object.class);
        CsvFile file = changes.get(table);
        if (file == null) {
            String header = "time,op," + table.header();
            file = closer.register(new CsvFile(folder.resolve(CHANGES + table.fileName()), header));
            changes.put(table, file);
            try (CsvFile first = new CsvFile(folder.resolve(FIRST_CHANGES + table.fileName()), header)) {
                first.row(row);
            }
        }
        file.row(row);
    }

    @Override
    public void close() throws IOException {
        closer.close();
        Files.writeString(folder.resolve("graph.yaml"), definition(""));
        Files.writeString(folder.resolve(Replay.STREAM), definition(CHANGES));
        Files.writeString(folder.resolve(Replay.LOAD_ONLY), definition(FIRST_CHANGES));
    }

    private String definition(String changeFolder) {
        StringBuilder nodes = new StringBuilder("nodes:\n");
        StringBuilder relationships = new StringBuilder("relationships:\n");
        for (SocialTable table : SocialTable.values()) {
            List<String> sources = changeFolder.isEmpty() || !changes.containsKey(table)
                    ? List.of(table.fileName())
                    : List.of(table.fileName(), changeFolder + table.fileName());
            (table.holdsNodes() ? nodes : relationships).append(table.definition(sources));
        }
        return nodes.append(relationships).toString();
    }
}
