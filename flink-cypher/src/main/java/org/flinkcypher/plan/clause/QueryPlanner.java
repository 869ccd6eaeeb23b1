package org.flinkcypher.plan.clause;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.SortColumn;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.plan.physical.QueryPlan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Target;

/** Plans a whole query. With bindings, it is a subquery correlated on the table of parameters. */
public final class QueryPlanner {
    private QueryPlanner() {}

    public static QueryPlan plan(
            Query query,
            List<Type> columnTypes,
            Map<String, Variable> bindingVariables,
            Target target,
            Variables variables) {
        Catalog catalog = new Catalog(query, target, variables);
        Optional<TableSchema> bindings =
                target.schema().tables(TableSchema.Kind.BINDINGS).stream().findFirst();
        List<Variable> returned =
                query.columns().stream().map(Query.Column::variable).toList();
        Rows rows = new ClausePlanner(catalog)
                .plan(
                        bindings.map(table -> bindingRows(catalog, table, bindingVariables))
                                .orElseGet(() -> Rows.unit(catalog)),
                        query.clauses(),
                        Demand.of(Demand.Use.ROWS, returned));
        rows = TimedValues.withheldUntilFirstSnapshot(rows);
        List<Query.Column> columns = new ArrayList<>();
        for (Query.Column column : query.columns()) {
            Variable result = catalog.fresh(column.name(), columnTypes.get(columns.size()));
            rows = Entities.whole(rows, column.variable()).as(result);
            columns.add(new Query.Column(column.name(), result));
        }
        List<Node.SortKey> keys =
                rows.order().loose() ? List.of() : rows.order().keys();
        List<Node.SortKey> order = target.continuous() || keys.isEmpty()
                ? List.of()
                : Stream.concat(rows.nesting().keys().stream().map(key -> new Node.SortKey(key, false)), keys.stream())
                        .toList();
        List<SortColumn> sorted = keys.stream()
                .takeWhile(key -> returned.contains(key.variable()))
                .map(key -> new SortColumn(returned.indexOf(key.variable()), key.descending()))
                .toList();
        Variable binding = bindings.isPresent() ? catalog.fresh("parameters", Type.MAP) : null;
        return new QueryPlan(
                binding == null ? rows.plan() : withParameters(rows, bindings.orElseThrow(), binding),
                columns,
                binding,
                order,
                sorted,
                catalog.estimator());
    }

    private static Rows bindingRows(Catalog catalog, TableSchema table, Map<String, Variable> parameters) {
        Variable id = catalog.fresh("binding", Type.INTEGER);
        Map<Variable, Field> fields = new LinkedHashMap<>(Map.of(id, Field.ID));
        parameters.forEach((name, variable) -> fields.put(variable, Field.property(name)));
        Plan scan = Plan.scan(table.name(), fields);
        return new Rows(
                catalog,
                scan,
                new Rows.Nesting(List.of(id), scan, List.of(), false),
                Rows.Order.SINGLE_ROW,
                Facts.NONE);
    }

    /** The parameters join the rows last, so that no step carries them all. */
    private static Plan withParameters(Rows rows, TableSchema table, Variable parameters) {
        List<Variable> keys = rows.nesting().keys();
        return new Joining(Node.Role.JOIN, "bindings")
                .onIds(keys)
                .of(
                        rows.plan(),
                        Plan.scan(table.name(), ImmutableMap.of(keys.get(0), Field.ID, parameters, Field.PROPERTIES)));
    }
}
