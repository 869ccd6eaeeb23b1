package org.flinkcypher.plan.rule;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.rows.Tables;

/**
 * Plans a path of a few possible lengths once for each, if it is closed, or a condition names one of its relationships or asks for any
 * one. Following it from one end would list every open path on the way, and test such a condition only on whole paths.
 *
 * <pre>
 * Before: MATCH (a)-[ts*2..3]-&gt;(a)
 * After:  CALL { MATCH (a)-[ts*2]-&gt;(a) RETURN * UNION ALL MATCH (a)-[ts*3]-&gt;(a) RETURN * }
 * </pre>
 *
 * <p>So too a short range whose paths are only counted or lie between two chosen ends, or two that must share no relationship and are
 * only aggregated. Single hops can keep relationships apart without listing the paths.
 */
final class SplitByLength implements Rule {
    private static final int MOST_COUNTED_HOPS = 5;

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.isPlain()
                && EarlyTests.isMovable(match.where())
                && match.variables().stream()
                        .allMatch(variable -> surroundings.isBoundOnce(variable)
                                || (variable.type().equals(Type.NODE)
                                        && surroundings.isBoundBefore(variable, match))))) {
            return Optional.empty();
        }
        List<Pattern.Hop> ranges = match.hops().stream()
                .filter(hop -> hop.length() != null
                        && hop.length().min() != hop.length().max())
                .toList();
        Clause next = Rule.at(clauses, Rule.endOfRowWise(clauses, index + 1));
        boolean isCounted =
                surroundings.isOnlyCounted(match) || (next instanceof Clause.Aggregate aggregate && addsUp(aggregate));
        boolean helps = ranges.size() == 1
                ? helps(match, ranges.get(0), isCounted, surroundings)
                : (isCounted || next instanceof Clause.Aggregate) && isShort(match) && areRivals(ranges, match);
        if (!helps
                || ranges.stream()
                        .map(SplitByLength::lengthOf)
                        .anyMatch(length -> length.min() == 0 || length.min() > length.max())) {
            return Optional.empty();
        }
        List<Clause.Match> variants = List.of(match);
        for (Pattern.Hop range : ranges) {
            variants = variants.stream()
                    .flatMap(variant -> IntStream.rangeClosed(
                                    lengthOf(range).min(), lengthOf(range).max())
                            .mapToObj(hops -> variant.withLength(range, new Pattern.Length(hops, hops))))
                    .toList();
        }
        List<Clause.Match> all = variants;
        return byNumber(clauses, index, all, surroundings)
                .or(() -> Rule.splice(
                        clauses, index, index + 1, List.of(Alternatives.of(match, all, null, surroundings))));
    }

    private static boolean helps(Clause.Match match, Pattern.Hop range, boolean isCounted, Surroundings surroundings) {
        if (liesOnCycle(range, match) || namesAnItem(match.where(), range.variable())) {
            return lengthOf(range).max() <= UnrollFixedLength.MOST_HOPS;
        }
        return isShort(match)
                && (hasConditions(range, match)
                        ? asksForSomeStep(match, range)
                        : isCounted || isListedBetweenFewEnds(match, range, surroundings));
    }

    /** Where a path is only measured, the number of its variant tells its length. */
    private static Optional<List<Clause>> byNumber(
            List<Clause> clauses, int index, List<Clause.Match> variants, Surroundings surroundings) {
        Clause.Match match = (Clause.Match) clauses.get(index);
        Variable path = match.patterns().get(0).path();
        if (path == null || match.hops().size() > 1 || !match.patterns().get(0).isOneVariableLength()) {
            return Optional.empty();
        }
        Variable number = surroundings.fresh(Type.INTEGER);
        Expression length = new Expression.Operate(
                Operation.ADD,
                new Expression.Literal((long) lengthOf(match.hops().get(0)).min()),
                new Read(number));
        List<Clause> later = clauses.subList(index + 1, clauses.size());
        List<Clause> measured = Scopes.rewriteFrom(
                        clauses,
                        index,
                        part -> part.equals(new Expression.Call("length", new Read(path))) ? length : part)
                .subList(1, later.size() + 1);
        if (surroundings.reads(path) == 0
                || surroundings.reads(path)
                        > UnrollFixedLength.reads(path, later) - UnrollFixedLength.reads(path, measured)) {
            return Optional.empty();
        }
        List<Variable> own = match.variables().stream()
                .filter(variable -> !variable.equals(path) && surroundings.isBoundOnce(variable))
                .toList();
        return Rule.splice(
                clauses,
                index,
                clauses.size(),
                Stream.concat(
                                Stream.of(Alternatives.of(own, List.of(match), variants, number, surroundings)),
                                measured.stream())
                        .toList());
    }

    /** Single hops can start from both ends, and meet in the middle. */
    private static boolean isListedBetweenFewEnds(Clause.Match match, Pattern.Hop range, Surroundings surroundings) {
        Pattern pattern = match.patterns().get(0);
        Variable path = pattern.path();
        return lengthOf(range).max() > 2
                && pattern.hops().equals(List.of(range))
                && (surroundings.reads(range.variable()) > 1 || (path != null && surroundings.readsElements(path)))
                && pattern.nodes().stream()
                        .map(Pattern.Node::variable)
                        .allMatch(end -> surroundings.isBoundBefore(end, match)
                                || Expressions.conjuncts(match.where()).stream()
                                        .anyMatch(test ->
                                                Expressions.variables(test).equals(Set.of(end))));
    }

    private static Pattern.Length lengthOf(Pattern.Hop hop) {
        return Objects.requireNonNullElse(hop.length(), new Pattern.Length(1, 1));
    }

    private static boolean isShort(Clause.Match match) {
        return match.hints().isEmpty()
                && match.hops().stream().mapToLong(hop -> lengthOf(hop).max()).sum() <= MOST_COUNTED_HOPS;
    }

    private static boolean addsUp(Clause.Aggregate aggregate) {
        return !aggregate.aggregations().stream().allMatch(Clause.Aggregation::ignoresCopies)
                && aggregate.aggregations().stream()
                        .allMatch(
                                call -> call.ignoresCopies() || call.function().isLinear());
    }

    /** Conditions on a range's steps mostly leave so few paths that listing them is quicker. */
    private static boolean hasConditions(Pattern.Hop range, Clause.Match match) {
        Set<Variable> tested = Expressions.variables(match.where());
        return tested.contains(range.variable())
                || tested.stream().anyMatch(variable -> variable.type().equals(Type.PATH));
    }

    /** Whether two ranges could share a relationship. */
    private static boolean areRivals(List<Pattern.Hop> ranges, Clause.Match match) {
        return ranges.size() == 2
                && match.patterns().stream().map(Pattern::scope).distinct().count() == 1
                && Tables.isSatisfiable(
                        LabelTest.both(ranges.get(0).types(), ranges.get(1).types()));
    }

    /** Written out, that is an {@code OR}, of which each side can start at its own step. */
    private static boolean asksForSomeStep(Clause.Match match, Pattern.Hop range) {
        return Expressions.conjuncts(match.where()).stream()
                .anyMatch(test -> test instanceof Expression.Quantified some
                        && some.quantifier() == Expression.Quantifier.ANY
                        && Expressions.variables(some.list()).stream()
                                .anyMatch(list -> list.equals(range.variable())
                                        || (list.type().equals(Type.PATH)
                                                && match.variables().contains(list))));
    }

    private static boolean namesAnItem(Expression condition, Variable list) {
        return Expressions.contains(condition, part -> {
            List<Expression> operands = Expressions.children(part);
            boolean picksOne = (part instanceof Expression.Call call
                            && Set.of("head", "last").contains(call.function()))
                    || (part instanceof Expression.Operate e
                            && e.operation() == Operation.INDEX
                            && operands.get(1) instanceof Expression.Literal);
            return picksOne && operands.get(0).equals(new Read(list));
        });
    }

    /** Whether the other hops lead from one of its ends to the other. */
    private static boolean liesOnCycle(Pattern.Hop range, Clause.Match match) {
        MutableGraph<Variable> others =
                GraphBuilder.undirected().allowsSelfLoops(true).build();
        List<Variable> ends = new ArrayList<>();
        for (Pattern pattern : match.patterns()) {
            pattern.nodes().forEach(node -> others.addNode(node.variable()));
            for (int i = 0; i < pattern.hops().size(); i++) {
                Variable left = pattern.nodes().get(i).variable();
                Variable right = pattern.nodes().get(i + 1).variable();
                if (pattern.hops().get(i).equals(range)) {
                    ends.addAll(List.of(left, right));
                } else {
                    others.putEdge(left, right);
                }
            }
        }
        return Graphs.reachableNodes(others, ends.get(0)).contains(ends.get(1));
    }
}
