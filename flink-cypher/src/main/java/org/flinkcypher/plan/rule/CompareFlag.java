package org.flinkcypher.plan.rule;

import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.Safety;

/**
 * Spells out a condition that is a boolean property, which then cannot fail and can be sought.
 *
 * <pre>
 * Before: WHERE a.flagged AND NOT b.flagged
 * After:  WHERE a.flagged = true AND NOT (b.flagged = true)
 * </pre>
 */
final class CompareFlag implements ExpressionRule {
    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        if (expression instanceof Operate e
                && Set.of(Operation.AND, Operation.OR, Operation.NOT).contains(e.operation())
                && e.operands().stream().anyMatch(operand -> isFlag(operand, surroundings))) {
            return Expressions.mapChildren(e, operand -> compared(operand, surroundings));
        }
        return expression;
    }

    /** For a whole condition. */
    static Expression compared(Expression condition, Surroundings surroundings) {
        return isFlag(condition, surroundings) ? new Operate(Operation.EQUAL, condition, Expression.TRUE) : condition;
    }

    private static boolean isFlag(Expression expression, Surroundings surroundings) {
        return expression instanceof Property
                && Safety.isSafe(expression)
                && surroundings.typeOf(expression).equals(Type.BOOLEAN);
    }
}
