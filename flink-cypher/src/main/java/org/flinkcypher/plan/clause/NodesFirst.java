package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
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

/**
 * Splits a pattern so that some of its nodes are matched first, where their conditions would otherwise come too late.
 */
final class NodesFirst {
    /** Each costs two searches. */
    private static final int MOST_SPLITS = 2;

    private NodesFirst() {}

    record Split(Clause.Match nodes, Clause.Match rest) {}

    /** The pairs of far nodes that agree in a property, as in {@code a.email = d.email}, are like one more hop, which closes a cycle. */
    static Stream<Split> equalPairs(Rows input, Clause.Match match) {
        return conjuncts(input, match)
                .filter(NodesFirst::equatesTwoNodes)
                .limit(MOST_SPLITS)
                .map(equality -> split(match, Expressions.variables(equality), EarlyTests::isMovable));
    }

    /** A node between two hops whose relationships are counted, as in {@code COUNT { (m)<--() } < 100}, so that no hub's rows are paired in vain. */
    static Stream<Split> countedNodes(Rows input, Clause.Match match) {
        return conjuncts(input, match)
                .filter(test -> Safety.isSafePredicate(test) && Expressions.contains(test, Expressions::isCount))
                .<Set<Variable>>map(test -> readOf(match, test))
                .filter(read ->
                        read.size() == 1 && isBetweenHops(match, read.iterator().next()))
                .distinct()
                .limit(MOST_SPLITS)
                .map(node -> split(match, node, test -> !Safety.isRandom(test)));
    }

    /** Only for a first clause. */
    private static Stream<Expression> conjuncts(Rows input, Clause.Match match) {
        return input.isUnit()
                        && input.target().fast()
                        && match.isOfSingleHops()
                        && match.hops().size() > 1
                        && match.hints().isEmpty()
                ? Expressions.conjuncts(match.where()).stream()
                : Stream.empty();
    }

    private static boolean isBetweenHops(Clause.Match match, Variable node) {
        return match.patterns().stream()
                        .flatMap(pattern -> IntStream.range(0, pattern.hops().size())
                                .boxed()
                                .flatMap(hop -> pattern.nodes().subList(hop, hop + 2).stream()))
                        .filter(end -> end.variable().equals(node))
                        .count()
                > 1;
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

    private static Split split(Clause.Match match, Set<Variable> nodes, Predicate<Expression> canMove) {
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        Predicate<Expression> isOfNodes =
                test -> Safety.isSafePredicate(test) && canMove.test(test) && nodes.containsAll(readOf(match, test));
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
