package org.flinkcypher.plan.physical;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/** The columns of the steps that hold a table's rows for all queries, and so name them by no query's variables. */
final class TableColumns {
    private final BiMap<Field, Variable> variables = HashBiMap.create();

    Variable variable(Field field) {
        return variables.computeIfAbsent(field, unused -> {
            String name = field.kind() == Field.Kind.PROPERTY
                    ? field.property()
                    : field.kind().name().toLowerCase(Locale.ROOT);
            return new Variable(-1 - variables.size(), name, Type.STORED);
        });
    }

    List<Variable> variables(List<Field> fields) {
        return fields.stream().map(this::variable).toList();
    }

    List<Field> fields(Flow flow) {
        return flow.columns().stream()
                .map(column -> Objects.requireNonNull(variables.inverse().get(column)))
                .toList();
    }

    static boolean isEdges(TableSchema table) {
        return table.kind() == TableSchema.Kind.RELATIONSHIPS;
    }

    /** The fields by which a table can have an index. */
    static List<Field> keys(TableSchema table) {
        return isEdges(table) ? List.of(Field.START, Field.END) : List.of(Field.ID);
    }

    /** The order of an index's columns: its key, a relationship's other end, and the rest. */
    static List<Field> keyedBy(Field key, TableSchema table, Collection<Field> fields) {
        return Stream.of(List.of(key), keys(table), fields)
                .flatMap(Collection::stream)
                .distinct()
                .toList();
    }

    /** All that any query can read of a table. */
    static List<Field> all(TableSchema table, GraphSchema schema) {
        List<Field> fields = new ArrayList<>(List.of(Field.ID));
        fields.addAll(
                table.kind() == TableSchema.Kind.IMPLIED_NODES
                        ? List.of(Field.property("id"))
                        : table.valueFields(schema));
        fields.removeAll(List.of(Field.START_KEY, Field.END_KEY));
        if (fields.remove(Field.PROPERTIES)) {
            fields.addAll(KnownProperties.fields(table));
        }
        return fields;
    }
}
