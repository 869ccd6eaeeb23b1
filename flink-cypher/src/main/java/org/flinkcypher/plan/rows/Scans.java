package org.flinkcypher.plan.rows;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Plan;

/** Reads nodes and relationships from the tables that can hold them. */
public final class Scans {
    private Scans() {}

    public static Rows nodes(Catalog catalog, Variable node, Set<String> tables, LabelTest labels) {
        Map<Variable, Field> fields = new LinkedHashMap<>(Map.of(node, Field.ID));
        fields.putAll(catalog.fields(node));
        List<Plan> scans = new ArrayList<>();
        for (String name : tables) {
            scans.add(scan(catalog, catalog.target().schema().table(name), node, fields, labels));
        }
        return Rows.of(
                catalog,
                union(scans, fields.keySet()),
                Facts.NONE.withTables(node, tables).withNonNull(List.of(node)));
    }

    /** Relationships between {@code near} and {@code far}. With {@code loopsOnce}, one that is read both ways is so only if its ends differ. */
    public static Rows edges(
            Catalog catalog,
            Variable relationship,
            LabelTest types,
            List<Tables.Way> ways,
            Variable near,
            Variable far,
            boolean loopsOnce) {
        List<Plan> scans = new ArrayList<>();
        Map<Variable, Field> fields = new LinkedHashMap<>(Map.of(near, Field.START));
        fields.put(far, Field.END);
        fields.put(relationship, Field.ID);
        fields.putAll(catalog.fields(relationship));
        for (Tables.Way way : ways) {
            Map<Variable, Field> oriented = new LinkedHashMap<>(fields);
            if (way.reversed()) {
                oriented.put(near, Field.END);
                oriented.put(far, Field.START);
            }
            Plan scan = scan(catalog, way.table(), relationship, oriented, types);
            boolean loopsAreRead = loopsOnce
                    && way.reversed()
                    && way.near().equals(way.far())
                    && ways.contains(new Tables.Way(way.table(), false));
            scans.add(
                    loopsAreRead ? scan.filter(new Operate(Operation.NOT_EQUAL, new Read(near), new Read(far))) : scan);
        }
        return Rows.of(
                catalog,
                union(scans, fields.keySet()),
                Facts.NONE
                        .withNonNull(List.of(relationship, near, far))
                        .withTables(near, Tables.nearEnds(ways))
                        .withTables(
                                far,
                                Tables.nearEnds(
                                        Lists.transform(ways, way -> new Tables.Way(way.table(), !way.reversed())))));
    }

    private static Plan union(List<Plan> scans, Set<Variable> outputs) {
        return scans.size() == 1 ? scans.get(0) : Plan.union(scans, outputs);
    }

    private static Plan scan(
            Catalog catalog, TableSchema table, Variable entity, Map<Variable, Field> fields, LabelTest labels) {
        Map<Variable, Field> stored = new LinkedHashMap<>();
        Map<Variable, Expression> computed = new LinkedHashMap<>();
        fields.forEach((variable, field) -> {
            if (field.equals(Field.LABELS) && !table.ownLabels()) {
                computed.put(variable, new Literal(fixedLabels(table)));
            } else if (field.equals(Field.PROPERTIES) && !table.open()) {
                computed.put(variable, allProperties(catalog, table, stored));
            } else if (field.kind() == Field.Kind.PROPERTY && !table.open() && !holds(table, field.property())) {
                computed.put(variable, Expression.NULL);
            } else {
                stored.put(variable, field);
            }
        });
        Plan rows = Plan.scan(table.name(), stored);
        if (Tables.verdict(labels, table) == null) {
            rows = rows.filter(new HasLabels(new Read(catalog.field(entity, Field.LABELS)), labels));
        }
        return rows.project(computed);
    }

    private static Object fixedLabels(TableSchema table) {
        return table.kind() == TableSchema.Kind.RELATIONSHIPS
                ? table.labels().get(0)
                : table.labels().stream().sorted().toList();
    }

    private static Set<String> properties(TableSchema table) {
        return table.kind() == TableSchema.Kind.IMPLIED_NODES
                ? Set.of("id")
                : table.properties().keySet();
    }

    private static boolean holds(TableSchema table, String property) {
        return properties(table).contains(property);
    }

    private static Expression allProperties(Catalog catalog, TableSchema table, Map<Variable, Field> stored) {
        List<Expression> entries = new ArrayList<>();
        for (String property : properties(table)) {
            Variable value = catalog.fresh(property, Type.STORED);
            stored.put(value, Field.property(property));
            entries.add(new Literal(property));
            entries.add(new Read(value));
        }
        return new Operate(Operation.MAP, entries);
    }
}
