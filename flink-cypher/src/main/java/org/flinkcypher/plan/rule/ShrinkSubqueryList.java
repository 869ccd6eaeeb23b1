package org.flinkcypher.plan.rule;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expression.SubqueryKind;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Lets a subquery collect only the items that are read, since each new item would otherwise rebuild all of a hub's list.
 *
 * <pre>
 * Before: COLLECT { ... ORDER BY k }[..3]            size([(a)--&gt;(b) | b])
 * After:  COLLECT { ... ORDER BY k LIMIT 3 }[..3]    COUNT { (a)--&gt;(b) }
 * </pre>
 *
 * <p>For {@code any}, {@code all} and {@code none} it gathers only the different verdicts.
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
        if (expression instanceof Quantified test
                && test.quantifier() != Quantifier.SINGLE
                && test.list() instanceof Subquery all
                && all.kind() == SubqueryKind.COLLECT
                && Safety.isSafe(all)
                && Safety.isSafePredicate(test.predicate())
                && EarlyTests.isMovable(test.predicate())
                && Expressions.variables(test.predicate()).equals(Set.of(test.item()))) {
            return onVerdicts(test, all, surroundings);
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

    /** The items give at most three different verdicts. */
    private static Expression onVerdicts(Quantified test, Subquery all, Surroundings surroundings) {
        Variable verdict = surroundings.fresh(Type.ANY);
        List<Clause> clauses = new ArrayList<>(all.clauses());
        clauses.add(
                new Clause.Let(verdict, Expressions.substitute(test.predicate(), Map.of(test.item(), all.result()))));
        clauses.add(new Clause.Aggregate(List.of(verdict), List.of()));
        Variable each = surroundings.fresh(Type.ANY);
        return new Quantified(
                test.quantifier(),
                each,
                new Subquery(all.kind(), clauses, new Read(verdict), all.position()),
                new Read(each));
    }
}
