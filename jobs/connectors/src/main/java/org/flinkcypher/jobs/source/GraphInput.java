package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.GraphSource;
import org.flinkcypher.api.PropertyNames;
import org.flinkcypher.api.Savepoint;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.Samples;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.flinkcypher.jobs.source.reader.SavedFolders;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --graph} names: a definition, an element log, an edge list, a snapshot, or a neo4j-admin import folder.
 * Opening it, and adding its sources to a job, raise {@link DefinitionException} and {@link BadDataException}.
 */
public final class GraphInput {
    private final StartSnapshot start;
    private final BoundGraph bound;
    private final GraphSchema schema;
    private final List<String> warnings = new ArrayList<>();

    private final boolean whole;
    private @Nullable Savepoint savepoint;

    private GraphInput(GraphDefinition definition, @Nullable List<String> queries, boolean follows) {
        start = StartSnapshot.of(definition);
        SourceFiles files = new SourceFiles(definition, !follows);
        BoundGraph plain = new BoundGraph(definition, files, start, Map.of());
        plain.check();
        if (queries == null) {
            bound = plain;
            schema = schemaWithHints(table -> null);
        } else {
            GraphSchema untyped = start.schema(plain.schemas(table -> Set.of()));
            Map<String, Set<String>> asked = PropertyNames.byTable(queries, untyped);
            bound = new BoundGraph(definition, files, start, asked);
            schema = schemaWithHints(table -> asked.getOrDefault(table, Set.of()));
            bound.tables().forEach(table -> warnings.addAll(table.respellings()));
        }
        bound.tables().forEach(table -> start.checkKey(table).ifPresent(warnings::add));
        warnings.addAll(bound.skippedFiles());
        warnings.addAll(files.unfinished());
        whole = files.unfinished().isEmpty();
        warnOfImpliedLabels(definition);
    }

    private GraphSchema schemaWithHints(Function<String, @Nullable Set<String>> typed) {
        return new GraphSchema(start.schema(bound.schemas(typed)).tables(), bound.hints(typed));
    }

    /** For a job that answers these queries once. */
    public static GraphInput open(String graph, @Nullable String bindingsFile, List<String> queries) {
        return open(graph, bindingsFile, queries, false);
    }

    /**
     * For a job that runs these queries. Only the CSV columns that they name are looked through for their types.
     *
     * @param follows whether the job goes on reading followed folders
     */
    public static GraphInput open(String graph, @Nullable String bindingsFile, List<String> queries, boolean follows) {
        GraphDefinition definition = Definitions.of(graph);
        return new GraphInput(
                bindingsFile == null ? definition : Definitions.withBindings(definition, bindingsFile),
                queries,
                follows);
    }

    /** For any query: all columns have their types, and there are no bindings. */
    public static GraphInput open(String graph) {
        return new GraphInput(Definitions.withoutBindings(Definitions.of(graph)), null, false);
    }

    /** The same for a job that goes on reading followed folders. */
    public static GraphInput openToFollow(String graph) {
        return new GraphInput(Definitions.withoutBindings(Definitions.of(graph)), null, true);
    }

    /** Makes {@link #graph} the one that goes on from a savepoint, in which a folder that has moved finds its position. */
    public void resumeFrom(Savepoint from) {
        savepoint = from;
    }

    /** By table, the columns of its key, where they are known. */
    public Map<String, List<String>> keys() {
        Map<String, List<String>> keys = start.keys();
        bound.tables().forEach(table -> keys.put(table.definition().name(), table.keyNames()));
        return keys;
    }

    /** Sets of relationship tables that all hold the same rows, of which each is visible in the table that has its nodes. */
    public List<Set<String>> alternatives() {
        return bound.alternatives();
    }

    /** False if a file that is still being written is left out, wholly or in part. */
    public boolean isWhole() {
        return whole;
    }

    public boolean readsOnlyFiles() {
        return bound.readsOnlyFiles();
    }

    public GraphSchema schema() {
        return schema;
    }

    /** The graph, whose sources fail at the first bad record. */
    public Graph graph() {
        return graph(BadRecords.FAIL);
    }

    public Graph graph(BadRecords badRecords) {
        List<GraphSource> sources = MergingSource.merged(bound.sources(badRecords)).stream()
                .map(source -> source instanceof LogSource log && start.stored() != null
                        ? log.after(start.stored().topics())
                        : source)
                .toList();
        Graph graph = start.graph(
                schema, bound.settings(), savepoint == null ? sources : SavedFolders.match(sources, savepoint));
        return new Graph(graph.schema(), graph.settings(), graph.sources(), bound.signatures())
                .sampled(start.stored() == null ? bound.samples() : Samples.NONE);
    }

    /** What may not be as the user meant it. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private void warnOfImpliedLabels(GraphDefinition definition) {
        List<String> labels = schema.tables(TableSchema.Kind.NODES).stream()
                .flatMap(table -> table.labels().stream())
                .toList();
        for (String label : definition.impliedLabels()) {
            Spelling.nearest(label, labels)
                    .filter(nearest -> !nearest.equals(label))
                    .ifPresent(nearest -> warnings.add(definition.at() + ": No node table has the endpoint label '"
                            + label + "', so its nodes are implied. Did you mean '" + nearest + "'?"));
        }
    }
}
