package org.flinkcypher.jobs.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.api.Graph;
import org.flinkcypher.api.PropertyNames;
import org.flinkcypher.error.Spelling;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.jobs.definition.DefinitionException;
import org.flinkcypher.jobs.definition.GraphDefinition;
import org.flinkcypher.jobs.source.mapping.BadRecords;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --graph} names: a definition, an element log, an edge list, a snapshot, or a neo4j-admin import folder.
 * Opening it, and adding its sources to a job, raise {@link DefinitionException} and {@link BadDataException}.
 */
public final class GraphInput {
    private final Start start;
    private final BoundGraph bound;
    private final GraphSchema schema;
    private final List<String> warnings = new ArrayList<>();

    private GraphInput(GraphDefinition definition, @Nullable List<String> queries) {
        start = Start.of(definition);
        SourceFiles files = new SourceFiles(definition);
        BoundGraph plain = new BoundGraph(definition, files, start, Map.of());
        plain.check();
        if (queries == null) {
            bound = plain;
            schema = start.schema(bound.schemas(table -> null));
        } else {
            GraphSchema untyped = start.schema(plain.schemas(table -> Set.of()));
            Map<String, Set<String>> asked = PropertyNames.byTable(queries, untyped);
            bound = new BoundGraph(definition, files, start, asked);
            schema = start.schema(bound.schemas(table -> asked.getOrDefault(table, Set.of())));
            bound.tables().forEach(table -> warnings.addAll(table.respellings()));
        }
        warnings.addAll(bound.skippedFiles());
        warnOfImpliedLabels(definition);
    }

    /** For a job that runs these queries. Only the CSV columns that they name are looked through for their types. */
    public static GraphInput open(String graph, @Nullable String bindingsFile, List<String> queries) {
        GraphDefinition definition = Definitions.of(graph);
        return new GraphInput(
                bindingsFile == null ? definition : Definitions.withBindings(definition, bindingsFile), queries);
    }

    /** For any query: all columns have their types, and there are no bindings. */
    public static GraphInput open(String graph) {
        return new GraphInput(Definitions.withoutBindings(Definitions.of(graph)), null);
    }

    public GraphSchema schema() {
        return schema;
    }

    /** The graph, whose sources fail at the first bad record. */
    public Graph graph() {
        return graph(BadRecords.FAIL);
    }

    public Graph graph(BadRecords badRecords) {
        Graph graph = start.graph(schema, bound.settings(), bound.sources(badRecords));
        return new Graph(graph.schema(), graph.settings(), graph.sources(), bound.signatures());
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
