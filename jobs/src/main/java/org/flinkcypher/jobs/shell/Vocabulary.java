package org.flinkcypher.jobs.shell;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;

/** The names that a graph uses. */
public record Vocabulary(Set<String> labels, Set<String> types, Set<String> properties) {

    /** Asks the graph itself where its rows bring names that its schema does not list. */
    static Vocabulary of(GraphSchema schema, Engine engine) {
        Vocabulary names = new Vocabulary(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
        for (TableSchema table : schema.tables()) {
            (table.kind() == TableSchema.Kind.RELATIONSHIPS ? names.types : names.labels).addAll(table.labels());
            names.properties.addAll(table.properties().keySet());
        }
        if (schema.tables().stream().anyMatch(TableSchema::ownLabels)) {
            ask(engine, "MATCH (n) UNWIND labels(n) AS name RETURN DISTINCT name", names.labels);
            ask(engine, "MATCH ()-[r]->() RETURN DISTINCT type(r)", names.types);
        }
        if (schema.tables().stream().anyMatch(TableSchema::open)) {
            ask(engine, "MATCH (n) UNWIND keys(n) AS name RETURN DISTINCT name", names.properties);
            ask(engine, "MATCH ()-[r]->() UNWIND keys(r) AS name RETURN DISTINCT name", names.properties);
        }
        return names;
    }

    private static void ask(Engine engine, String query, Set<String> names) {
        engine.firstColumn(query, Map.of()).forEach(name -> names.add((String) name));
    }
}
