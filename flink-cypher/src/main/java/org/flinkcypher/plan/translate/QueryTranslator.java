package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.QueryPlan;
import org.flinkcypher.plan.logical.Variables;

/** Translates a whole query. With bindings, it is a subquery correlated on the table of parameters. */
public final class QueryTranslator {
    private QueryTranslator() {}

    public static QueryPlan translate(
            Query query,
            List<Type> columnTypes,
            Map<String, Variable> bindingVariables,
            Target target,
            Variables variables) {
        Catalog catalog = new Catalog(query, target, variables);
        Optional<TableSchema> bindings =
                target.schema().tables(TableSchema.Kind.BINDINGS).stream().findFirst();
        Frame frame = bindings.map(table -> bindingRows(catalog, table, bindingVariables))
                .orElseGet(() -> Frame.unit(catalog));
        Set<Variable> returned =
                query.columns().stream().map(Query.Column::variable).collect(Collectors.toSet());
        ClauseTranslator.translate(frame, query.clauses(), new Demand(Demand.Use.ROWS, returned));

        List<Query.Column> columns = new ArrayList<>();
        for (Query.Column column : query.columns()) {
            Expression value = Entities.whole(frame, column.variable());
            Variable result = catalog.fresh(column.name(), columnTypes.get(columns.size()));
            frame.plan = frame.plan.let(result, value);
            columns.add(new Query.Column(column.name(), result));
        }
        List<Node.SortKey> order = new ArrayList<>();
        if (!target.continuous() && !frame.looselyOrdered && !frame.order.isEmpty()) {
            frame.keys.forEach(key -> order.add(new Node.SortKey(key, false)));
            order.addAll(frame.order);
        }
        Variable binding = bindings.map(table -> addBinding(frame, table)).orElse(null);
        return new QueryPlan(frame.plan, columns, binding, order, sortedColumns(query, frame));
    }

    private static List<SortColumn> sortedColumns(Query query, Frame frame) {
        List<Variable> returned =
                query.columns().stream().map(Query.Column::variable).toList();
        return frame.order.stream()
                .takeWhile(key -> !frame.looselyOrdered && returned.contains(key.variable()))
                .map(key -> new SortColumn(returned.indexOf(key.variable()), key.descending()))
                .toList();
    }

    private static Frame bindingRows(Catalog catalog, TableSchema table, Map<String, Variable> parameters) {
        Variable id = catalog.fresh("binding", Type.INTEGER);
        Map<Variable, Field> fields = new LinkedHashMap<>(Map.of(id, Field.ID));
        parameters.forEach((name, variable) -> fields.put(variable, Field.property(name)));
        Frame frame = new Frame(catalog, Plan.scan(table.name(), fields));
        frame.keys = List.of(id);
        frame.singleRow = true;
        frame.anchored = true;
        return frame;
    }

    /** The parameters join the rows last, so that no step carries them all. */
    private static Variable addBinding(Frame frame, TableSchema table) {
        Variable parameters = frame.catalog.fresh("parameters", Type.MAP);
        Map<Variable, Field> fields = new LinkedHashMap<>(Map.of(frame.keys.get(0), Field.ID));
        fields.put(parameters, Field.PROPERTIES);
        frame.plan = new Joining(Node.Role.JOIN, "bindings")
                .onIds(frame.keys)
                .of(frame.plan, Plan.scan(table.name(), fields));
        return parameters;
    }
}
