package org.flinkcypher.plan.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/**
 * Plans a pattern predicate as {@code PathExists}: one row out for each row in.
 *
 * <p>One hop is a test for a first neighbour, or a search among them. Two hops between bound ends carry one end's
 * neighbours to the other. A chain with a free end is a set of start nodes, out of all or of those that the rows have.
 */
public final class PathPredicates {
    private final Rows rows;
    private final Clause.Match match;
    private final Variable exists;

    private PathPredicates(Rows rows, Clause.Match match) {
        this.rows = rows;
        this.match = match;
        exists = rows.catalog().fresh("exists", Type.BOOLEAN);
    }

    /** The predicate's value, if it has one of those shapes. */
    public static Optional<Lowered> plan(Rows rows, List<Clause> clauses) {
        if (!(clauses.size() == 1 && clauses.get(0) instanceof Clause.Match match && !match.optional())) {
            return Optional.empty();
        }
        return SimplePath.of(rows, match)
                .filter(path -> fits(rows, path, Expressions.conjuncts(match.where())))
                .map(path -> new PathPredicates(rows, match).plan(path));
    }

    private static boolean fits(Rows rows, SimplePath path, List<Expression> conjuncts) {
        int hops = path.hops().size();
        boolean selfContained = conjuncts.stream()
                .allMatch(test -> EarlyTests.isMovable(test)
                        && Safety.isSafePredicate(test)
                        && Expressions.variables(test).stream().noneMatch(rows::has));
        boolean fitEachHop = conjuncts.stream()
                .map(Expressions::variables)
                .noneMatch(read -> path.hops().stream().allMatch(hop -> read.contains(hop.variable())));
        return selfContained && (!path.endIsBound() || hops == 1 || (hops == 2 && fitEachHop));
    }

    private Lowered plan(SimplePath path) {
        Stream<Rows> ways = path.hops().size() == 1
                ? Stream.of(oneHop(path))
                : path.endIsBound()
                        ? Stream.of(meetInTheMiddle(shorterListFirst(path)))
                        : Stream.of(
                                        Rows.unit(rows.catalog()),
                                        Rows.of(
                                                rows.catalog(),
                                                rows.plan().distinct(List.of(path.start()), List.of()),
                                                rows.facts().of(path.start()::equals)))
                                .map(starts -> amongStarts(path, starts));
        List<Expression> all = new ArrayList<>(List.of(new Read(exists)));
        all.addAll(path.boundLabelTests());
        return new Lowered(
                ways.min(Comparator.comparingDouble(way -> way.costOver(rows))).orElseThrow(), Expressions.and(all));
    }

    private Rows oneHop(SimplePath path) {
        Hop hop = path.hops().get(0);
        Part side = side(path, hop, path.start(), !path.endIsBound());
        return rows.join(
                joining(path, hop, path.start(), "")
                        .onIds(HopSide.keys(hop, path.start(), path.endIsBound()))
                        .exists(exists)
                        .sharedIf(HopSide.isShared(side)),
                side.rows());
    }

    private SimplePath shorterListFirst(SimplePath path) {
        ToDoubleFunction<SimplePath> list = way -> side(way, way.hops().get(0), way.start(), false)
                .rows()
                .estimate()
                .rowsForEach(way.start());
        return list.applyAsDouble(path) <= list.applyAsDouble(path.reversed()) ? path : path.reversed();
    }

    private Rows meetInTheMiddle(SimplePath path) {
        Variable middle = path.nodes().get(1);
        Hop first = path.hops().get(0);
        Hop second = path.hops().get(1);
        boolean overlap = path.graph().mayOverlap(first, second);
        Part near = side(path, first, path.start(), true);
        Part far = side(
                path, second, path.end(), Expressions.variables(match.where()).contains(middle));
        Variable neighbours = rows.catalog().fresh("neighbours", Type.ANY);
        return rows.join(
                        joining(path, first, path.start(), " neighbours")
                                .onIds(List.of(path.start()))
                                .summarising(
                                        JoinSpec.Kind.NEIGHBOURS,
                                        overlap ? List.of(middle, first.variable()) : List.of(middle),
                                        new Node.Summary(neighbours, path.end()))
                                .sharedIf(HopSide.isShared(near)),
                        near.rows())
                .join(
                        joining(path, second, path.end(), " intersect")
                                .onIds(List.of(path.end()))
                                .summarising(
                                        JoinSpec.Kind.MEETS,
                                        overlap ? List.of(middle, second.variable()) : List.of(middle),
                                        new Node.Summary(exists, neighbours))
                                .sharedIf(HopSide.isShared(far)),
                        far.rows());
    }

    private Rows amongStarts(SimplePath path, Rows starts) {
        MatchPlanner.Matched witnesses =
                MatchPlanner.plan(starts, match, Demand.of(Demand.Use.SET, List.of(path.start())), test -> false);
        return rows.join(
                joining(path, path.hops().get(0), path.start(), "...")
                        .onIds(List.of(path.start()))
                        .exists(exists),
                Entities.lower(witnesses.rows(), Expressions.and(witnesses.conditions()))
                        .asFilter());
    }

    private Part side(SimplePath path, Hop hop, Variable near, boolean resolved) {
        return HopSide.of(rows.catalog(), path.graph(), hop, near, Expressions.conjuncts(match.where()), resolved);
    }

    private static Joining joining(SimplePath path, Hop hop, Variable near, String remark) {
        return new Joining(Node.Role.PATH_EXISTS, path.graph().describe(hop, near) + remark);
    }
}
