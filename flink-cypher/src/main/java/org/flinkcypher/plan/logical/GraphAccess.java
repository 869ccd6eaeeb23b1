package org.flinkcypher.plan.logical;

import java.util.List;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;

/** Tells which expressions take an operator to answer, because they read the graph or a running clock. */
public final class GraphAccess {
    private static final Set<String> ENDPOINT_FUNCTIONS = Set.of("startnode", "endnode");

    private GraphAccess() {}

    public static boolean occursIn(Expression expression) {
        return Expressions.contains(
                expression,
                part -> part instanceof Expression.Subquery
                        || isEndpoint(part)
                        || isClock(part)
                        || derivesForEachItem(part));
    }

    public static boolean isEndpoint(Expression expression) {
        return expression instanceof Expression.Call call && ENDPOINT_FUNCTIONS.contains(call.function());
    }

    public static boolean isClock(Expression expression) {
        return expression instanceof Expression.Operate e && e.operation() == Operation.NOW;
    }

    /** What {@code datetime()} is in a plan, for some milliseconds. */
    public static Expression datetimeAt(Expression millis) {
        return new Expression.Call(
                "datetime", new Expression.Operate(Operation.MAP, new Expression.Literal("epochMillis"), millis));
    }

    /** Whether this is a list expression whose items must become rows. */
    public static boolean occursForEachItem(Expression expression) {
        return perItem(expression).stream().anyMatch(GraphAccess::occursIn) || derivesForEachItem(expression);
    }

    /** Whether this reads a field that operators add to an element's rows. A list's items lack those. */
    public static boolean isDerivedField(Expression expression) {
        return expression instanceof Expression.Operate e
                && (e.operation() == Operation.IN_NODE_SET || e.operation() == Operation.CLOCK_READING);
    }

    private static boolean derivesForEachItem(Expression loop) {
        return perItem(loop).stream().anyMatch(part -> Expressions.contains(part, GraphAccess::isDerivedField));
    }

    /** The parts of a list expression that are evaluated for each item; none for other expressions. */
    public static List<Expression> perItem(Expression expression) {
        if (expression instanceof Expression.Comprehension e) {
            return List.of(e.filter(), e.result());
        } else if (expression instanceof Expression.Quantified e) {
            return List.of(e.predicate());
        }
        return expression instanceof Expression.Reduce e ? List.of(e.step()) : List.of();
    }
}
