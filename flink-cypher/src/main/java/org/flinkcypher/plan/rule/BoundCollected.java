package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.function.Limits;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.plan.logical.Safety;

/**
 * Collects no more items than a filter allows, so that a hub's list, which it drops, is not rebuilt at each change.
 *
 * <pre>
 * Before: WITH m, collect(x) AS l WHERE size(l) &lt; 50
 * After:  WITH m, the first 51 of collect(x) AS l WHERE size(l) &lt; 50
 * </pre>
 */
final class BoundCollected implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Aggregate aggregate
                && Rule.at(clauses, index + 1 + lets.size()) instanceof Clause.Filter filter)) {
            return Optional.empty();
        }
        for (Expression conjunct : Expressions.conjuncts(filter.predicate())) {
            Expression test = Projections.inlined(conjunct, lets).orElse(Expression.TRUE);
            List<Clause.Aggregation> bounded = aggregate.aggregations().stream()
                    .map(call -> bounded(call, test, aggregate))
                    .toList();
            if (!bounded.equals(aggregate.aggregations())) {
                // It comes first, so that nothing else sees a list that was cut short.
                return Rule.splice(
                        clauses,
                        index,
                        index + 1,
                        List.of(new Clause.Aggregate(aggregate.keys(), bounded), new Clause.Filter(test)));
            }
        }
        return Optional.empty();
    }

    private static Clause.Aggregation bounded(Clause.Aggregation call, Expression test, Clause.Aggregate aggregate) {
        if (call.function() == AggregateFunction.COLLECT
                && call.limit() == Long.MAX_VALUE
                && test instanceof Operate e
                && (e.operation().isInequality() || e.operation() == Operation.EQUAL)) {
            int side = e.operation().isGreater() ? 1 : 0;
            if (e.operands().get(1 - side) instanceof Literal literal
                    && literal.value() instanceof Long most
                    && most >= 0
                    && most < Limits.ITEMS
                    && boundsSize(e.operands().get(side), call, aggregate)) {
                return new Clause.Aggregation(
                        call.result(), call.function(), call.distinct(), call.arguments(), most + 1);
            }
        }
        return call;
    }

    /** Whether a value is never less than the list's size. */
    private static boolean boundsSize(Expression value, Clause.Aggregation collect, Clause.Aggregate aggregate) {
        return value.equals(new Expression.Call("size", new Read(collect.result())))
                || aggregate.aggregations().stream()
                        .anyMatch(count -> value.equals(new Read(count.result()))
                                && count.function() == AggregateFunction.COUNT
                                && (count.arguments().isEmpty()
                                        || (count.arguments().equals(collect.arguments())
                                                && (collect.distinct() || !count.distinct())
                                                && !Safety.isRandom(
                                                        count.arguments().get(0)))));
    }
}
