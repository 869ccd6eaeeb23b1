package org.flinkcypher.plan.rule;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expression.SubqueryKind;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.plan.logical.Safety;

/**
 * Lets a subquery collect only the items that are read, since each new item would otherwise rebuild all of a hub's list.
 *
 * <pre>
 * Before: COLLECT { ... ORDER BY k }[..3]            size([(a)--&gt;(b) | b])
 * After:  COLLECT { ... ORDER BY k LIMIT 3 }[..3]    COUNT { (a)--&gt;(b) }
 * </pre>
 */
final class ShrinkSubqueryList implements ExpressionRule {
    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        List<Expression> operands = expression instanceof Subquery ? List.of() : Expressions.children(expression);
        if (expression instanceof Expression.Call call
                && call.function().equals("size")
                && operands.get(0) instanceof Subquery all
                && all.kind() == SubqueryKind.COLLECT
                && Safety.isSafe(all.result())) {
            return new Subquery(SubqueryKind.COUNT, all.clauses(), Expression.TRUE, all.position());
        }
        long count = operands.isEmpty() ? 0 : ShrinkCollected.itemsAtOneEnd(expression);
        if (!(count > 0
                && operands.get(0) instanceof Subquery list
                && list.kind() == SubqueryKind.COLLECT
                && list.position() != null
                && Iterables.getLast(list.clauses(), null) instanceof Clause.OrderBy)) {
            return expression;
        }
        Clause first = new Clause.Slice(new Literal(0L), new Literal(count), list.position());
        Subquery few = new Subquery(
                list.kind(),
                Stream.concat(list.clauses().stream(), Stream.of(first)).toList(),
                list.result(),
                list.position());
        return Expressions.mapChildren(expression, operand -> operand.equals(list) ? few : operand);
    }
}
