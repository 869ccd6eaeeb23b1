package org.flinkcypher.plan.clause;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.TimedValueSpec;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.semantics.Types;

/** Plans any use of the running clock that is no {@link org.flinkcypher.plan.rows.ClockComparison}. */
final class TimedValues {
    private TimedValues() {}

    /** Whether an expression needs the clock's value, and not only the outcomes of comparisons inside it. */
    static boolean readsClock(Expression expression) {
        return GraphAccess.isClock(expression)
                || (!GraphAccess.occursForEachItem(expression)
                        && Expressions.children(expression).stream()
                                .anyMatch(operand -> !isComparison(operand) && readsClock(operand)));
    }

    private static boolean isComparison(Expression expression) {
        return expression instanceof Operate e && e.operation().isComparison();
    }

    /** @param expression needs no operator but for the clock */
    static Lowered plan(Rows rows, Expression expression) {
        Catalog catalog = rows.catalog();
        Variable now = catalog.fresh("now", Type.INTEGER);
        Expression written = Expressions.rewrite(
                expression, part -> GraphAccess.isClock(part) ? new Read(now) : withoutMap(part, now));
        Lowered lowered = Entities.lower(rows, written);
        ClockProbes probes = new ClockProbes(lowered.value(), now);
        Variable value = catalog.fresh("", Types.of(expression).mayHoldEntity() ? Type.ANY : Types.of(expression));
        Variable failure = catalog.fresh("", Type.STORED);
        Node.TimedValue timed = new Node.TimedValue(
                ExpressionText.of(lowered.value()) + ": " + probes.pace().cost,
                now,
                lowered.value(),
                probes.probe(),
                probes.flipsOnly(),
                rows.target().every(),
                value,
                failure);
        return new Lowered(
                lowered.rows().with(lowered.rows().plan().timed(timed)),
                new Case(List.of(EarlyTests.raise(failure, written)), List.of(new Read(value)), Expression.NULL));
    }

    /**
     * The initial graph has no time, so an answer that needs the clock's value, and not only comparisons with it, would be wrong
     * there. Its rows then wait for the first snapshot.
     */
    static Rows withheldUntilFirstSnapshot(Rows result) {
        if (Streams.stream(Traverser.forGraph(Plan::inputs).depthFirstPreOrder(result.plan()))
                .noneMatch(plan -> plan.node() instanceof Node.TimedValue timed
                        && timed.flipsOnly().equals(Expression.FALSE))) {
            return result;
        }
        Catalog catalog = result.catalog();
        Variable now = catalog.fresh("now", Type.INTEGER);
        Variable started = catalog.fresh("started", Type.BOOLEAN);
        Expression hasTime = new Operate(Operation.GREATER, new Read(now), new Literal(TimedValueSpec.EARLIEST));
        Node.TimedValue waiting = new Node.TimedValue(
                "holds the answer back until the first snapshot",
                now,
                hasTime,
                hasTime,
                Expression.FALSE,
                result.target().every(),
                started,
                catalog.fresh("", Type.STORED));
        return result.with(result.plan().timed(waiting).filter(new Read(started), 1));
    }

    /** A probe is evaluated many times for each row, and a map of fields is slow to read. */
    private static Expression withoutMap(Expression part, Variable now) {
        return part.equals(GraphAccess.datetimeAt(new Read(now)))
                ? new Expression.Call("datetime.fromepochmillis", new Read(now))
                : part;
    }
}
