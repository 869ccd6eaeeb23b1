package org.flinkcypher.plan.rule;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.StepTests;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.jspecify.annotations.Nullable;

/**
 * Says a traversal's route as patterns, one for each leg.
 *
 * @param earlier the clauses before it
 */
record RoutePatterns(Clause.Traversal traversal, List<Clause> earlier, Surroundings surroundings) {
    /** The query's variables for the first and the last stop. */
    Map<Variable, Read> ends() {
        List<Variable> stops = traversal.fromLeft()
                ? traversal.route().stops()
                : Lists.reverse(traversal.route().stops());
        return ImmutableMap.<Variable, Read>builder()
                .put(stops.get(0), new Read(traversal.start()))
                .put(stops.get(stops.size() - 1), new Read(traversal.end()))
                .buildKeepingLast();
    }

    /** The clause before the traversal, if it matches nothing but its ends. A pattern can take those in, and so need not begin with them. */
    List<Clause.Match> endsClause() {
        return Iterables.getLast(earlier, null) instanceof Clause.Match match
                        && match.isPlain()
                        && EarlyTests.isMovable(match.where())
                        && List.of(traversal.start(), traversal.end()).containsAll(match.variables())
                ? List.of(match)
                : List.of();
    }

    Clause.Match withEnds(Clause.Match match) {
        return endsClause().stream().findAny().map(ends -> ends.and(match)).orElse(match);
    }

    /** Those of the ends that nothing binds before that clause. */
    List<Variable> ownEnds() {
        return Stream.of(traversal.start(), traversal.end())
                .distinct()
                .filter(end -> Stream.concat(endsClause().stream(), Stream.of(traversal))
                        .anyMatch(clause -> !surroundings.isBoundBefore(end, clause)))
                .toList();
    }

    /**
     * Empty unless each leg can be one hop. The route's condition must not read its legs' lists.
     *
     * @param names for those of the route's variables that the query reads
     * @param whole names the path of a route with one leg
     */
    Optional<Clause.Match> match(Map<Variable, Read> names, @Nullable Variable whole, Pattern.Selector selector) {
        GeneralPath route = traversal.route();
        List<Pattern> patterns = new ArrayList<>();
        List<Expression> conditions = new ArrayList<>(LabelConditions.besides(route.where(), route.stops()));
        for (int number = 0; number < route.legs().size(); number++) {
            List<Variable> stops = route.stops().subList(number, number + 2);
            Alternation.Merged merged = merged(route.legs().get(number), stops).orElse(null);
            if (merged == null) {
                return Optional.empty();
            }
            GeneralPath.Leg leg = merged.leg();
            Variable path = whole != null
                            || Expressions.both(leg.where(), merged.ofEachNode())
                                    .equals(Expression.TRUE)
                    ? whole
                    : surroundings.fresh(Type.PATH);
            patterns.add(new Pattern(
                    path,
                    selector,
                    stops.stream()
                            .map(stop -> new Pattern.Node(
                                    stop, LabelTest.both(LabelConditions.of(stop, route.where()), merged.ends())))
                            .toList(),
                    List.of(leg.asHop())));
            if (path != null) {
                Expression nodes = new Expression.Call("nodes", new Read(path));
                conditions.addAll(StepTests.of(leg, nodes, surroundings::fresh));
                for (Expression test : Expressions.conjuncts(merged.ofEachNode())) {
                    conditions.add(StepTests.forAll(nodes, leg.nodes().get(0), test, surroundings::fresh));
                }
            }
        }
        Clause match = new Clause.Match(false, patterns, Expressions.and(conditions), traversal.position());
        return Optional.of(
                (Clause.Match) Clauses.substitute(List.of(match), names).get(0));
    }

    private Optional<Alternation.Merged> merged(GeneralPath.Leg leg, List<Variable> stops) {
        Optional<Alternation.Merged> merged = leg.hops().size() == 1
                ? Optional.of(new Alternation.Merged(leg, LabelTest.NONE, Expression.TRUE))
                : Alternation.merge(leg, surroundings);
        // With no repetition any node is its own end, so the ends' test must hold of one stop anyway.
        return merged.filter(one -> StepTests.fit(one.leg())
                && (leg.min() > 0 || stops.stream().anyMatch(stop -> passes(stop, one.ends()))));
    }

    private boolean passes(Variable stop, LabelTest test) {
        LabelTest known = earlier.stream()
                .flatMap(clause -> clause instanceof Clause.Match match && !match.optional()
                        ? match.patterns().stream()
                        : Stream.empty())
                .flatMap(pattern -> pattern.nodes().stream())
                .filter(node -> new Read(node.variable()).equals(ends().get(stop)))
                .map(Pattern.Node::labels)
                .reduce(LabelConditions.of(stop, traversal.route().where()), LabelTest::both);
        return surroundings.tables().allPass(test, surroundings.tables().nodes(known));
    }
}
