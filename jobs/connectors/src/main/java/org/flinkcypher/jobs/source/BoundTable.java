package org.flinkcypher.jobs.source;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TextHint;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.ColumnType;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.flinkcypher.jobs.source.cell.Conversion;
import org.flinkcypher.jobs.source.cell.Names;
import org.flinkcypher.jobs.source.cell.Notation;
import org.flinkcypher.jobs.source.cell.Numbers;
import org.flinkcypher.jobs.source.file.ColumnProfile;
import org.flinkcypher.jobs.source.file.ColumnTyper;
import org.flinkcypher.jobs.source.file.CsvFile;
import org.flinkcypher.jobs.source.file.FileScan;
import org.flinkcypher.jobs.source.file.JsonFile;
import org.flinkcypher.jobs.source.file.Neo4jFile;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.EventTimes;
import org.flinkcypher.jobs.source.mapping.FileColumns;
import org.jspecify.annotations.Nullable;

/** A table's definition together with its files: its properties, and their types as far as someone asks. */
final class BoundTable {
    private final TableDefinition definition;
    private final List<TableFile> files;
    private final boolean live;
    private final List<String> names = new ArrayList<>();
    private final Map<TableFile, FileColumns> columns = new HashMap<>();
    private final Set<String> properties = new LinkedHashSet<>();
    private final Map<String, ColumnType> declared = new HashMap<>();
    private final ColumnTyper typer;

    /** @param asked property names as queries spell them, which find a CSV column in any case and spacing */
    BoundTable(TableDefinition definition, List<TableFile> files, Collection<String> asked) {
        this.definition = definition;
        this.files = files;
        live = SourceFiles.isLive(definition.sources());
        names.addAll(definition.namedColumns());
        // What formats a followed folder will hold is not known yet.
        if (definition.sources().stream().anyMatch(source -> source instanceof FileSet set && set.follow())
                || (!live && files.stream().allMatch(file -> file instanceof CsvFile || file instanceof Neo4jFile))) {
            names.addAll(asked);
        }
        for (TableFile file : files) {
            columns.put(file, new FileColumns(definition, names, file));
            columns(file).properties().stream().filter(properties::add).forEach(names::add);
            addDeclared(columns(file));
        }
        if (live) {
            FileColumns ofStream = new FileColumns(definition, names, null);
            definition.namedColumns().stream()
                    .filter(name -> !Names.isPosition(name) && ofStream.findProperty(name) != null)
                    .forEach(properties::add);
            addDeclared(ofStream);
        }
        typer = new ColumnTyper(
                files,
                (file, name) -> Stream.ofNullable(
                                properties.contains(name)
                                        ? columns(file).findProperty(name)
                                        : columns(file).find(name))
                        .toList());
    }

    TableDefinition definition() {
        return definition;
    }

    List<TableFile> files() {
        return files;
    }

    FileColumns columns(TableFile file) {
        return Objects.requireNonNull(columns.get(file));
    }

    /** The key's columns, with the header's name for one that is given by its position. */
    List<String> keyNames() {
        return definition.key().stream()
                .map(name -> files.stream()
                        .filter(file -> Names.isPosition(name))
                        .flatMap(file -> Stream.ofNullable(columns(file).find(name)))
                        .findFirst()
                        .orElse(name))
                .toList();
    }

    Set<String> properties() {
        return properties;
    }

    /** A warning for each property that only a query spells so. */
    List<String> respellings() {
        List<String> warnings = new ArrayList<>();
        for (String name : properties) {
            List<String> found = files.stream()
                    .map(file -> columns(file).findProperty(name))
                    .filter(Objects::nonNull)
                    .toList();
            if (!found.isEmpty()
                    && !found.contains(name)
                    && !definition.namedColumns().contains(name)) {
                warnings.add("The property '" + name + "' of " + definition.name() + " is read from the column "
                        + BadDataException.quote(found.get(0)));
            }
        }
        return warnings;
    }

    /** Whether a file may hold rows with a time. */
    boolean isTimed(TableFile file) {
        return columns(file).find(definition.timing().time()) != null;
    }

    /** The files that show what the table holds at one time: those without changes, unless they are a small part. */
    List<TableFile> typicalFiles() {
        List<TableFile> initial = files.stream().filter(file -> !isTimed(file)).toList();
        return rows(initial) * 4 >= rows(files) ? initial : files;
    }

    static long rows(List<TableFile> files) {
        return files.stream().mapToLong(TableFile::rows).sum();
    }

    boolean isChanging() {
        return live || files.stream().anyMatch(this::isTimed);
    }

    /** @param typed the properties whose type is worth a pass over the CSV files */
    TableSchema schema(Collection<String> typed) {
        List<String> inferred = properties.stream()
                .filter(name -> typed.contains(name) && !declared.containsKey(name))
                .toList();
        typer.prepare(live ? List.of() : inferred);
        Map<String, Type> types = new LinkedHashMap<>();
        properties.forEach(name -> types.put(name, type(name, inferred.contains(name))));
        boolean hasEnds = !definition.ends().isEmpty();
        return new TableSchema(
                definition.name(),
                definition.kind(),
                definition.labels(),
                definition.labelColumn() != null,
                types,
                live || files.stream().anyMatch(TableFile::isOpen),
                hasEnds ? definition.ends().get(0).table() : "",
                hasEnds ? definition.ends().get(1).table() : "",
                isChanging(),
                live ? -1 : rows(typicalFiles()));
    }

    /** @param typed as for {@link #schema} */
    List<TextHint> hints(Collection<String> typed) {
        List<TextHint> hints = new ArrayList<>();
        typer.strays(properties.stream()
                        .filter(name -> typed.contains(name) && !declared.containsKey(name))
                        .toList())
                .forEach((name, stray) -> hints.add(stray.hint(definition.name(), name)));
        if (files.stream().anyMatch(JsonFile.class::isInstance)) {
            hints.add(JsonFile.datesAreText(definition.name(), "'types'"));
        }
        return hints;
    }

    /** How to read the properties of a projection from CSV. */
    Map<String, Conversion> textConversions(TableProjection projection) {
        List<String> read = properties.stream()
                .filter(name -> projection.fields().contains(Field.PROPERTIES)
                        || projection.fields().contains(Field.property(name)))
                .toList();
        typer.prepare(read.stream().filter(name -> !declared.containsKey(name)).toList());
        Map<String, Conversion> conversions = new HashMap<>();
        for (String name : read) {
            ColumnType type = declared.get(name);
            conversions.put(
                    name,
                    type == null
                            ? typer.profile(name).conversion()
                            : new Conversion(
                                    type,
                                    type.list() || type.type().equals(Type.STRING)
                                            ? Notation.UNKNOWN
                                            : typer.notation(
                                                    name, type.type().equals(Type.FLOAT) || type.holdsDecimals()),
                                    true));
        }
        return conversions;
    }

    /** The type, declared or inferred, that each property of a projection is given. Those without one are left out. */
    Map<String, ColumnType> columnTypes(TableProjection projection) {
        Map<String, ColumnType> types = new HashMap<>();
        textConversions(projection).forEach((name, conversion) -> {
            ColumnType type = conversion.type();
            if (type != null) {
                types.put(name, type);
            }
        });
        return types;
    }

    /** @throws DefinitionException if the first times leave their unit, or the order of day and month, in doubt */
    EventTimes times() {
        String time = definition.timing().time();
        TimeUnit unit = definition.timing().unit();
        if (time == null) {
            return EventTimes.MILLISECONDS;
        }
        boolean numbers = true;
        for (TableFile file : files) {
            List<Object> sample = sample(file, columns(file).find(time));
            numbers &= sample.stream().allMatch(Long.class::isInstance);
            if (definition.timing().unit() == null && !sample.isEmpty()) {
                refuseOtherUnit(file, time, sample);
                unit = TimeUnit.MILLISECONDS;
            }
        }
        return new EventTimes(unit, numbers ? Notation.UNKNOWN : typer.notation(time, false));
    }

    List<String> names() {
        return List.copyOf(names);
    }

    private void refuseOtherUnit(TableFile file, String time, List<Object> sample) {
        Multiset<TimeUnit> units = HashMultiset.create();
        for (Object value : sample) {
            Object parsed = value instanceof String text ? Numbers.parse(text.strip(), '.', true) : value;
            TimeUnit unit = parsed instanceof Number number ? EventTimes.otherUnit(number.doubleValue()) : null;
            // Most are enough, since an unknown time is often written as 0.
            if (unit != null && units.add(unit) && units.count(unit) * 2 > sample.size()) {
                throw new DefinitionException(
                        definition.at(),
                        file.file().shown() + ", column '" + time + "': " + EventTimes.doubt(value, unit));
            }
        }
    }

    private static List<Object> sample(TableFile file, @Nullable String column) {
        List<Object> values = new ArrayList<>();
        int[] rows = {0};
        if (column != null) {
            FileScan.all(file, List.of(column), (row, reader) -> {
                if (row.get(0) != null) {
                    values.add(row.get(0));
                }
                return ++rows[0] < ColumnTyper.SAMPLE_ROWS;
            });
        }
        return values;
    }

    private void addDeclared(FileColumns found) {
        definition.types().forEach((name, type) -> {
            String property = found.propertyOf(found.find(name));
            if (property != null) {
                declared.put(property, type);
            }
        });
    }

    private Type type(String name, boolean inferred) {
        ColumnType given = declared.get(name);
        if (given != null || live) {
            return given == null ? Type.STORED : given.type();
        }
        Type type = Type.NULL;
        for (TableFile file : files) {
            String column = columns(file).findProperty(name);
            if (column != null) {
                type = Type.either(type, file instanceof CsvFile && inferred ? inferredType(name) : file.type(column));
            }
        }
        return type.equals(Type.NULL) ? Type.STORED : type;
    }

    /** A doubt is raised only when the column is read. */
    private Type inferredType(String name) {
        ColumnProfile profile = typer.profile(name);
        ColumnType type = profile.isDoubtful() ? null : profile.conversion().type();
        return type == null ? Type.STORED : type.type();
    }
}
