package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableProjection;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.TextHint;
import org.flinkcypher.graph.change.SourceRequest;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.FileSet;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.definition.Source;
import org.flinkcypher.jobs.definition.TableDefinition;
import org.flinkcypher.jobs.source.file.ExportCsv;
import org.flinkcypher.jobs.source.file.ExportLayout;
import org.flinkcypher.jobs.source.file.JsonFile;
import org.flinkcypher.jobs.source.file.TableFile;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.mapping.ColumnChecks;
import org.flinkcypher.jobs.source.mapping.ElementMapping;
import org.flinkcypher.jobs.source.mapping.FedTables;
import org.flinkcypher.jobs.source.mapping.KeyColumns;
import org.flinkcypher.jobs.source.mapping.Mapping;
import org.flinkcypher.jobs.source.mapping.TableMapping;
import org.flinkcypher.jobs.source.reader.FilesSource;
import org.flinkcypher.jobs.source.reader.FolderSource;
import org.flinkcypher.jobs.source.reader.SourceTable;
import org.jspecify.annotations.Nullable;

/** A definition together with its files. */
final class BoundGraph {
    static final String IMPLIED_KEY = "id";
    private static final List<String> ELEMENT_TABLES = List.of(ElementMapping.NODES, ElementMapping.RELATIONSHIPS);

    private final GraphDefinition definition;
    private final SourceFiles files;
    private final StartSnapshot start;
    private final List<BoundTable> tables;
    private final NodeKeys keys;

    /** @param asked by table, the property names that queries use */
    BoundGraph(GraphDefinition definition, SourceFiles files, StartSnapshot start, Map<String, Set<String>> asked) {
        this.definition = definition;
        this.files = files;
        this.start = start;
        tables = definition.tables().stream()
                .map(table -> new BoundTable(
                        table, files.of(table.sources(), true), asked.getOrDefault(table.name(), Set.of())))
                .toList();
        keys = new NodeKeys(tables, files);
        for (String label : definition.impliedLabels()) {
            start.table(label)
                    .ifPresent(stored -> impliedKey(label)
                            .forEach(part -> part.declareText(
                                    Type.STRING.equals(stored.properties().get(IMPLIED_KEY)))));
        }
    }

    void check() {
        for (BoundTable table : tables) {
            new ColumnChecks(table.definition(), table.files(), table::columns).run(isForeignKey(table.definition()));
            TableDefinition defined = table.definition();
            if (start.table(defined.name()).isPresent()
                    && defined.timing().time() == null
                    && defined.sources().stream().anyMatch(source -> source instanceof FileSet set && set.follow())) {
                throw new DefinitionException(
                        defined.at(),
                        "To follow a folder from a start, " + defined.name()
                                + " needs a 'time', which tells the rows that the start holds from the new ones");
            }
        }
        DistinctKeys.check(tables);
        checkExports();
    }

    private void checkExports() {
        if (definition.elements().stream().anyMatch(StreamSource.class::isInstance)) {
            for (TableFile log : files.of(definition.elements(), true)) {
                if (log instanceof ExportCsv export && export.layout().flavor() == ExportLayout.Flavor.APOC) {
                    throw new DefinitionException(
                            definition.at(),
                            log.file().shown()
                                    + " has no ids of relationships, so a stream cannot change them. Export the graph as JSON");
                }
            }
        }
    }

    /** One warning for each table whose files have rows that the start is taken to hold. */
    List<String> skippedFiles() {
        return tables.stream()
                .filter(table -> start.table(table.definition().name()).isPresent()
                        && !table.files().stream().allMatch(table::isTimed))
                .map(table -> "The rows without a time in the files of "
                        + table.definition().name()
                        + " are skipped, since the start takes the place of the initial graph")
                .toList();
    }

    List<BoundTable> tables() {
        return tables;
    }

    /** @param typed gives, for a table's name, the properties to find the types of; null stands for all */
    List<TableSchema> schemas(Function<String, @Nullable Set<String>> typed) {
        List<TableSchema> schemas = new ArrayList<>(tables.parallelStream()
                .map(table -> {
                    Collection<String> names = typed.apply(table.definition().name());
                    return table.schema(names == null ? table.properties() : names);
                })
                .toList());
        for (String label : definition.impliedLabels()) {
            Set<String> names = typed.apply(label);
            schemas.add(implied(label, schemas, names == null || names.contains(IMPLIED_KEY)));
        }
        if (!definition.elements().isEmpty()) {
            List<TableFile> logs = files.of(definition.elements(), true);
            boolean live = SourceFiles.isLive(definition.elements());
            schemas.addAll(ElementMapping.schemas(
                    definition.elementTypes(),
                    live || logs.stream().anyMatch(BoundGraph::isTimedLog),
                    live ? -1 : logs.stream().mapToLong(TableFile::rows).sum() / 2));
        }
        return schemas;
    }

    /** @param typed as for {@link #schemas} */
    List<TextHint> hints(Function<String, @Nullable Set<String>> typed) {
        List<TextHint> hints = new ArrayList<>();
        for (BoundTable table : tables) {
            hints.addAll(table.hints(
                    Objects.requireNonNullElse(typed.apply(table.definition().name()), table.properties())));
        }
        for (TableFile log : files.of(definition.elements(), true)) {
            ELEMENT_TABLES.forEach(table -> hints.addAll(hintsOfLog(log, table)));
        }
        return hints.stream().distinct().toList();
    }

    private List<TextHint> hintsOfLog(TableFile log, String table) {
        if (log instanceof ExportCsv export) {
            return export.layout().strays().entrySet().stream()
                    .filter(stray -> !definition.elementTypes().containsKey(stray.getKey()))
                    .map(stray -> stray.getValue().hint(table, stray.getKey()))
                    .toList();
        }
        return log instanceof JsonFile
                ? List.of(JsonFile.datesAreText(
                        table, "'types' in a definition, as in elements: {source: FILE, types: {born: date}}"))
                : List.of();
    }

    /** The relationship tables that share the rows of one entry, and have no column to say which holds a row. */
    List<Set<String>> alternatives() {
        return List.copyOf(definition.tables().stream()
                .filter(table ->
                        table.ends().stream().anyMatch(end -> end.choice().goesByKey()))
                .collect(Collectors.groupingBy(
                        table -> List.of(table.at(), table.labels(), table.sources(), table.requiredColumns()),
                        Collectors.mapping(TableDefinition::name, Collectors.toSet())))
                .values());
    }

    Map<String, TableSettings> settings() {
        Map<String, TableSettings> settings = new HashMap<>();
        for (BoundTable bound : tables) {
            TableDefinition table = bound.definition();
            long retain = table.timing().retain() == 0
                    ? TableSettings.FOREVER
                    : table.timing().retain();
            settings.put(
                    table.name(),
                    new TableSettings(!table.key().isEmpty(), retain).withDecimals(DecimalColumns.of(bound)));
        }
        if (!definition.elements().isEmpty()) {
            ELEMENT_TABLES.forEach(table -> settings.put(table, TableSettings.KEYED));
        }
        return settings;
    }

    Signatures signatures() {
        return new Signatures(definition, files, start, tables, keys);
    }

    /** One source for all files that end, and one for each followed folder and each stream. */
    List<GraphSource> sources(BadRecords badRecords) {
        List<SourceTable> all = targets();
        List<GraphSource> sources = new ArrayList<>();
        Map<Source, List<SourceTable>> streams = new LinkedHashMap<>();
        Map<SourceTable, List<TableFile>> finite = new LinkedHashMap<>();
        for (SourceTable target : all) {
            if (!files.of(target.sources(), false).isEmpty()) {
                finite.put(target, files.of(target.sources(), false));
            }
            target.sources().stream()
                    .filter(source -> SourceFiles.isLive(List.of(source)))
                    .forEach(source -> streams.computeIfAbsent(source, unused -> new ArrayList<>())
                            .add(target));
        }
        Set<String> names = new HashSet<>();
        for (Source stream : streams.keySet()) {
            if (stream instanceof FileSet && !names.add(stream.name())) {
                throw new DefinitionException(
                        definition.at(),
                        "The tables that follow '" + stream.name() + "' must give it the same settings");
            }
        }
        if (!finite.isEmpty()) {
            sources.add(new FilesSource("files", finite, badRecords));
        }
        streams.forEach((source, targets) -> sources.add(
                source instanceof FileSet set
                        ? new FolderSource(set, files.of(set), files.wanted(set), targets, badRecords)
                        : ((StreamSource) source)
                                .feeding(
                                        new FedTables(
                                                targets.stream()
                                                        .map(target -> target.mapping(null))
                                                        .toList(),
                                                definition.start() == null
                                                        && definition.elements().size() == 1),
                                        badRecords)));
        return sources;
    }

    private List<SourceTable> targets() {
        List<SourceTable> targets = new ArrayList<>();
        for (BoundTable table : tables) {
            targets.add(new SourceTable(
                    table.definition().name(),
                    table.definition().sources(),
                    table::isTimed,
                    request -> mapping(table, request)));
        }
        for (String table : definition.elements().isEmpty() ? List.<String>of() : ELEMENT_TABLES) {
            targets.add(new SourceTable(
                    table,
                    definition.elements(),
                    BoundGraph::isTimedLog,
                    request -> new ElementMapping(table, definition.elementTypes(), start.completeThrough(table))));
        }
        return targets;
    }

    private Mapping mapping(BoundTable table, @Nullable SourceRequest request) {
        TableDefinition defined = table.definition();
        TableProjection projection = request == null
                ? new TableProjection(defined.name(), List.of())
                : request.table(defined.name()).projection();
        for (int end = 0; end < defined.ends().size(); end++) {
            if (projection.fields().contains(end == 0 ? Field.START_KEY : Field.END_KEY)) {
                // Found here once, and not again by each subtask.
                keys.ofEnds(defined).get(end).forEach(KeyColumns::areText);
            }
        }
        return new TableMapping(
                defined,
                table.names(),
                table.textConversions(projection),
                table.times(),
                keys.ofKey(defined),
                keys.ofEnds(defined),
                isForeignKey(defined),
                start.completeThrough(defined.name()));
    }

    private TableSchema implied(String label, List<TableSchema> schemas, boolean typed) {
        List<TableSchema> touching = schemas.stream()
                .filter(table -> table.from().equals(label) || table.to().equals(label))
                .toList();
        List<KeyColumns> key = impliedKey(label);
        boolean live = touching.stream().anyMatch(table -> table.rows() < 0);
        Type type = Type.STORED;
        if (typed && key.size() == 1) {
            type = key.get(0).areText() ? Type.STRING : live ? Type.STORED : Type.INTEGER;
        }
        return new TableSchema(
                label,
                TableSchema.Kind.IMPLIED_NODES,
                List.of(label),
                false,
                Map.of(IMPLIED_KEY, type),
                false,
                "",
                "",
                touching.stream().anyMatch(TableSchema::changing),
                -1);
    }

    private List<KeyColumns> impliedKey(String label) {
        return keys.of(label, 1);
    }

    private boolean isForeignKey(TableDefinition table) {
        return definition.tables().stream()
                .anyMatch(nodes -> nodes.kind() == TableSchema.Kind.NODES
                        && table.sources().stream().anyMatch(nodes.sources()::contains));
    }

    private static boolean isTimedLog(TableFile log) {
        return log.isOpen() || log.columns().contains(ElementMapping.TIME);
    }

    Samples samples() {
        return new FileSamples(tables, files);
    }

    boolean readsOnlyFiles() {
        return Stream.concat(
                        definition.elements().stream(),
                        definition.tables().stream().flatMap(table -> table.sources().stream()))
                .allMatch(FileSet.class::isInstance);
    }
}
