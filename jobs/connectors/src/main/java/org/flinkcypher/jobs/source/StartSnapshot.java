package org.flinkcypher.jobs.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.flink.core.fs.Path;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.ir.Type;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.definition.Location;
import org.flinkcypher.jobs.definition.Paths;
import org.flinkcypher.jobs.source.file.DataFile;
import org.jspecify.annotations.Nullable;

/** The snapshot from which a definition's tables go on, if it names one. */
record StartSnapshot(@Nullable StoredGraph stored, Location at) {

    static StartSnapshot of(GraphDefinition definition) {
        if (definition.start() == null) {
            return new StartSnapshot(null, definition.at());
        }
        Path folder = new Path(definition.start());
        StoredGraph stored = find(folder)
                .orElseThrow(() -> new DefinitionException(
                        definition.at(),
                        "The start " + Paths.shown(folder) + " is not a folder that 'snapshot' has written"));
        boolean standsAlone = definition.elements().isEmpty()
                && definition.tables().stream().allMatch(table -> table.kind() == TableSchema.Kind.BINDINGS);
        return new StartSnapshot(standsAlone ? stored : stored.continued(), definition.at());
    }

    static Optional<StoredGraph> find(Path folder) {
        try {
            for (StoredGraph.Opener opener :
                    ServiceLoader.load(StoredGraph.Opener.class, StartSnapshot.class.getClassLoader())) {
                Optional<StoredGraph> found = opener.open(folder);
                if (found.isPresent()) {
                    return found;
                }
            }
            return Optional.empty();
        } catch (IOException failed) {
            throw new DataFile(folder, 0).unreadable(failed);
        }
    }

    Optional<TableSchema> table(String name) {
        return tables().stream().filter(table -> table.name().equals(name)).findFirst();
    }

    /** Refuses another key than the start's, and returns a warning where that cannot be told. */
    Optional<String> checkKey(BoundTable table) {
        StoredGraph graph = stored;
        return graph == null || table.definition().key().isEmpty()
                ? Optional.empty()
                : table(table.definition().name())
                        .filter(before -> graph.settings()
                                .getOrDefault(before.name(), TableSettings.GROW_ONLY)
                                .keyed())
                        .flatMap(before -> new StartKeys(graph, before, table).check());
    }

    /** By table, the key columns that the snapshot records. */
    Map<String, List<String>> keys() {
        Map<String, List<String>> keys = new HashMap<>();
        for (TableSchema table : tables()) {
            Objects.requireNonNull(stored).key(table.name()).ifPresent(key -> keys.put(table.name(), key));
        }
        return keys;
    }

    Optional<String> checksum(String table) {
        return table(table).map(unused -> Objects.requireNonNull(stored).checksum(table));
    }

    long completeThrough(String table) {
        return stored != null && table(table).isPresent() ? stored.completeThrough() : Snapshots.INITIAL;
    }

    /** The snapshot's tables and those given, where two of one name are one. */
    GraphSchema schema(List<TableSchema> defined) {
        Map<String, TableSchema> all = new LinkedHashMap<>();
        tables().forEach(table -> all.put(table.name(), table));
        defined.forEach(table -> all.merge(table.name(), table, this::merge));
        return new GraphSchema(List.copyOf(all.values()));
    }

    Graph graph(GraphSchema schema, Map<String, TableSettings> defined, List<GraphSource> later) {
        if (stored == null) {
            return new Graph(schema, defined, later);
        }
        Map<String, TableSettings> settings = new HashMap<>(stored.settings());
        defined.forEach((table, given) -> {
            TableSettings before = settings.put(table, given.withInitialThrough(completeThrough(table)));
            if (before != null && before.keyed() != given.keyed()) {
                throw differs(table, "whether it has a key");
            }
            if (before != null && given.retain() > before.retain()) {
                throw differs(table, "its 'retain', which cannot grow: the start lacks the rows that had expired");
            }
        });
        List<GraphSource> sources = new ArrayList<>(List.of(stored.source()));
        sources.addAll(later);
        return new Graph(schema, settings, sources);
    }

    private List<TableSchema> tables() {
        return stored == null ? List.of() : stored.schema().tables();
    }

    private TableSchema merge(TableSchema before, TableSchema table) {
        if (table.kind() == TableSchema.Kind.IMPLIED_NODES && before.kind() == TableSchema.Kind.NODES) {
            // An endpoint may name a node table that only the snapshot has.
            return before;
        }
        if (before.kind() != table.kind() || !Set.copyOf(before.labels()).equals(Set.copyOf(table.labels()))) {
            throw differs(table.name(), before.kind() == table.kind() ? "its labels" : "whether its nodes are implied");
        }
        Map<String, Type> properties = new LinkedHashMap<>(before.properties());
        table.properties().forEach((name, type) -> properties.merge(name, type, Type::either));
        properties.replaceAll(
                (name, type) -> (table.open() && !table.properties().containsKey(name))
                                || (before.open() && !before.properties().containsKey(name))
                        ? Type.STORED
                        : type);
        return new TableSchema(
                table.name(),
                table.kind(),
                table.labels(),
                before.ownLabels() || table.ownLabels(),
                properties,
                before.open() || table.open(),
                table.from(),
                table.to(),
                before.changing() || table.changing(),
                before.rows() < 0 ? table.rows() : before.rows() + Math.max(table.rows(), 0));
    }

    private DefinitionException differs(String table, String what) {
        return new DefinitionException(at, "The table " + table + " differs from that of the start in " + what);
    }
}
