package org.flinkcypher.plan.logical;

import java.util.ArrayList;
import java.util.List;
import org.flinkcypher.function.DeferredFailure;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Origin;
import org.flinkcypher.ir.Variable;

/**
 * Lets a condition that can fail be tested before its row is known to match. A row on which it fails passes, and carries
 * the {@linkplain DeferredFailure failure} in a variable, which is raised once the row has become a match.
 */
public final class EarlyTests {
    private EarlyTests() {}

    /** Whether an expression gives the same wherever a plan evaluates it, and needs no operator of its own. */
    public static boolean isMovable(Expression expression) {
        return !GraphAccess.occursIn(expression) && !Safety.isRandom(expression);
    }

    /** True where the condition holds or fails. */
    public static Expression mayHold(Expression condition) {
        return Safety.isSafePredicate(condition)
                ? condition
                : new Operate(Operation.TRY, asBoolean(condition), Expression.TRUE);
    }

    /** The same value, which fails unless it is a boolean or null. */
    public static Expression asBoolean(Expression condition) {
        return Safety.isBoolean(condition) ? condition : new Operate(Operation.AND, condition, Expression.TRUE);
    }

    /** Null unless an expression over columns fails. */
    public static Expression failureOf(Expression lowered, List<Variable> nodes) {
        List<Expression> operands = new ArrayList<>(List.of(lowered));
        nodes.forEach(node -> operands.add(new Read(node)));
        return new Operate(Operation.FAILURE, operands);
    }

    /** A condition that holds where there is no failure, and otherwise raises it at its place in the query's text. */
    public static Expression raise(Variable failure, Expression written) {
        Expression value = new Read(failure);
        Expression site = new Operate(Operation.INDEX, value, new Literal(0L));
        List<Expression> cases = new ArrayList<>(List.of(new Operate(Operation.IS_NULL, value)));
        List<Expression> results = new ArrayList<>(List.of(Expression.TRUE));
        DeferredFailure.sites(written).forEach((name, part) -> {
            if (!Safety.isSafe(part)) {
                cases.add(new Operate(Operation.EQUAL, site, new Literal(name)));
                results.add(raiseAt(part, value));
            }
        });
        return new Expression.Case(cases, results, raiseAt(written, value));
    }

    private static Expression raiseAt(Expression part, Expression failure) {
        return new Origin(Origin.of(part)).give(new Operate(Operation.RAISE, failure));
    }
}
