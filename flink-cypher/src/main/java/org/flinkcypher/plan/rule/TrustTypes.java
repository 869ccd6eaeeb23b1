package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Marks a test of each element of a path as one that cannot fail, where the tables' types guarantee that. The labels and components that
 * spare listing the paths can carry few errors.
 *
 * <pre>
 * Before: all(t IN ts WHERE t.amount / 100.0 &gt; 3)
 * After:  all(t IN ts WHERE try(t.amount / 100.0 &gt; 3, null))
 * </pre>
 */
final class TrustTypes implements ExpressionRule {
    private static final Set<String> OF_TEXT = Set.of("tolower", "toupper", "trim", "size");

    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        return expression instanceof Quantified each
                        && each.item().type().isEntity()
                        && EarlyTests.isMovable(each.predicate())
                        && !Safety.isSafe(each.predicate())
                        && Safety.isSafePredicate(lessTypedCalls(each.predicate(), surroundings))
                ? each.withPredicate(new Operate(Operation.TRY, each.predicate(), Expression.NULL))
                : expression;
    }

    /** With a plain value for each part that cannot fail on its operands' types. */
    private static Expression lessTypedCalls(Expression expression, Surroundings surroundings) {
        Expression plain = Expressions.mapChildren(expression, operand -> lessTypedCalls(operand, surroundings));
        return cannotFail(expression, surroundings)
                        && Expressions.children(plain).stream().allMatch(Safety::isSafe)
                ? new Literal(0L)
                : plain;
    }

    private static boolean cannotFail(Expression expression, Surroundings surroundings) {
        List<Expression> operands = Expressions.children(expression);
        List<Type> types = operands.stream().map(surroundings::typeOf).toList();
        boolean areNumbers = List.of(Type.INTEGER, Type.FLOAT).containsAll(types);
        if (expression instanceof Expression.Call call) {
            return (call.function().equals("tofloat") && areNumbers)
                    || (OF_TEXT.contains(call.function()) && types.equals(List.of(Type.STRING)));
        }
        return areNumbers
                && expression instanceof Operate e
                && switch (e.operation()) {
                    case ADD, SUBTRACT, MULTIPLY -> types.contains(Type.FLOAT);
                    case DIVIDE, MODULO ->
                        operands.get(1) instanceof Literal divisor
                                && divisor.value() instanceof Number number
                                && number.doubleValue() > 0;
                    default -> false;
                };
    }
}
