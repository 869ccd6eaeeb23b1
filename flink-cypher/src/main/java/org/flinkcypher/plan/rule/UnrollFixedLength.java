package org.flinkcypher.plan.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Writes out a hop of one fixed length, so that it is planned like any other hops: as a cycle, or as a count.
 *
 * <pre>
 * Before: MATCH (a)-[ts*2]-&gt;(b) WHERE p(ts)
 * After:  MATCH (a)-[r]-&gt;()-[s]-&gt;(b) WHERE p([r, s]) WITH *, [r, s] AS ts
 * </pre>
 */
final class UnrollFixedLength implements Rule {
    static final int MOST_HOPS = 8;

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match)) {
            return Optional.empty();
        }
        for (int p = 0; p < match.patterns().size(); p++) {
            Pattern pattern = match.patterns().get(p);
            for (int h = 0; h < pattern.hops().size() && pattern.selector() == Pattern.Selector.ALL; h++) {
                Pattern.Hop hop = pattern.hops().get(h);
                Pattern.Length length = hop.length();
                if (length != null
                        && length.min() == length.max()
                        && length.min() > 0
                        && length.min() <= MOST_HOPS
                        && surroundings.isBoundOnce(hop.variable())) {
                    return unroll(clauses, index, p, h, surroundings);
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<List<Clause>> unroll(
            List<Clause> clauses, int index, int patternIndex, int hopIndex, Surroundings surroundings) {
        Clause.Match match = (Clause.Match) clauses.get(index);
        Pattern pattern = match.patterns().get(patternIndex);
        List<Pattern.Hop> hops = new ArrayList<>(pattern.hops());
        List<Pattern.Node> nodes = new ArrayList<>(pattern.nodes());
        Pattern.Hop hop = hops.remove(hopIndex);
        List<Expression> steps = new ArrayList<>();
        for (int step = 0; step < Objects.requireNonNull(hop.length()).min(); step++) {
            Variable relationship = surroundings
                    .variables()
                    .fresh(
                            hop.variable().name().isEmpty()
                                    ? ""
                                    : hop.variable().name() + "[" + step + "]",
                            Type.RELATIONSHIP);
            steps.add(new Read(relationship));
            hops.add(hopIndex + step, new Pattern.Hop(relationship, hop.types(), hop.direction(), null));
            if (step > 0) {
                nodes.add(hopIndex + step, new Pattern.Node(surroundings.fresh(Type.NODE), LabelTest.NONE));
            }
        }
        Expression list = new Operate(Operation.LIST, steps);
        List<Clause> rest =
                Scopes.rewriteFrom(clauses, index, part -> part.equals(new Read(hop.variable())) ? list : part);
        if (reads(hop.variable(), rest.subList(0, 1)) > 1) {
            // A subquery in the condition groups by the list or returns it, which only a variable can do.
            return Optional.empty();
        }
        List<Pattern> patterns = new ArrayList<>(match.patterns());
        patterns.set(patternIndex, new Pattern(pattern.path(), pattern.selector(), nodes, hops, pattern.scope()));
        rest.set(
                0,
                new Clause.Match(
                        match.optional(),
                        patterns,
                        ((Clause.Match) rest.get(0)).where(),
                        match.position(),
                        match.hints()));
        if (surroundings.reads(hop.variable())
                > reads(hop.variable(), clauses.subList(index, clauses.size())) - reads(hop.variable(), rest)) {
            rest.add(
                    1,
                    new Clause.Let(
                            hop.variable(),
                            new Case(
                                    List.of(new Operate(Operation.IS_NOT_NULL, steps.get(0))),
                                    List.of(list),
                                    Expression.NULL)));
        }
        return Rule.splice(clauses, index, clauses.size(), rest);
    }

    static int reads(Variable variable, List<Clause> clauses) {
        Multiset<Variable> reads = HashMultiset.create();
        Clauses.expressions(clauses).forEach(expression -> Expressions.addReads(expression, reads));
        return reads.count(variable);
    }
}
