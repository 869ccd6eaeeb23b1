package org.flinkcypher.plan.rule;

import java.util.List;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Query;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;

/**
 * A continuous query retracts a row by computing it again, which a random value does not allow. Such values are safe
 * only where they are drawn once: in {@code SKIP} and {@code LIMIT}, and in rows that nothing can change.
 */
final class RandomCalls {
    private RandomCalls() {}

    static void refuseWhereRowsChange(Query query, boolean hasBindings) {
        boolean rowsChange = hasBindings;
        for (Clause clause : query.clauses()) {
            List<Expression> expressions = Clauses.expressions(List.of(clause));
            rowsChange |= holdsMatch(clause) || expressions.stream().anyMatch(GraphAccess::occursIn);
            if (rowsChange && !(clause instanceof Clause.Slice)) {
                expressions.forEach(expression -> Expressions.walk(expression, part -> refuseIfRandom(part, query)));
            }
        }
    }

    private static boolean holdsMatch(Clause clause) {
        boolean[] found = {false};
        Clauses.walk(
                List.of(clause),
                inner -> found[0] |= inner instanceof Clause.Match
                        || inner instanceof Clause.Components
                        || inner instanceof Clause.HeldFor
                        || inner instanceof Clause.CheapestPath);
        return found[0];
    }

    private static void refuseIfRandom(Expression expression, Query query) {
        if (expression instanceof Expression.Call call && Safety.isRandomCall(call)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "In a continuous query, " + call.function() + "() cannot be used on rows that depend on the graph,"
                            + " the clock or bindings: its value could not be retracted",
                    query.positions().get(call));
        }
    }
}
