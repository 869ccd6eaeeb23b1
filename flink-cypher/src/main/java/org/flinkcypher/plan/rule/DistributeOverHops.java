package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.StepTests;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Safety;

/**
 * Makes a test of all the elements of a longer path at each of its hops, so that a variable length among them need not list its trails.
 *
 * <pre>
 * Before: MATCH p = (a)-[r]-&gt;(b)-[ts*]-&gt;(c) WHERE all(n IN nodes(p) WHERE f(n)) AND all(t IN relationships(p) WHERE g(t))
 * After:  MATCH (a)-[r]-&gt;(b), q = (b)-[ts*]-&gt;(c) WHERE f(a) AND all(n IN nodes(q) WHERE f(n)) AND g(r) AND all(t IN ts WHERE g(t))
 * </pre>
 */
final class DistributeOverHops implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Match match)) {
            return Optional.empty();
        }
        return match.patterns().stream()
                .filter(pattern -> pattern.hops().size() > 1
                        && pattern.hops().stream().anyMatch(hop -> hop.length() != null)
                        && pattern.hops().stream().allMatch(hop -> surroundings.isBoundOnce(hop.variable()))
                        && pattern.nodes().stream()
                                .allMatch(node -> node.variable().type().equals(Type.NODE)))
                .flatMap(
                        pattern -> Optional.ofNullable(pattern.path())
                                .flatMap(path -> distributed(match, pattern, path, surroundings))
                                .stream())
                .findFirst()
                .flatMap(distributed -> Rule.splice(clauses, index, index + 1, List.of(distributed)));
    }

    private static Optional<Clause.Match> distributed(
            Clause.Match match, Pattern pattern, Variable path, Surroundings surroundings) {
        List<Quantified> ofNodes = testsOf("nodes", path, match);
        List<Quantified> ofRelationships = testsOf("relationships", path, match);
        int tests = ofNodes.size() + ofRelationships.size();
        if (tests == 0 || tests < surroundings.reads(path)) {
            return Optional.empty();
        }
        List<Pattern> patterns = new ArrayList<>(match.patterns());
        patterns.remove(pattern);
        List<Expression> conditions = new ArrayList<>(Expressions.conjuncts(match.where()));
        conditions.removeAll(ofNodes);
        conditions.removeAll(ofRelationships);
        List<Pattern.Node> untested = new ArrayList<>(pattern.nodes());
        for (int i = 0; i < pattern.hops().size(); i++) {
            Pattern.Hop hop = pattern.hops().get(i);
            List<Pattern.Node> ends = List.copyOf(pattern.nodes().subList(i, i + 2));
            Variable part = hop.length() == null || ofNodes.isEmpty() ? null : surroundings.fresh(Type.PATH);
            patterns.add(new Pattern(part, Pattern.Selector.ALL, ends, List.of(hop), pattern.scope()));

            ofRelationships.forEach(each -> conditions.add(
                    hop.length() == null
                            ? PathConditions.requiredOf(hop.variable(), each).orElseThrow()
                            : over(new Read(hop.variable()), each, surroundings)));
            if (part != null) {
                ofNodes.forEach(
                        each -> conditions.add(over(new Expression.Call("nodes", new Read(part)), each, surroundings)));
                untested.removeAll(ends);
            }
        }
        untested.forEach(node -> ofNodes.forEach(each ->
                conditions.add(PathConditions.requiredOf(node.variable(), each).orElseThrow())));
        return Optional.of(new Clause.Match(
                match.optional(), patterns, Expressions.and(conditions), match.position(), match.hints()));
    }

    private static List<Quantified> testsOf(String function, Variable path, Clause.Match match) {
        return Expressions.conjuncts(match.where()).stream()
                .filter(Quantified.class::isInstance)
                .map(Quantified.class::cast)
                .filter(each -> each.list().equals(new Expression.Call(function, new Read(path)))
                        && each.item().type().isEntity()
                        && PathConditions.required(each)
                                .filter(Safety::isSafePredicate)
                                .isPresent())
                .toList();
    }

    private static Expression over(Expression list, Quantified each, Surroundings surroundings) {
        return StepTests.forAll(list, each.item(), PathConditions.required(each).orElseThrow(), surroundings::fresh);
    }
}
