package org.flinkcypher.jobs.snapshot;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * A table as the manifest has it.
 *
 * @param properties each with a type such as {@code INTEGER} or {@code LIST<STRING>}
 * @param key its columns; null where they are not known, as in format 1 and for an element log
 * @param columns of its files, apart from the key of a file in CSR form
 * @param rows for implied nodes, an estimate
 */
record ManifestTable(
        String name,
        TableSchema.Kind kind,
        List<String> labels,
        boolean ownLabels,
        Map<String, String> properties,
        boolean open,
        String from,
        String to,
        boolean keyed,
        @Nullable List<String> key,
        @Nullable Long retain,
        List<String> columns,
        long rows)
        implements Serializable {
    // Colons set these apart from properties, whose columns start with a dot.
    static final String ID = ":id";
    static final String CHECK = ":check";
    static final String TIME = ":time";
    static final String START = ":start";
    static final String END = ":end";

    private static final String LIST_PREFIX = "LIST<";

    ManifestTable {
        Stream.of(name, kind, from, to).forEach(Objects::requireNonNull);
        labels = List.copyOf(labels);
        columns = List.copyOf(columns);
        properties = ImmutableMap.copyOf(properties);
        properties.values().forEach(ManifestTable::parseType);
    }

    static ManifestTable of(GraphSchema graph, TableSchema table, TableSettings settings, @Nullable List<String> key) {
        List<String> columns = new ArrayList<>();
        if (table.kind() != TableSchema.Kind.IMPLIED_NODES) {
            columns.addAll(table.kind() == TableSchema.Kind.RELATIONSHIPS ? List.of(END, ID) : List.of(ID));
            columns.addAll(List.of(CHECK, TIME));
            table.valueFields(graph).forEach(field -> columns.add(column(field)));
        }
        return new ManifestTable(
                table.name(),
                table.kind(),
                table.labels(),
                table.ownLabels(),
                Maps.transformValues(table.properties(), ManifestTable::typeName),
                table.open(),
                table.from(),
                table.to(),
                settings.keyed(),
                key,
                settings.expires() ? settings.retain() : null,
                columns,
                0);
    }

    static String column(Field field) {
        return switch (field.kind()) {
            case ID -> ID;
            case START -> START;
            case END -> END;
            case START_KEY -> ":start_key";
            case END_KEY -> ":end_key";
            case LABELS -> ":labels";
            case PROPERTIES -> ":properties";
            case PROPERTY -> "." + field.property();
        };
    }

    ManifestTable withRows(long count) {
        return new ManifestTable(
                name, kind, labels, ownLabels, properties, open, from, to, keyed, key, retain, columns, count);
    }

    boolean hasRelationships() {
        return kind == TableSchema.Kind.RELATIONSHIPS;
    }

    TableSchema schema(boolean changing) {
        Map<String, Type> types = ImmutableMap.copyOf(Maps.transformValues(properties, ManifestTable::parseType));
        return new TableSchema(name, kind, labels, ownLabels, types, open, from, to, changing, rows);
    }

    private static String typeName(Type type) {
        return type.kind() == Type.Kind.LIST
                ? LIST_PREFIX + typeName(type.item()) + ">"
                : type.kind().name();
    }

    private static Type parseType(String name) {
        return name.startsWith(LIST_PREFIX)
                ? Type.listOf(parseType(name.substring(LIST_PREFIX.length(), name.length() - 1)))
                : new Type(Type.Kind.valueOf(name), null);
    }
}
