package org.flinkcypher.jobs.source.mapping;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.file.JsonFile;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** Finds a table's columns in one file, whose header may spell them in another case or spacing. */
public final class FileColumns {
    private final @Nullable TableFile file;
    private final List<String> hidden = new ArrayList<>();
    private final Map<String, String> nameOfColumn = new LinkedHashMap<>();
    private final Map<String, String> columnOfName = new LinkedHashMap<>();

    /**
     * @param names the spellings to prefer, best first
     * @param file null for a stream, whose fields have the table's names
     */
    public FileColumns(TableDefinition table, List<String> names, @Nullable TableFile file) {
        this.file = file;
        List<String> columns = file == null ? List.of() : file.columns();
        Map<String, String> spellings = new LinkedHashMap<>();
        for (String name : names) {
            spellings.putIfAbsent(Names.loose(name), name);
        }
        for (String column : columns) {
            String name = spellings.getOrDefault(Names.loose(column), column);
            if (names.contains(column) || columns.contains(name) || columnOfName.containsKey(name)) {
                name = column;
            }
            if (!column.isEmpty()) {
                nameOfColumn.put(column, name);
                columnOfName.put(name, column);
            }
        }
        table.hiddenColumns().forEach(name -> hidden.add(find(name)));
    }

    /** The file's column for a name or position in the definition, or null if no row can have it. */
    public @Nullable String find(@Nullable String name) {
        if (name == null || file == null || columnOfName.containsKey(name)) {
            return name == null ? null : columnOfName.getOrDefault(name, name);
        }
        if (Names.isPosition(name) && !(file instanceof JsonFile)) {
            int index = Integer.parseInt(name) - 1;
            return index < file.columns().size() && !file.columns().get(index).isEmpty()
                    ? file.columns().get(index)
                    : null;
        }
        return file.columns().stream()
                .filter(column -> !column.isEmpty() && Names.loose(column).equals(Names.loose(name)))
                .findFirst()
                .orElse(file.isOpen() ? name : null);
    }

    /** The file's column for a property, or null if no row can have it. */
    public @Nullable String findProperty(String name) {
        String column = file == null || file.isOpen() ? columnOfName.getOrDefault(name, name) : columnOfName.get(name);
        return column == null || hidden.contains(column) ? null : column;
    }

    /** Null for a column that is no property. */
    public @Nullable String propertyOf(@Nullable String column) {
        return column == null || hidden.contains(column) ? null : nameOfColumn.getOrDefault(column, column);
    }

    /** The properties that the file is known to have, in order. */
    public List<String> properties() {
        return nameOfColumn.entrySet().stream()
                .filter(entry -> !hidden.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
