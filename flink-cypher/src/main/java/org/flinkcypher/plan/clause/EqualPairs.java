package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.logical.UnequalValues;
import org.flinkcypher.plan.rows.Rows;

/** Matches the pairs of far nodes that agree in a property first, as in {@code a.email = d.email}. They are then like one more hop, which closes a cycle. */
final class EqualPairs {
    /** Each costs two searches. */
    private static final int MOST_SPLITS = 2;

    private EqualPairs() {}

    record Split(Clause.Match nodes, Clause.Match rest) {}

    /** Only for a first clause. */
    static Stream<Split> of(Rows input, Clause.Match match) {
        boolean applies = input.isUnit()
                && input.target().fast()
                && match.isOfSingleHops()
                && match.hops().size() > 1
                && match.hints().isEmpty();
        return Expressions.conjuncts(match.where()).stream()
                .filter(test -> applies && equatesTwoNodes(test))
                .limit(MOST_SPLITS)
                .map(equality -> split(match, Expressions.variables(equality)));
    }

    private static Set<Variable> readOf(Clause.Match match, Expression test) {
        return Sets.intersection(Expressions.variables(test), Set.copyOf(match.variables()))
                .immutableCopy();
    }

    private static boolean equatesTwoNodes(Expression test) {
        return test instanceof Operate e
                && e.operation() == Operation.EQUAL
                && Expressions.variables(e).size() == 2
                && e.operands().stream().allMatch(UnequalValues::isOfNode);
    }

    private static Split split(Clause.Match match, Set<Variable> nodes) {
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        Predicate<Expression> isOfNodes = test ->
                Safety.isSafePredicate(test) && EarlyTests.isMovable(test) && nodes.containsAll(readOf(match, test));
        List<Pattern> alone = match.patterns().stream()
                .flatMap(pattern -> pattern.nodes().stream())
                .filter(node -> nodes.contains(node.variable()))
                .map(Pattern::of)
                .toList();
        return new Split(
                new Clause.Match(
                        false,
                        alone,
                        Expressions.and(conjuncts.stream().filter(isOfNodes).toList()),
                        match.position()),
                match.withWhere(Expressions.and(
                        conjuncts.stream().filter(isOfNodes.negate()).toList())));
    }
}
