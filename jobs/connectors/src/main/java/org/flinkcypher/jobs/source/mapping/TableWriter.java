package org.flinkcypher.jobs.source.mapping;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.jobs.definition.CsvOptions;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.JsonFile;
import org.flinkcypher.jobs.source.file.Row;
import org.flinkcypher.jobs.source.file.RowShape;
import org.flinkcypher.jobs.source.file.TableFile;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one file or stream as changes of one table. */
final class TableWriter extends ChangeWriter {
    private final TableMapping mapping;
    private final TableDefinition table;
    private final FileColumns columns;
    private final @Nullable CsvFile csv;
    private final boolean sparse;
    private final Map<String, Conversion> declared = new HashMap<>();
    private final @Nullable KeyReader key;
    private final EndReader[] ends;

    /** An endpoint's column that a file of deletes has left out. */
    private final @Nullable String absentEnd;

    private final EventTimes times;
    private final int timeCell;
    private final int opCell;
    private final int labelCell;
    private final LabelLists labels;
    private final Field[] fields;
    private final Property[] properties;
    private final List<Property> allProperties;

    /** {@code cell} is -1 where the file lacks the property. */
    private record Property(String name, int cell, @Nullable Conversion conversion, boolean keepsIntegers) {}

    TableWriter(TableMapping mapping, SourceRequest request, @Nullable TableFile file, RowShape shape) {
        super(request.builder(mapping.table()), mapping.skipThrough());
        this.mapping = mapping;
        table = mapping.definition();
        columns = new FileColumns(table, mapping.names(), file);
        csv = file instanceof CsvFile text ? text : null;
        CsvOptions options = csv == null ? table.csv() : csv.options();
        sparse = file == null || file instanceof JsonFile;
        table.types()
                .forEach((name, type) -> declared.put(
                        columns.find(name), Conversion.declared(type).under(options)));
        declared.forEach((column, conversion) -> {
            if (column != null && conversion.type() != null && conversion.type().holdsDecimals()) {
                shape.wantDecimals(column);
            }
        });
        key = table.key().isEmpty() ? null : keyReader(table.key(), mapping.key(), false, shape);
        List<Field> read = request.table(table.name()).projection().fields();
        ends = new EndReader[table.ends().size()];
        for (int end = 0; end < ends.length; end++) {
            boolean shown = read.contains(end == 0 ? Field.START_KEY : Field.END_KEY);
            TableDefinition.Endpoint defined = table.ends().get(end);
            ends[end] = new EndReader(
                    keyReader(defined.columns(), mapping.ends().get(end), shown, shape),
                    defined.choice(),
                    shape.cell(columns.find(defined.choice().column())));
        }
        absentEnd = table.endColumns().stream()
                .filter(name -> !mapping.foreignKey() && columns.find(name) == null)
                .findFirst()
                .orElse(null);
        times = mapping.times().under(options);
        timeCell = shape.cell(columns.find(table.timing().time()));
        opCell = shape.cell(columns.find(table.timing().op()));
        labels = new LabelLists(table.labels());
        fields = builder.fields().toArray(Field[]::new);
        labelCell = read.contains(Field.LABELS) ? shape.cell(columns.find(table.labelColumn())) : -1;
        properties = builder.fields().stream()
                .map(field -> property(field.property(), field.kind() == Field.Kind.PROPERTY, shape))
                .toArray(Property[]::new);
        boolean readsAll = read.contains(Field.PROPERTIES);
        if (readsAll && sparse) {
            shape.wantAll();
        }
        allProperties = readsAll && !sparse
                ? columns.properties().stream()
                        .map(name -> property(name, true, shape))
                        .toList()
                : List.of();
    }

    private KeyReader keyReader(List<String> names, List<KeyColumns> kinds, boolean shown, RowShape shape) {
        int[] cells =
                names.stream().mapToInt(name -> shape.cell(columns.find(name))).toArray();
        return new KeyReader(names, cells, kinds, csv != null, shown);
    }

    private Property property(String name, boolean isRead, RowShape shape) {
        String column = isRead ? columns.findProperty(name) : null;
        Conversion conversion = column == null ? null : declared.get(column);
        if (csv != null) {
            conversion = mapping.textConversions()
                    .getOrDefault(name, conversion == null ? Conversion.BY_VALUE : conversion)
                    .under(csv.options());
        }
        return new Property(name, shape.cell(column), conversion, conversion == null || conversion.keepsIntegers());
    }

    @Override
    long time(Row row, Change change) {
        if (timeCell < 0 || change.kind() == Change.Kind.DELETE || (sparse && row.get(timeCell) == null)) {
            return change.time();
        }
        try {
            return times.millis(row, timeCell);
        } catch (BadDataException bad) {
            throw bad.in(row.columns().get(timeCell));
        }
    }

    @Override
    Outcome fill(Row row, Change change) {
        boolean deletes = deletes(row, change);
        if (!deletes) {
            row.requireWhole();
            if (absentEnd != null) {
                throw new BadDataException("The row is not a delete, but the file has no column '" + absentEnd + "'");
            }
        }
        boolean hasKey = key == null || key.read(row, builder.key());
        if (!deletes && ends.length > 0 && !(ends[0].read(row, builder.start()) && ends[1].read(row, builder.end()))) {
            return key != null && hasKey ? Outcome.DELETE : Outcome.NOTHING;
        }
        if (key != null && !hasKey) {
            throw key.missing(row);
        }
        if (deletes) {
            return Outcome.DELETE;
        }
        for (int field = 0; field < fields.length; field++) {
            Property property = properties[field];
            if (property.cell() >= 0 && property.keepsIntegers() && row.isLong(property.cell())) {
                builder.setLong(field, row.longAt(property.cell()));
            } else {
                builder.set(
                        field,
                        switch (fields[field].kind()) {
                            case LABELS -> labels(row);
                            case PROPERTIES -> allProperties(row);
                            default -> value(row, property);
                        });
            }
        }
        return Outcome.WRITE;
    }

    private boolean deletes(Row row, Change change) {
        if (key == null && change.kind() == Change.Kind.DELETE) {
            throw new BadDataException("Nothing can be deleted from " + table.name() + ", which has no key");
        }
        try {
            return change.deletes(opCell < 0 ? null : row.get(opCell));
        } catch (BadDataException bad) {
            throw bad.in(row.columns().get(opCell));
        }
    }

    private Object labels(Row row) {
        Object cell = labelCell < 0 ? null : row.get(labelCell);
        try {
            if (table.kind() != TableSchema.Kind.RELATIONSHIPS) {
                return labels.of(cell);
            }
            return table.labels().isEmpty()
                    ? LabelLists.type(cell)
                    : table.labels().get(0);
        } catch (BadDataException bad) {
            throw bad.in(String.valueOf(table.labelColumn()));
        }
    }

    private Map<String, Object> allProperties(Row row) {
        Map<String, Object> all = new LinkedHashMap<>();
        for (Property property : allProperties) {
            all.compute(property.name(), (name, none) -> value(row, property));
        }
        row.all().forEach((column, cell) -> {
            String property = columns.propertyOf(column);
            if (property != null) {
                all.compute(property, (name, none) -> convert(cell, declared.get(column), column));
            }
        });
        return all;
    }

    private static @Nullable Object value(Row row, Property property) {
        return property.cell() < 0
                ? null
                : convert(
                        row.get(property.cell()),
                        property.conversion(),
                        row.columns().get(property.cell()));
    }

    private static @Nullable Object convert(@Nullable Object cell, @Nullable Conversion conversion, String column) {
        try {
            return cell == null || conversion == null ? cell : conversion.apply(cell);
        } catch (BadDataException bad) {
            throw bad.in(column);
        }
    }
}
