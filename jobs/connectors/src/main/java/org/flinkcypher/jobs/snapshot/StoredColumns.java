package org.flinkcypher.jobs.snapshot;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.flinkcypher.graph.Field;
import org.flinkcypher.state.arrow.ArrowReader;
import org.flinkcypher.state.arrow.ArrowRows;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** The columns of one file, each decoded when it is first asked for. */
final class StoredColumns {
    private final ManifestTable table;
    private final ArrowReader file;
    private final Map<String, Column> decoded = new HashMap<>();

    StoredColumns(ManifestTable table, ArrowReader file) {
        this.table = table;
        this.file = file;
    }

    ManifestTable table() {
        return table;
    }

    int size() {
        return file.size();
    }

    /** A column by its stored name. */
    Column get(String name) {
        return decoded.computeIfAbsent(
                name,
                unused -> name.equals(ManifestTable.START)
                        ? starts()
                        : file.column(table.columns().indexOf(name)));
    }

    boolean has(Field field) {
        return table.columns().contains(ManifestTable.column(field));
    }

    /** Any field, also one that only the later sources of the table have. */
    Column get(Field field) {
        if (has(field)) {
            return get(ManifestTable.column(field));
        }
        return switch (field.kind()) {
            case LABELS ->
                Column.constant(
                        table.hasRelationships()
                                ? table.labels().get(0)
                                : table.labels().stream().sorted().toList(),
                        size());
            case PROPERTIES -> computed(this::properties);
            case PROPERTY -> table.open() ? fromMaps(field.property()) : Column.constant(null, size());
            default -> throw new IllegalArgumentException("The snapshot has no " + field + " of " + table.name());
        };
    }

    private Column starts() {
        ArrowRows.Groups groups = file.groups();
        long[] starts = new long[size()];
        for (int key = 0; key < groups.keys().length; key++) {
            Arrays.fill(starts, groups.offsets()[key], groups.offsets()[key + 1], groups.keys()[key]);
        }
        return Column.ofLongs(starts, starts.length);
    }

    private Column fromMaps(String property) {
        Column maps = get(Field.PROPERTIES);
        return computed(row -> maps.get(row) instanceof Map<?, ?> map ? map.get(property) : null);
    }

    private Map<String, Object> properties(int row) {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (String name : table.properties().keySet()) {
            properties.computeIfAbsent(name, unused -> get(Field.property(name)).get(row));
        }
        return properties;
    }

    private Column computed(IntFunction<@Nullable Object> value) {
        Column column = new Column(size());
        for (int row = 0, size = size(); row < size; row++) {
            column.add(value.apply(row));
        }
        return column;
    }
}
