package org.flinkcypher.plan.rule;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.logical.Variables;

/**
 * Finds a selector's one path as {@code shortestPath} does, where only its length is read, since distances can follow a change.
 * That finds no cycle, so the selector is left with those.
 *
 * <pre>
 * Before: MATCH p = ANY SHORTEST (a)--&gt;+(b) RETURN b, length(p)
 * After:  MATCH p = shortestPath((a)-[*]-&gt;(b)) RETURN b, length(p)
 *         UNION ALL MATCH p = ANY SHORTEST (a)--&gt;+(a) RETURN a, length(p)
 * </pre>
 */
final class SelectByLength implements Rule {
    private static final Clause.Selection ONE = new Clause.Selection(Clause.Selection.Kind.PATHS, new Literal(1L));

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Traversal traversal && fits(traversal, surroundings))) {
            return Optional.empty();
        }
        Variable length = surroundings.variables().fresh("length", Type.INTEGER);
        List<Clause> later = clauses.subList(index + 1, clauses.size());
        List<Clause> measured = Clauses.mapExpressions(
                later,
                root -> Expressions.rewrite(
                        root, part -> part.equals(lengthOf(traversal.path())) ? new Read(length) : part));
        if (Clauses.variables(measured).contains(traversal.path())
                || UnrollFixedLength.reads(traversal.path(), later) < surroundings.reads(traversal.path())) {
            return Optional.empty();
        }
        RoutePatterns patterns = new RoutePatterns(traversal, clauses.subList(0, index), surroundings);
        // Between two ends that the rows bring, the selector's own search is as good.
        return patterns.ownEnds().isEmpty()
                ? Optional.empty()
                : lengths(patterns, length)
                        .flatMap(lengths -> Rule.splice(
                                clauses,
                                index - patterns.endsClause().size(),
                                clauses.size(),
                                Stream.concat(lengths.stream(), measured.stream())
                                        .toList()));
    }

    private static boolean fits(Clause.Traversal traversal, Surroundings surroundings) {
        GeneralPath route = traversal.route();
        GeneralPath.Leg leg = Iterables.getFirst(route.legs(), null);
        return traversal.selection().equals(ONE)
                && route.repeats() == GeneralPath.Repeats.NODES
                && !traversal.start().equals(traversal.end())
                && leg != null
                && route.legs().size() == 1
                && leg.times() != null
                && leg.min() <= 1
                && Stream.of(leg.where(), route.where()).allMatch(Safety::isSafePredicate)
                && EarlyTests.isMovable(route.where())
                && Collections.disjoint(Expressions.variables(leg.where()), route.stops())
                && Stream.concat(leg.lists().stream(), Stream.of(traversal.counts()))
                        .allMatch(list -> surroundings.reads(list) == 0);
    }

    private static Optional<List<Clause>> lengths(RoutePatterns patterns, Variable length) {
        Variable path = patterns.surroundings().fresh(Type.PATH);
        return patterns.match(patterns.ends(), path, Pattern.Selector.SHORTEST)
                .map(patterns::withEnds)
                .map(open -> {
                    if (patterns.traversal().route().legs().get(0).min() == 0) {
                        return List.of(open, new Clause.Let(length, lengthOf(path)));
                    }
                    List<Variable> results = Stream.concat(patterns.ownEnds().stream(), Stream.of(length))
                            .toList();
                    Clause union = new Clause.Union(
                            List.of(branch(patterns, List.of(open), patterns.ownEnds(), path), cycles(patterns)),
                            results);
                    return List.of(new Clause.Call(false, List.of(union), results));
                });
    }

    private static Clause.Branch cycles(RoutePatterns patterns) {
        Clause.Traversal open = patterns.traversal();
        GeneralPath route = open.route();
        Variable start = open.start();
        List<Clause> clauses = new ArrayList<>(patterns.endsClause());
        if (patterns.surroundings().isBoundBefore(open.end(), open)) {
            clauses.add(new Clause.Filter(new Operate(Operation.EQUAL, new Read(start), new Read(open.end()))));
        }
        clauses.add(new Clause.Filter(
                Expressions.substitute(route.where(), Maps.toMap(route.stops(), unused -> new Read(start)))));
        clauses.add(new Clause.Traversal(
                new GeneralPath(route.stops(), route.legs(), Expression.TRUE, route.repeats()),
                open.fromLeft(),
                start,
                start,
                ONE,
                open.path(),
                open.counts(),
                open.position()));
        return branch(patterns, clauses, Collections.nCopies(patterns.ownEnds().size(), start), open.path());
    }

    /** Each branch has variables of its own for the ends. */
    private static Clause.Branch branch(
            RoutePatterns patterns, List<Clause> clauses, List<Variable> ends, Variable path) {
        Variables variables = patterns.surroundings().variables();
        Map<Variable, Variable> copies = Maps.toMap(patterns.ownEnds(), end -> variables.fresh(end.name(), end.type()));
        Variable length = variables.fresh("length", Type.INTEGER);
        List<Clause> own = new ArrayList<>(Clauses.substitute(clauses, Maps.transformValues(copies, Read::new)));
        own.add(new Clause.Let(length, lengthOf(path)));
        return new Clause.Branch(
                List.copyOf(own),
                Stream.concat(ends.stream().map(end -> copies.getOrDefault(end, end)), Stream.of(length))
                        .toList());
    }

    private static Expression lengthOf(Variable path) {
        return new Expression.Call("length", new Read(path));
    }
}
