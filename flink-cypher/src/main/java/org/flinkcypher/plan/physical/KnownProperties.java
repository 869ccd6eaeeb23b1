package org.flinkcypher.plan.physical;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;

/**
 * The store keeps each row of an open table with a map of all its properties. In the indexes of a graph that is kept whole, those
 * that the schema knows have columns of their own, which are many times smaller and quicker, and only the others stay in a map.
 */
final class KnownProperties {
    /** Null where a row has none. No source is ever asked for it. */
    static final Field OTHERS = new Field(Field.Kind.PROPERTIES, "others");

    private KnownProperties() {}

    /** The fields that stand for {@link Field#PROPERTIES} in an index. */
    static List<Field> fields(TableSchema table) {
        return table.properties().isEmpty() || table.kind() == TableSchema.Kind.BINDINGS
                ? List.of(Field.PROPERTIES)
                : Stream.concat(table.properties().keySet().stream().map(Field::property), Stream.of(OTHERS))
                        .toList();
    }

    /** One of those, from the map of all properties. */
    static Expression takenFrom(Expression all, Field field, TableSchema table) {
        return field.equals(OTHERS)
                ? new Operate(
                        Operation.OTHER_ENTRIES,
                        all,
                        new Literal(List.copyOf(table.properties().keySet())))
                : new Expression.Property(all, field.property());
    }

    /** Of an index's columns, the one with the map that holds any property without a column. */
    static int mapAmong(List<Field> held) {
        return Iterables.indexOf(held, field -> field.kind() == Field.Kind.PROPERTIES);
    }

    /** A property, or the map of all, that has no column among those held. Like any row's map, it may have null entries. */
    static Expression madeOf(Field field, List<Field> held, List<Variable> columns) {
        Expression map = new Read(columns.get(mapAmong(held)));
        if (field.kind() == Field.Kind.PROPERTY) {
            return new Expression.Property(map, field.property());
        }
        List<Expression> entries = new ArrayList<>();
        for (int column = 0; column < held.size(); column++) {
            if (held.get(column).kind() == Field.Kind.PROPERTY) {
                entries.addAll(List.of(new Literal(held.get(column).property()), new Read(columns.get(column))));
            }
        }
        return new Operate(
                Operation.MERGE_MAPS,
                new Expression.Call("coalesce", map, new Literal(Map.of())),
                new Operate(Operation.MAP, entries));
    }
}
