package org.flinkcypher.jobs.definition;

import com.google.common.collect.Lists;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.graph.TableSchema.Kind;
import org.flinkcypher.jobs.definition.TableDefinition.Endpoint;
import org.flinkcypher.jobs.definition.TableDefinition.Timing;
import org.jspecify.annotations.Nullable;

/** Reads a definition's YAML, and checks all that can be checked without its data. */
public final class DefinitionReader {
    /** The name of the table of parameter sets. */
    public static final String BINDINGS = "$bindings";

    private static final List<String> TABLE_KEYS =
            List.of("source", "key", "types", "ignore", "csv", "time", "timeUnit", "op", "retain");
    private static final List<TimeUnit> TIME_UNITS =
            List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);

    private final Path file;
    private final CsvOptions csv;
    private final Map<String, TableDefinition> tables = new LinkedHashMap<>();

    private DefinitionReader(Path file, CsvOptions csv) {
        this.file = file;
        this.csv = csv;
    }

    public static GraphDefinition read(Path file) {
        Location at = new Location(Paths.shown(file), 0);
        try (InputStream in = file.getFileSystem().open(file)) {
            byte[] bytes = in.readNBytes(Yaml.MAX_BYTES + 1);
            if (bytes.length > Yaml.MAX_BYTES) {
                throw new DefinitionException(at, "A definition may be at most 1 MiB long");
            }
            return read(
                    file,
                    StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString());
        } catch (FileNotFoundException missing) {
            throw new DefinitionException(at, "The file does not exist, or cannot be read");
        } catch (CharacterCodingException notText) {
            throw new DefinitionException(at, "A definition must be saved in the encoding UTF-8");
        } catch (IOException failed) {
            throw new DefinitionException(at, "The file cannot be read: " + failed.getMessage());
        }
    }

    /** Reads {@code text} as if it stood in {@code file}. */
    public static GraphDefinition read(Path file, String text) {
        Setting root = Yaml.parse(Paths.shown(file), text);
        root.allow("csv", "nodes", "relationships", "elements", "bindings", "start");
        CsvOptions csv = root.find("csv").map(CsvOptions.DEFAULT::with).orElse(CsvOptions.DEFAULT);
        return new DefinitionReader(file, csv).graph(root);
    }

    private GraphDefinition graph(Setting root) {
        entries(root, "nodes").forEach(this::addNodes);
        EndpointReader endpoints = new EndpointReader(tables.values());
        entries(root, "relationships").forEach(entry -> addRelationships(entry, endpoints));
        List<Source> elements = root.find("elements").map(this::elementSources).orElse(List.of());
        Map<String, ColumnType> elementTypes = root.find("elements")
                .filter(Setting::isMapping)
                .flatMap(log -> log.find("types"))
                .map(DefinitionReader::types)
                .orElse(Map.of());
        String start = root.find("start").map(this::path).orElse(null);
        if (tables.isEmpty() && elements.isEmpty() && start == null) {
            throw root.wrong("A definition needs 'nodes', 'relationships', 'elements' or 'start'");
        }
        root.find("bindings").ifPresent(bindings -> {
            allow(bindings);
            tables.put(BINDINGS, table(bindings, BINDINGS, Kind.BINDINGS, List.of(), null, List.of()));
        });
        return new GraphDefinition(
                List.copyOf(tables.values()),
                elements,
                elementTypes,
                start,
                new Location(root.at().file(), 0));
    }

    /** A log is given as its sources alone, or like a table. */
    private List<Source> elementSources(Setting log) {
        if (!log.isMapping()
                || (log.find("source").isEmpty() && log.find("types").isEmpty())) {
            return sources(log, csv);
        }
        log.allow("source", "types", "csv");
        return sources(log.get("source"), log.find("csv").map(csv::with).orElse(csv));
    }

    private static List<Setting> entries(Setting root, String key) {
        return root.find(key)
                .filter(list ->
                        list.isList() || list.isMapping() || !list.rawText().isEmpty())
                .map(Setting::items)
                .orElse(List.of());
    }

    private void addNodes(Setting entry) {
        allow(entry, "label", "labelColumn");
        List<String> labels = entry.get("label").texts().stream().distinct().toList();
        String name = labels.get(0);
        if (tables.containsKey(name)) {
            throw entry.wrong("Two node tables are named '" + name
                    + "'. List both files under one 'source', or put another label first");
        }
        TableDefinition table = table(entry, name, Kind.NODES, labels, optional(entry, "labelColumn"), List.of());
        if (table.key().isEmpty()) {
            throw entry.wrong("A node table needs a 'key': the column that tells its nodes apart");
        }
        tables.put(name, table);
    }

    private void addRelationships(Setting entry, EndpointReader endpoints) {
        allow(entry, "type", "typeColumn", "from", "to");
        String typeColumn = optional(entry, "typeColumn");
        if (typeColumn != null && entry.find("type").isPresent()) {
            throw entry.wrong("Give either 'type' or 'typeColumn'");
        }
        List<String> type = typeColumn == null ? List.of(entry.get("type").text()) : List.of();
        for (List<Endpoint> ends :
                Lists.cartesianProduct(endpoints.read(entry.get("from")), endpoints.read(entry.get("to")))) {
            String plain = TableDefinition.relationshipName(
                    ends.get(0).table(), String.join("", type), ends.get(1).table());
            String name = plain;
            for (int number = 2; tables.containsKey(name); number++) {
                name = plain + "#" + number;
            }
            tables.put(name, table(entry, name, Kind.RELATIONSHIPS, type, typeColumn, List.copyOf(ends)));
        }
    }

    private TableDefinition table(
            Setting entry,
            String name,
            Kind kind,
            List<String> labels,
            @Nullable String labelColumn,
            List<Endpoint> ends) {
        boolean keyless = entry.find("key")
                .filter(key -> !key.isList() && key.text().equals("none"))
                .isPresent();
        List<String> key =
                keyless ? List.of() : entry.find("key").map(Setting::texts).orElse(List.of());
        CsvOptions options = entry.find("csv").map(csv::with).orElse(csv);
        List<Source> sources = sources(entry.get("source"), options);
        boolean streamed = sources.stream().anyMatch(source -> !(source instanceof FileSet));
        if (streamed && key.isEmpty() && !keyless && kind != Kind.NODES) {
            throw entry.wrong("A topic or connector may deliver a row twice, so this table needs a 'key'."
                    + " Say 'key: none' to take each delivery for a row of its own");
        }
        Timing timing = timing(entry);
        if (timing.op() != null && key.isEmpty()) {
            throw entry.get("op").wrong("'op' needs a 'key', by which a row names what it updates or deletes");
        }
        if (timing.retain() > 0 && timing.time() == null && !streamed) {
            throw entry.get("retain").wrong("'retain' needs a 'time' column to count from");
        }
        return new TableDefinition(
                name,
                kind,
                labels,
                sources,
                key,
                labelColumn,
                ends,
                entry.find("types").map(DefinitionReader::types).orElse(Map.of()),
                entry.find("ignore").map(Setting::texts).orElse(List.of()),
                options,
                timing,
                entry.at());
    }

    private static Timing timing(Setting entry) {
        long retain = entry.find("retain").map(Setting::millis).orElse(-1L);
        if (retain == 0) {
            throw entry.get("retain").expected("at least 1ms");
        }
        return new Timing(
                optional(entry, "time"),
                entry.find("timeUnit").map(unit -> unit.choice(TIME_UNITS)).orElse(null),
                optional(entry, "op"),
                Math.max(retain, 0));
    }

    private static Map<String, ColumnType> types(Setting setting) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        setting.entries().forEach((column, type) -> types.put(column, type(type)));
        return types;
    }

    private static ColumnType type(Setting setting) {
        String name = setting.text();
        return ColumnType.parse(name)
                .orElseThrow(() -> setting.wrong("Unknown type '" + name + "'. "
                        + Spelling.nearest(name, ColumnType.scalarNames())
                                .map(nearest -> "Did you mean '" + nearest + "'?")
                                .orElse("The types are " + String.join(", ", ColumnType.scalarNames())
                                        + " and list<...> of these")));
    }

    private List<Source> sources(Setting setting, CsvOptions options) {
        List<Source> sources = new ArrayList<>();
        for (Setting item : setting.items()) {
            Source source = source(item, options);
            if (sources.contains(source)) {
                throw item.wrong("The source '" + source.name() + "' is given twice");
            }
            sources.add(source);
        }
        if (sources.isEmpty()) {
            throw setting.expected("at least one file, folder, glob or stream");
        }
        return List.copyOf(sources);
    }

    private Source source(Setting setting, CsvOptions options) {
        if (!setting.isMapping()) {
            return new FileSet(setting.text(), path(setting), null, options);
        }
        List<String> keys = new ArrayList<>(List.of("path", "format", "follow", "disorder", "csv", "movedFrom"));
        for (SourceKind kind : ServiceLoader.load(SourceKind.class, SourceKind.class.getClassLoader())) {
            if (setting.find(kind.key()).isPresent()) {
                return kind.read(setting);
            }
            keys.add(kind.key());
        }
        setting.allow(keys.toArray(String[]::new));
        return new FileSet(
                setting.get("path").text(),
                path(setting.get("path")),
                optional(setting, "format"),
                setting.find("csv").map(options::with).orElse(options),
                setting.find("follow").map(Setting::flag).orElse(false),
                setting.find("disorder").map(Setting::millis).orElse(0L),
                optional(setting, "movedFrom"));
    }

    private String path(Setting setting) {
        try {
            return Paths.beside(file, setting.expandedText()).toString();
        } catch (IllegalArgumentException wrong) {
            throw setting.expected("a path");
        }
    }

    private static void allow(Setting entry, String... ownKeys) {
        entry.allow(Stream.concat(Stream.of(ownKeys), TABLE_KEYS.stream()).toArray(String[]::new));
    }

    private static @Nullable String optional(Setting entry, String key) {
        return entry.find(key).map(Setting::text).orElse(null);
    }
}
