package org.flinkcypher.plan.logical;

import com.google.common.collect.Iterables;
import java.util.List;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.value.DurationValue;

/** Tells the arithmetic on degrees, constants and the clock that cannot leave its range. */
final class SmallNumbers {
    /** A reading of the clock lies near its deadline, and the farthest of those is this. */
    private static final double FARTHEST_READING = Long.MAX_VALUE / 4.0;

    /** Leaves room for the rounding of the bounds themselves. */
    private static final double LARGEST = Long.MAX_VALUE / 2.0;

    private static final double MOST_RELATIONSHIPS = 1e13;
    private static final double MOST_DAYS = 1e9;
    private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

    private SmallNumbers() {}

    static boolean cannotFail(Expression expression) {
        return magnitude(expression) < LARGEST || isNearNow(expression);
    }

    /** A bound on what is sure to be a number. */
    private static double magnitude(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal.value() instanceof Long whole
                    ? Math.abs((double) whole)
                    : literal.value() instanceof Double real ? Math.abs(real) : UNBOUNDED;
        } else if (expression instanceof Subquery count) {
            return Expressions.isCount(count) && isDegree(count.clauses()) ? MOST_RELATIONSHIPS : UNBOUNDED;
        }
        if (!(expression instanceof Operate e)) {
            return UNBOUNDED;
        }
        List<Expression> operands = e.operands();
        return switch (e.operation()) {
            case NOW, CLOCK_READING -> FARTHEST_READING;
            case ADD, SUBTRACT -> magnitude(operands.get(0)) + magnitude(operands.get(1));
            case MULTIPLY -> magnitude(operands.get(0)) * magnitude(operands.get(1));
            case DIVIDE ->
                operands.get(1) instanceof Literal divisor && magnitude(divisor) < UNBOUNDED
                        ? magnitude(operands.get(0)) / magnitude(divisor)
                        : UNBOUNDED;
            default -> UNBOUNDED;
        };
    }

    private static boolean isDegree(List<Clause> clauses) {
        return clauses.size() == 1
                && clauses.get(0) instanceof Clause.Match match
                && match.isOfSingleHops()
                && match.patterns().size() == 1
                && match.hops().size() == 1;
    }

    /** Whether it is {@code datetime()}, or that and a constant duration. */
    private static boolean isNearNow(Expression expression) {
        if (expression instanceof Operate e
                && (e.operation() == Operation.ADD || e.operation() == Operation.SUBTRACT)) {
            return e.operands().get(0) instanceof Expression.Call now
                    && isNearNow(now)
                    && e.operands().get(1) instanceof Literal amount
                    && amount.value() instanceof DurationValue duration
                    && duration.months() == 0
                    && Math.abs((double) duration.days())
                                    + Math.abs((double) duration.seconds()) / DurationValue.SECONDS_PER_DAY
                            < MOST_DAYS;
        }
        return expression instanceof Expression.Call call
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Operate fields
                && Iterables.getLast(fields.operands(), null) instanceof Operate millis
                && (millis.operation() == Operation.NOW || millis.operation() == Operation.CLOCK_READING)
                && call.equals(GraphAccess.datetimeAt(millis));
    }
}
