package org.flinkcypher.plan.rule;

import com.google.common.collect.Maps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;

/**
 * Plans a path of a few possible lengths once for each, if it is closed or a condition names one of its relationships. Following it
 * from one end would list every open path on the way, and test such a condition only on whole paths.
 *
 * <pre>
 * Before: MATCH (a)-[ts*2..3]-&gt;(a)
 * After:  CALL { MATCH (a)-[ts*2]-&gt;(a) RETURN * UNION ALL MATCH (a)-[ts*3]-&gt;(a) RETURN * }
 * </pre>
 */
final class SplitByLength implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.isPlain()
                && EarlyTests.isMovable(match.where())
                && match.variables().stream().allMatch(surroundings::isBoundOnce))) {
            return Optional.empty();
        }
        List<Pattern.Hop> ranges = match.hops().stream()
                .filter(hop -> hop.length() != null
                        && hop.length().min() != hop.length().max())
                .toList();
        Pattern.Length length = ranges.size() == 1 ? ranges.get(0).length() : null;
        if (length == null
                || length.min() == 0
                || length.min() > length.max()
                || length.max() > UnrollFixedLength.MOST_HOPS
                || !(liesOnCycle(ranges.get(0), match)
                        || namesAnItem(match.where(), ranges.get(0).variable()))) {
            return Optional.empty();
        }
        List<Variable> results = match.variables().stream()
                .filter(variable -> surroundings.reads(variable) > UnrollFixedLength.reads(variable, List.of(match)))
                .toList();
        List<Clause.Branch> branches = IntStream.rangeClosed(length.min(), length.max())
                .mapToObj(hops -> branch(match, ranges.get(0), hops, results, surroundings))
                .toList();
        return Rule.splice(
                clauses,
                index,
                index + 1,
                List.of(new Clause.Call(false, List.of(new Clause.Union(branches, results)), results)));
    }

    private static Clause.Branch branch(
            Clause.Match match, Pattern.Hop range, int length, List<Variable> results, Surroundings surroundings) {
        Map<Variable, Variable> own = Maps.toMap(
                match.variables(), variable -> surroundings.variables().fresh(variable.name(), variable.type()));
        List<Pattern> patterns = match.withLength(range, new Pattern.Length(length, length)).patterns().stream()
                .map(pattern -> new Pattern(
                        own.get(pattern.path()), pattern.selector(), pattern.nodes(), pattern.hops(), pattern.scope()))
                .toList();
        return new Clause.Branch(
                Clauses.substitute(
                        List.of(new Clause.Match(false, patterns, match.where(), match.position())),
                        Maps.transformValues(own, Read::new)),
                results.stream().map(own::get).toList());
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
