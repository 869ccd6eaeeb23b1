package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;

/**
 * Counts in place of building a list whose only use is its size.
 *
 * <pre>
 * Before: WITH k, collect(x) AS list ... size(list) ... size([y IN list WHERE p(y, k)])
 * After:  WITH k, count(x) AS n, count(CASE WHEN p(x, k) THEN x END) AS m ... n ... m
 * </pre>
 *
 * <p>The condition must be one that cannot fail, since it now also sees groups that a later clause drops.
 */
final class CountCollected implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (clauses.get(index) instanceof Clause.Aggregate aggregate) {
            for (Clause.Aggregation collect : aggregate.aggregations()) {
                Optional<List<Clause>> counted = count(clauses, index, aggregate, collect, surroundings);
                if (counted.isPresent()) {
                    return counted.map(
                            fewer -> apply(fewer, index, surroundings).orElse(fewer));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<List<Clause>> count(
            List<Clause> clauses,
            int index,
            Clause.Aggregate aggregate,
            Clause.Aggregation collect,
            Surroundings surroundings) {
        if (collect.function() != AggregateFunction.COLLECT
                || !(collect.arguments().get(0) instanceof Read item)
                || !item.variable().type().isEntity()) {
            return Optional.empty();
        }
        List<Clause.Aggregation> counts = new ArrayList<>();
        UnaryOperator<Expression> toCount = part -> countedBy(part, collect.result(), item, aggregate.keys())
                .<Expression>map(argument -> {
                    Variable count = surroundings.variables().fresh("", Type.INTEGER);
                    counts.add(new Clause.Aggregation(
                            count, AggregateFunction.COUNT, collect.distinct(), List.of(argument)));
                    return new Read(count);
                })
                .orElse(part);
        List<Clause> rest = new ArrayList<>(Clauses.mapExpressions(
                clauses.subList(index + 1, clauses.size()), expression -> Expressions.rewrite(expression, toCount)));
        if (counts.isEmpty() || counts.size() < surroundings.reads().count(collect.result())) {
            return Optional.empty();
        }
        aggregate.aggregations().stream().filter(other -> other != collect).forEach(counts::add);
        rest.add(0, new Clause.Aggregate(aggregate.keys(), List.copyOf(counts)));
        return Rule.splice(clauses, index, clauses.size(), rest);
    }

    /** What to count in place of the expression, if it is a size of the list. */
    private static Optional<Expression> countedBy(Expression part, Variable list, Read item, List<Variable> keys) {
        if (!(part instanceof Expression.Call size && size.function().equals("size"))) {
            return Optional.empty();
        }
        Expression measured = size.arguments().get(0);
        if (measured.equals(new Read(list))) {
            return Optional.of(item);
        }
        if (measured instanceof Comprehension kept
                && kept.list().equals(new Read(list))
                && kept.result().equals(new Read(kept.item()))
                && Safety.isSafePredicate(kept.filter())
                && Expressions.variables(kept.filter()).stream()
                        .allMatch(read -> read.equals(kept.item())
                                || (keys.contains(read) && read.type().isEntity())
                                || isAnonymousElement(read))) {
            Expression condition = Expressions.substitute(kept.filter(), Map.of(kept.item(), item));
            Expression value = new Expression.Call("id", item);
            return Optional.of(new Case(List.of(condition), List.of(value), Expression.NULL));
        }
        return Optional.empty();
    }

    private static boolean isAnonymousElement(Variable variable) {
        return variable.name().isEmpty() && variable.type().isEntity();
    }
}
