package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.StepTests;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Parts the tests of a path's elements that take operators from the plain ones, so that each kind can prune in its own way.
 *
 * <pre>
 * Before: all(n IN nodes(p) WHERE n.risk &gt; a.risk AND COUNT { (n)--() } &lt; 9)
 * After:  all(n IN nodes(p) WHERE n.risk &gt; a.risk) AND all(n IN nodes(p) WHERE COUNT { (n)--() } &lt; 9)
 * </pre>
 */
final class SeparateStepTests implements ExpressionRule {
    @Override
    public Expression apply(Expression expression, Surroundings surroundings) {
        if (!(expression instanceof Quantified each
                && each.quantifier() == Quantifier.ALL
                && each.item().type().isEntity()
                && EarlyTests.isMovable(each.list())
                && Safety.isSafePredicate(each.predicate())
                && !surroundings.readsOnly(each.predicate(), each.item()))) {
            return expression;
        }
        Map<Boolean, List<Expression>> isPlain = Expressions.conjuncts(each.predicate()).stream()
                .collect(Collectors.partitioningBy(EarlyTests::isMovable));
        return isPlain.containsValue(List.of())
                ? expression
                : Expressions.both(
                        StepTests.forAll(
                                each.list(),
                                each.item(),
                                Expressions.and(Objects.requireNonNull(isPlain.get(true))),
                                surroundings::fresh),
                        each.withPredicate(Expressions.and(Objects.requireNonNull(isPlain.get(false)))));
    }
}
