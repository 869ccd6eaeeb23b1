package org.flinkcypher.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.plan.SchemaUse;
import org.flinkcypher.semantics.Binder;

/** Tells a source, before any planning, which properties are worth the work of finding their types. */
public final class PropertyNames {
    private PropertyNames() {}

    /** By table name, the properties that the queries may ask its rows for, whether it has them or not. */
    public static Map<String, Set<String>> byTable(List<String> queries, GraphSchema schema) {
        Map<String, Set<String>> names = new HashMap<>();
        for (String text : queries) {
            try {
                SchemaUse use = new SchemaUse(Binder.bind(text), schema);
                for (Expression.Property property : use.properties()) {
                    for (TableSchema table : use.tables(property.target())) {
                        names.computeIfAbsent(table.name(), unused -> new TreeSet<>())
                                .add(property.key());
                    }
                }
            } catch (QueryException reportedWhenItIsPlanned) {
                // A wrong query reads nothing.
            }
        }
        return names;
    }
}
