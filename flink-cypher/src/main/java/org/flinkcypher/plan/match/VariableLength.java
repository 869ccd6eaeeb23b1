package org.flinkcypher.plan.match;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;

/** The ways to follow a variable-length hop from one of its ends. */
final class VariableLength {

    private final Matching matching;
    private final DirectedHop walk;

    VariableLength(Matching matching, Part part, Hop hop, Variable near) {
        this(DirectedHop.of(matching, part, hop, near));
    }

    VariableLength(DirectedHop walk) {
        this.walk = walk;
        matching = walk.matching();
    }

    static int unrolledHops(Hop hop) {
        Hop.Trail trail = hop.trail();
        return trail == null || hop.isShortest() || trail.length().max() > Pattern.Length.MOST_UNROLLED
                ? 1
                : trail.length().max();
    }

    Stream<Part> ways() {
        return Stream.concat(asItIs(), Representatives.plan(walk, VariableLength::cheapest).stream())
                .map(matching::filtered);
    }

    private static Part cheapest(DirectedHop walk) {
        return walk.matching().cheapest(new VariableLength(walk).asItIs());
    }

    private Stream<Part> asItIs() {
        Optional<Part> apart =
                ClosedTrails.apart(walk, part -> matching.cheapest(new VariableLength(part).inOnePart()));
        // However small the estimate of a search, each change near any of its nodes would repeat it.
        return apart.isPresent() && matching.target().continuous()
                ? apart.stream()
                : Stream.concat(inOnePart(), apart.stream());
    }

    private Stream<Part> inOnePart() {
        Catalog catalog = matching.catalog();
        Node.Found found = new Node.Found(
                walk.hasTarget() ? catalog.fresh("", Type.NODE) : walk.far(),
                walk.trail().hops(),
                walk.trail().ids(),
                catalog.fresh("relationships", Type.ANY),
                catalog.fresh("nodes", Type.ANY));
        return ways(found).stream().map(part -> part.with(inPatternOrder(part.rows(), found)));
    }

    private List<Part> ways(Node.Found found) {
        List<Part> ways = new ArrayList<>();
        if (!walk.hop().isShortest() && walk.length().max() <= Pattern.Length.MOST_UNROLLED) {
            ways.add(Unrolling.plan(walk, found));
            if (walk.hasTarget() && Searches.findsLeastLength(walk)) {
                ways.add(Searches.plan(walk, found));
            }
            return ways;
        }
        Components.plan(walk, found).ifPresent(ways::add);
        if (!ways.isEmpty() && matching.target().continuous() && walk.hasTarget() && walk.hasManyStarts()) {
            // No estimate tells whether a giant component will form, which each start would search by itself.
            return ways;
        }
        EarliestArrivals.plan(walk, found).ifPresent(ways::add);
        Reaching.plan(walk, found).ifPresent(ways::add);
        Reaching.planAfterFirstStep(walk, found).ifPresent(ways::add);
        // A replica must fit in each subtask's memory, so it is for what nothing else can do, or do as cheaply.
        if (ways.isEmpty()
                || (walk.tests().stream().allMatch(test -> Safety.isSafePredicate(test.predicate()))
                        && walk.order().isEmpty()
                        && (matching.target().resident() || walk.hasTarget()))) {
            ways.add(Searches.plan(walk, found));
        }
        return ways;
    }

    /** Rows that have no more than the ends of their paths, with null for the rest. */
    static Rows withoutTrails(Rows rows, Node.Found found) {
        return rows.with(rows.plan()
                .project(Maps.toMap(
                        found.all().stream()
                                .filter(variable -> !rows.has(variable))
                                .toList(),
                        unused -> Expression.NULL)));
    }

    private Rows inPatternOrder(Rows rows, Node.Found found) {
        Expression relationships = new Read(found.relationships());
        Expression nodes = new Read(found.nodes());
        if (!walk.near().equals(walk.hop().left())) {
            relationships = new Expression.Call("reverse", relationships);
            Expression all = new Operate(Operation.ADD, new Operate(Operation.LIST, new Read(walk.near())), nodes);
            nodes = new Expression.Call("tail", new Expression.Call("reverse", all));
        }
        return Entities.let(
                Entities.let(rows, walk.hop().variable(), relationships),
                walk.trail().nodes(),
                nodes);
    }
}
