package org.flinkcypher.expression;

import java.util.List;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.semantics.Binder;

/** An expression over the variables a, b and c, and a query that gives its value for parameters of those names. */
record BoundExpression(Expression expression, List<Variable> layout, Query query) {
    static BoundExpression of(String text) {
        Query query = Binder.bind("WITH {v: $a}.v AS a, {v: $b}.v AS b, {v: $c}.v AS c RETURN " + text + " AS value");
        List<Clause.Let> lets =
                query.clauses().stream().map(Clause.Let.class::cast).toList();
        Expression expression = lets.size() > 3
                ? lets.get(3).value()
                : new Expression.Read(query.columns().get(0).variable());
        return new BoundExpression(
                expression, lets.stream().limit(3).map(Clause.Let::variable).toList(), query);
    }

    Object evaluate(Object a, Object b, Object c) {
        return RowExpression.compile(expression, layout).evaluate(a, b, c);
    }
}
