package org.flinkcypher.api;

import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.semantics.Binder;
import org.jspecify.annotations.Nullable;

/** Reads a value that is written in Cypher, such as {@code datetime('2031-03-04T10:15Z')} or {@code {since: date('2031-03-04')}}. */
public final class CypherLiteral {
    private CypherLiteral() {}

    /** @throws CypherException unless the text is one expression that reads no parameter, graph or clock */
    public static @Nullable Object parse(String text) {
        List<Clause> clauses = Binder.bind("RETURN (" + text + "\n) AS value").clauses();
        if (clauses.size() == 1
                && clauses.get(0) instanceof Clause.Let let
                && !GraphAccess.occursIn(let.value())
                && !Expressions.contains(let.value(), Expression.Parameter.class::isInstance)) {
            return RowExpression.compile(let.value(), List.of()).evaluate();
        }
        throw new QueryException(
                ErrorCode.INVALID_ARGUMENT,
                "A parameter's value cannot read the graph, the clock or another parameter",
                null);
    }
}
