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
        // The ends are matched with the path, so that the planner need not pair them first.
        int first = index > 0 && matchesOnlyEnds(clauses.get(index - 1), traversal) ? index - 1 : index;
        List<Variable> own = Stream.of(traversal.start(), traversal.end())
                .filter(end -> clauses.subList(first, index + 1).stream()
                        .anyMatch(clause -> !surroundings.isBoundBefore(end, clause)))
                .toList();
        // Between two ends that the rows bring, the selector's own search is as good.
        return own.isEmpty()
                ? Optional.empty()
                : new Lengths(traversal, clauses.subList(first, index), own, surroundings)
                        .clauses(new RoutePatterns(traversal, clauses.subList(0, index), surroundings), length)
                        .flatMap(lengths -> Rule.splice(
                                clauses,
                                first,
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
                && Stream.of(leg.where(), route.where())
                        .allMatch(test -> Safety.isSafePredicate(test) && EarlyTests.isMovable(test))
                && Collections.disjoint(Expressions.variables(leg.where()), route.stops())
                && Stream.concat(leg.lists().stream(), Stream.of(traversal.counts()))
                        .allMatch(list -> surroundings.reads(list) == 0);
    }

    private static boolean matchesOnlyEnds(Clause clause, Clause.Traversal traversal) {
        return clause instanceof Clause.Match match
                && match.isPlain()
                && EarlyTests.isMovable(match.where())
                && List.of(traversal.start(), traversal.end()).containsAll(match.variables());
    }

    /**
     * @param ends the clause that matches them, if any
     * @param own those of the ends that no earlier clause binds
     */
    private record Lengths(
            Clause.Traversal traversal, List<Clause> ends, List<Variable> own, Surroundings surroundings) {
        Optional<List<Clause>> clauses(RoutePatterns patterns, Variable length) {
            Variable path = surroundings.fresh(Type.PATH);
            return patterns.match(patterns.ends(), path, Pattern.Selector.SHORTEST)
                    .map(shortest -> {
                        Clause open = ends.isEmpty() ? shortest : ((Clause.Match) ends.get(0)).and(shortest);
                        if (traversal.route().legs().get(0).min() == 0) {
                            return List.of(open, new Clause.Let(length, lengthOf(path)));
                        }
                        List<Variable> results =
                                Stream.concat(own.stream(), Stream.of(length)).toList();
                        Clause union = new Clause.Union(List.of(branch(List.of(open), own, path), cycles()), results);
                        return List.of(new Clause.Call(false, List.of(union), results));
                    });
        }

        private Clause.Branch cycles() {
            Variable start = traversal.start();
            List<Clause> clauses = new ArrayList<>(ends);
            if (surroundings.isBoundBefore(traversal.end(), traversal)) {
                clauses.add(
                        new Clause.Filter(new Operate(Operation.EQUAL, new Read(start), new Read(traversal.end()))));
            }
            GeneralPath route = traversal.route();
            clauses.add(new Clause.Filter(
                    Expressions.substitute(route.where(), Maps.toMap(route.stops(), unused -> new Read(start)))));
            clauses.add(new Clause.Traversal(
                    new GeneralPath(route.stops(), route.legs(), Expression.TRUE, route.repeats()),
                    traversal.fromLeft(),
                    start,
                    start,
                    ONE,
                    traversal.path(),
                    traversal.counts(),
                    traversal.position()));
            return branch(clauses, Collections.nCopies(own.size(), start), traversal.path());
        }

        /** Each branch has variables of its own for the ends. */
        private Clause.Branch branch(List<Clause> clauses, List<Variable> results, Variable path) {
            Map<Variable, Variable> copies =
                    Maps.toMap(own, end -> surroundings.variables().fresh(end.name(), end.type()));
            Variable length = surroundings.fresh(Type.INTEGER);
            return new Clause.Branch(
                    Stream.concat(
                                    Clauses.substitute(clauses, Maps.transformValues(copies, Read::new)).stream(),
                                    Stream.of(new Clause.Let(length, lengthOf(path))))
                            .toList(),
                    Stream.concat(results.stream().map(end -> copies.getOrDefault(end, end)), Stream.of(length))
                            .toList());
        }
    }

    private static Expression lengthOf(Variable path) {
        return new Expression.Call("length", new Read(path));
    }
}
