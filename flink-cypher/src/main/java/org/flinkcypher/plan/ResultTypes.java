package org.flinkcypher.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.semantics.Types;
import org.jspecify.annotations.Nullable;

/** Follows the types of properties to a query's result, so that a sum of decimals leaves as a column of decimals. */
final class ResultTypes {
    private final SchemaUse use;
    private final Map<Variable, Type> types = new HashMap<>();

    private ResultTypes(SchemaUse use) {
        this.use = use;
    }

    /** A column that holds no decimals keeps the type that the query's text gives it. */
    static List<Type> of(Query query, GraphSchema schema) {
        ResultTypes inferred = new ResultTypes(new SchemaUse(query, schema));
        query.clauses().forEach(inferred::add);
        return query.columns().stream()
                .map(Query.Column::variable)
                .map(column -> inferred.typeOf(column).holdsDecimals() ? inferred.typeOf(column) : column.type())
                .toList();
    }

    private void add(Clause clause) {
        if (clause instanceof Clause.Let let) {
            types.put(let.variable(), Types.of(let.value(), this::known));
        } else if (clause instanceof Clause.Unwind unwind) {
            types.put(unwind.item(), Types.item(Types.of(unwind.list(), this::known)));
        } else if (clause instanceof Clause.Aggregate aggregate) {
            for (Clause.Aggregation call : aggregate.aggregations()) {
                Type argument = call.arguments().isEmpty()
                        ? Type.NULL
                        : Types.of(call.arguments().get(0), this::known);
                types.put(call.result(), Types.ofAggregate(call.function(), argument));
            }
        } else if (clause instanceof Clause.Call call) {
            call.body().forEach(this::add);
        } else if (clause instanceof Clause.Union union) {
            for (Clause.Branch branch : union.branches()) {
                branch.clauses().forEach(this::add);
                for (int c = 0; c < branch.results().size(); c++) {
                    types.merge(union.results().get(c), typeOf(branch.results().get(c)), Type::either);
                }
            }
        }
    }

    private Type typeOf(Variable variable) {
        return types.getOrDefault(variable, variable.type());
    }

    private @Nullable Type known(Expression part) {
        return part instanceof Expression.Read read ? types.get(read.variable()) : use.propertyType(part);
    }
}
