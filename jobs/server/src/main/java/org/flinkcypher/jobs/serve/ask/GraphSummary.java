package org.flinkcypher.jobs.serve.ask;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.value.ValueKind;

/**
 * The labels and relationship types of a graph as it is now. Properties are those of its definition and of some of its elements.
 *
 * @param links which labels the relationships of each type join
 */
public record GraphSummary(SortedMap<String, Group> labels, SortedMap<String, Group> types, Set<Link> links) {
    static final Duration LIFETIME = Duration.ofSeconds(2);
    private static final int SAMPLE = 200;
    private static final int MOST_GROUPS_SAMPLED = 200;

    /** @param properties each with the name of its type, as APOC spells it */
    public record Group(long count, SortedMap<String, String> properties) {}

    public record Link(String from, String type, String to) {}

    static GraphSummary of(GraphSchema schema, OneOffQueries queries) {
        GraphSummary summary = new GraphSummary(new TreeMap<>(), new TreeMap<>(), new LinkedHashSet<>());
        Patience patience = queries.patience(null, () -> false);
        try (OneOffQueries.Transaction reading = queries.begin()) {
            Function<String, List<List<Object>>> ask =
                    query -> reading.run(query, Map.of(), null, patience).distinctRows();
            ask.apply(
                            "MATCH (n) WITH labels(n) AS labels, count(*) AS nodes UNWIND labels AS label RETURN label, sum(nodes)")
                    .forEach(row ->
                            summary.labels.put((String) row.get(0), new Group((Long) row.get(1), new TreeMap<>())));
            ask.apply("MATCH ()-[r]->() RETURN type(r), count(*)")
                    .forEach(row ->
                            summary.types.put((String) row.get(0), new Group((Long) row.get(1), new TreeMap<>())));
            schema.tables().forEach(table -> summary.addDefined(table, schema));
            if (schema.tables().stream().anyMatch(TableSchema::ownLabels)) {
                ask.apply("MATCH (a)-[r]->(b) WITH DISTINCT labels(a) AS starts, type(r) AS type, labels(b) AS ends"
                                + " UNWIND starts AS from UNWIND ends AS to RETURN DISTINCT from, type, to")
                        .forEach(row -> summary.links.add(
                                new Link((String) row.get(0), (String) row.get(1), (String) row.get(2))));
            }
            sample(summary.labels, "MATCH (e:%s)", ask);
            sample(summary.types, "MATCH ()-[e:%s]->()", ask);
        }
        return summary;
    }

    private void addDefined(TableSchema table, GraphSchema schema) {
        boolean isEdges = table.kind() == TableSchema.Kind.RELATIONSHIPS;
        for (String name : table.labels()) {
            Group group = (isEdges ? types : labels).computeIfAbsent(name, unused -> new Group(0, new TreeMap<>()));
            table.properties().keySet().forEach(property -> group.properties().putIfAbsent(property, "ANY"));
            for (String from : isEdges ? schema.table(table.from()).labels() : List.<String>of()) {
                schema.table(table.to()).labels().forEach(to -> links.add(new Link(from, name, to)));
            }
        }
    }

    private static void sample(Map<String, Group> groups, String match, Function<String, List<List<Object>>> ask) {
        groups.entrySet().stream()
                .filter(group -> group.getValue().count() > 0)
                .limit(MOST_GROUPS_SAMPLED)
                .forEach(group -> {
                    String name = "`" + group.getKey().replace("`", "``") + "`";
                    // A remainder spreads the sample, and spares the limit a look at every element.
                    long step = 1 + group.getValue().count() / (4 * SAMPLE);
                    for (List<Object> row : ask.apply(match.formatted(name) + " WHERE id(e) % " + step
                            + " = 0 WITH e LIMIT " + SAMPLE + " RETURN properties(e)")) {
                        ((Map<?, ?>) row.get(0))
                                .forEach((property, value) ->
                                        group.getValue().properties().put((String) property, typeOf(value)));
                    }
                });
    }

    private static String typeOf(Object value) {
        ValueKind kind = ValueKind.of(value);
        return (kind == ValueKind.DECIMAL ? ValueKind.FLOAT : kind).name();
    }
}
