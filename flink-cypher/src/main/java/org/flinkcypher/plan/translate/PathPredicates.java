package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;

/**
 * Plans a pattern predicate as {@code PathExists}: one row out for each row in, with no fork and no join back.
 *
 * <p>One hop is a test for a first neighbour, or a search among them. Two hops between bound ends carry one end's
 * neighbours to the other. A chain with a free end is a set of start nodes, reduced from the far end.
 */
final class PathPredicates {
    private final Frame frame;
    private final Conditions conditions;
    private final Variable exists;

    private PathPredicates(Frame frame, Conditions conditions) {
        this.frame = frame;
        this.conditions = conditions;
        exists = frame.catalog.fresh("exists", Type.BOOLEAN);
    }

    /** The predicate's value, if it has one of those shapes. */
    static Optional<Expression> plan(Frame frame, List<Clause> clauses) {
        if (!(clauses.size() == 1 && clauses.get(0) instanceof Clause.Match match && !match.optional())) {
            return Optional.empty();
        }
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        return SimplePath.of(frame, match)
                .filter(path -> fits(frame, path, conjuncts))
                .map(path -> new PathPredicates(frame, new Conditions(conjuncts)).plan(path));
    }

    private static boolean fits(Frame frame, SimplePath path, List<Expression> conjuncts) {
        int hops = path.edges().size();
        boolean selfContained = conjuncts.stream()
                .allMatch(conjunct -> Conditions.isMovable(conjunct)
                        && Expressions.variables(conjunct).stream().noneMatch(frame::has));
        if (frame.target().resident() && frame.anchored) {
            // Reducing or filtering all edges would cost more than following those of a few rows.
            return conjuncts.isEmpty() && hops <= (path.endIsBound() ? 2 : 1);
        }
        return selfContained && (!path.endIsBound() || hops == 1 || (hops == 2 && fitEachHop(path, conjuncts)));
    }

    private static boolean fitEachHop(SimplePath path, List<Expression> conjuncts) {
        return conjuncts.stream()
                .map(Expressions::variables)
                .noneMatch(read -> path.edges().stream().allMatch(edge -> read.contains(edge.variable())));
    }

    private Expression plan(SimplePath path) {
        if (path.edges().size() == 1) {
            oneHop(path);
        } else if (path.endIsBound()) {
            PatternGraph graph = path.graph();
            boolean fewerFromStart = graph.fanOut(path.edges().get(0), path.start())
                    <= graph.fanOut(path.edges().get(1), path.end());
            meetInTheMiddle(fewerFromStart ? path : path.reversed());
        } else {
            reduceFromFarEnd(path);
        }
        List<Expression> all = new ArrayList<>(List.of(new Read(exists)));
        all.addAll(path.boundLabelTests());
        return Expressions.and(all);
    }

    private void oneHop(SimplePath path) {
        Edge edge = path.edges().get(0);
        Hops.Side side = hops(path).side(edge, path.start(), !path.endIsBound(), true);
        frame.join(
                joining(path.graph().describe(edge, path.start()))
                        .onIds(Hops.keys(edge, path.start(), path.endIsBound()))
                        .exists(exists)
                        .sharedIf(side.shared()),
                side.rows());
    }

    private void meetInTheMiddle(SimplePath path) {
        Variable middle = path.nodes().get(1);
        Edge first = path.edges().get(0);
        Edge second = path.edges().get(1);
        boolean overlap = path.graph().mayOverlap(first, second);
        Hops.Side near = hops(path).side(first, path.start(), true, true);
        boolean readsMiddle = conditions.pending().stream()
                .anyMatch(condition -> Expressions.variables(condition).contains(middle));
        Hops.Side far = hops(path).side(second, path.end(), readsMiddle, true);
        Variable neighbours = frame.catalog.fresh("neighbours", Type.ANY);
        frame.join(
                joining(path.graph().describe(first, path.start()) + " neighbours")
                        .onIds(List.of(path.start()))
                        .summarising(
                                JoinSpec.Kind.NEIGHBOURS,
                                overlap ? List.of(middle, first.variable()) : List.of(middle),
                                new Node.Summary(neighbours, path.end()))
                        .sharedIf(near.shared()),
                near.rows());
        frame.join(
                joining(path.graph().describe(second, path.end()) + " intersect")
                        .onIds(List.of(path.end()))
                        .summarising(
                                JoinSpec.Kind.MEETS,
                                overlap ? List.of(middle, second.variable()) : List.of(middle),
                                new Node.Summary(exists, neighbours))
                        .sharedIf(far.shared()),
                far.rows());
    }

    private void reduceFromFarEnd(SimplePath path) {
        Catalog catalog = frame.catalog;
        Matches.requireDifferentRelationships(catalog, path.graph(), conditions);
        Demand starts = new Demand(Demand.Use.SET, Set.of(path.start()));
        Frame witnesses = HopOrder.standalone(catalog, path.graph(), conditions, starts);
        conditions.applyRest(witnesses);
        String details = path.graph().describe(path.edges().get(0), path.start()) + "...";
        frame.join(joining(details).onIds(List.of(path.start())).exists(exists), witnesses);
    }

    private Hops hops(SimplePath path) {
        return new Hops(frame.catalog, path.graph(), conditions);
    }

    private static Joining joining(String details) {
        return new Joining(Node.Role.PATH_EXISTS, details);
    }
}
