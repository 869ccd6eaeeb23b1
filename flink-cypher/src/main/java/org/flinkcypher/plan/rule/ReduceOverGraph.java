package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.Position;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Query;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Variables;
import org.jspecify.annotations.Nullable;

/**
 * Reads the graph for all items first, so that the fold itself is a plain expression.
 *
 * <pre>
 * Before: reduce(t = 0, x IN list | t + graph(x))
 * After:  reduce(t = 0, pair IN [x IN list | [x, graph(x)]] | t + pair[1])
 * </pre>
 */
final class ReduceOverGraph {
    private static final int MOST_STEPS = 10;
    private static final int LARGEST_UNROLLED = 100;

    private final Query query;
    private final Variables variables;

    ReduceOverGraph(Query query, Variables variables) {
        this.query = query;
        this.variables = variables;
    }

    Expression apply(Reduce reduce) {
        if (!GraphAccess.occursIn(reduce.step())) {
            return reduce;
        }
        boolean readsAccumulator = Expressions.contains(
                reduce.step(),
                part -> part instanceof Subquery && Expressions.variables(part).contains(reduce.accumulator()));
        if (readsAccumulator
                && reduce.list() instanceof Literal list
                && list.value() instanceof List<?> items
                && items.size() <= MOST_STEPS
                && Expressions.size(reduce) <= LARGEST_UNROLLED) {
            return unrolled(reduce, items);
        }
        Variable tuple = variables.fresh("", Type.listOf(Type.ANY));
        List<Expression> parts = new ArrayList<>(List.of(new Read(reduce.item())));
        Expression step = extract(reduce.step(), reduce, tuple, parts);
        Expression tuples = new Comprehension(
                reduce.item(), reduce.list(), Expression.TRUE, new Operate(Operation.LIST, List.copyOf(parts)));
        return new Reduce(reduce.accumulator(), reduce.initial(), tuple, tuples, step);
    }

    /** A graph that is read by the accumulator is read one step after another, so the steps must be known. */
    private Expression unrolled(Reduce reduce, List<?> items) {
        Expression value = reduce.initial();
        for (Object item : items) {
            Variable before = variables.fresh(reduce.accumulator().name(), Type.ANY);
            // A subquery may match the item or group by it, which takes a variable.
            Variable name = variables.fresh(reduce.item().name(), reduce.item().type());
            Expression step = Expressions.substitute(
                    reduce.step(), Map.of(reduce.accumulator(), new Read(before), reduce.item(), new Read(name)));
            value = naming(before, value, naming(name, new Literal(item), step));
        }
        return value;
    }

    private static Expression naming(Variable name, Expression value, Expression body) {
        return new Operate(
                Operation.INDEX,
                new Comprehension(name, new Operate(Operation.LIST, value), Expression.TRUE, body),
                new Literal(0L));
    }

    /** Moves the largest parts that do not read the accumulator into the tuple. */
    private Expression extract(Expression expression, Reduce reduce, Variable tuple, List<Expression> parts) {
        if (!GraphAccess.occursIn(expression)) {
            return Expressions.substitute(expression, Map.of(reduce.item(), entry(tuple, 0)));
        }
        if (!Expressions.variables(expression).contains(reduce.accumulator())) {
            parts.add(expression);
            return entry(tuple, parts.size() - 1);
        }
        if (Expressions.children(expression).isEmpty()
                || GraphAccess.isEndpoint(expression)
                || GraphAccess.occursForEachItem(expression)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "A pattern or subquery that reads the accumulator of reduce() is not supported, except over a constant list of at most "
                            + MOST_STEPS + " items",
                    position(expression));
        }
        return Expressions.mapChildren(expression, child -> extract(child, reduce, tuple, parts));
    }

    private @Nullable Position position(Expression expression) {
        List<Position> found = new ArrayList<>();
        Expressions.walk(expression, part -> {
            Position position = part instanceof Subquery subquery
                    ? subquery.position()
                    : query.positions().get(part);
            if (position != null) {
                found.add(position);
            }
        });
        return found.isEmpty() ? null : found.get(0);
    }

    private static Expression entry(Variable tuple, long index) {
        return new Operate(Operation.INDEX, new Read(tuple), new Literal(index));
    }
}
