package org.flinkcypher.jobs.source.mapping;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.ChangeBuilder;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowShape;
import org.jspecify.annotations.Nullable;

/** Writes the nodes, or the relationships, of an element log. */
final class ElementWriter extends ChangeWriter {
    private final boolean writesNodes;
    private final LabelLists labelLists = new LabelLists(List.of());
    private final Map<String, Conversion> conversions = new HashMap<>();
    private final int type;
    private final int id;
    private final int time;
    private final int op;
    private final int labels;
    private final int start;
    private final int end;
    private final int properties;

    ElementWriter(
            ChangeBuilder builder,
            boolean writesNodes,
            Map<String, ColumnType> types,
            long skipThrough,
            RowShape shape) {
        super(builder, skipThrough);
        this.writesNodes = writesNodes;
        types.forEach((name, declared) -> conversions.put(name, Conversion.declared(declared)));
        type = shape.cell("type");
        id = shape.cell("id");
        time = shape.cell(ElementMapping.TIME);
        op = shape.cell("op");
        labels = shape.cell(writesNodes ? "labels" : "label");
        start = shape.cell(writesNodes ? null : "start");
        end = shape.cell(writesNodes ? null : "end");
        properties = shape.cell(builder.fields().stream().allMatch(Field.LABELS::equals) ? null : "properties");
    }

    @Override
    long time(Row row, Change change) {
        try {
            return row.get(time) == null ? change.time() : EventTimes.MILLISECONDS.millis(row, time);
        } catch (BadDataException bad) {
            throw bad.in(ElementMapping.TIME);
        }
    }

    @Override
    Outcome fill(Row row, Change change) {
        if (read(row, type, ElementWriter::isNode) != writesNodes) {
            return Outcome.NOTHING;
        }
        builder.key().set(read(row, id, ElementWriter::key));
        if (read(row, op, change::deletes)) {
            return Outcome.DELETE;
        }
        if (!writesNodes) {
            builder.start().set(read(row, start, ElementWriter::endpoint));
            builder.end().set(read(row, end, ElementWriter::endpoint));
        }
        boolean keepsLabels = change.kind() == Change.Kind.PATCH && row.get(labels) == null;
        setFields(
                keepsLabels ? null : read(row, labels, this::names),
                properties < 0 ? Map.of() : read(row, properties, ElementWriter::properties));
        return Outcome.WRITE;
    }

    private static <T> T read(Row row, int cell, Function<@Nullable Object, T> reader) {
        try {
            return reader.apply(row.get(cell));
        } catch (BadDataException bad) {
            throw bad.in(row.columns().get(cell));
        }
    }

    private void setFields(@Nullable Object names, Map<?, ?> values) {
        List<Field> fields = builder.fields();
        for (int field = 0; field < fields.size(); field++) {
            builder.set(
                    field,
                    switch (fields.get(field).kind()) {
                        case LABELS -> names;
                        case PROPERTIES -> allProperties(values);
                        default -> property(values, fields.get(field).property());
                    });
        }
    }

    private Object names(@Nullable Object cell) {
        return writesNodes ? labelLists.of(cell) : LabelLists.type(cell);
    }

    private static boolean isNode(@Nullable Object type) {
        if (!"node".equals(type) && !"relationship".equals(type)) {
            throw new BadDataException((type == null ? "It is missing" : "It is " + BadDataException.quote(type))
                    + ", but in an element log it is 'node' or 'relationship'. A table needs a graph definition");
        }
        return "node".equals(type);
    }

    private static Object endpoint(@Nullable Object node) {
        return key(node instanceof Map<?, ?> fields ? fields.get("id") : node);
    }

    private static Object key(@Nullable Object key) {
        if (!(key instanceof String || key instanceof Number)) {
            throw new BadDataException(
                    key == null
                            ? "The id is missing"
                            : BadDataException.quote(key) + " is not an id, which is an integer or text");
        }
        return key;
    }

    private static Map<?, ?> properties(@Nullable Object cell) {
        if (cell != null && !(cell instanceof Map<?, ?>)) {
            throw new BadDataException(BadDataException.quote(cell) + " is not a JSON object");
        }
        return cell == null ? Map.of() : (Map<?, ?>) cell;
    }

    private @Nullable Object property(Map<?, ?> values, String name) {
        Object value = values.get(name);
        Conversion conversion = conversions.get(name);
        try {
            return value == null || conversion == null ? value : conversion.apply(value);
        } catch (BadDataException bad) {
            throw bad.in(name);
        }
    }

    private Map<?, ?> allProperties(Map<?, ?> values) {
        Map<Object, Object> present = new LinkedHashMap<>(values);
        conversions.keySet().forEach(name -> present.computeIfPresent(name, (unused, value) -> property(values, name)));
        present.values().removeIf(Objects::isNull);
        return present;
    }
}
