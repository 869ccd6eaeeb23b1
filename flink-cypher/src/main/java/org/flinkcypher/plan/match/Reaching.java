package org.flinkcypher.plan.match;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.reach.ReachSpec;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;

/**
 * Plans the ends of paths, or the lengths of the shortest, as labels that spread from the starts. Starts that nothing tells
 * apart later are one search.
 *
 * <p>A step whose test fails adds one to a label's rank. An end so has a rank above 0 just if every path to it takes such
 * a step, and only then is the error raised.
 */
final class Reaching {
    private final DirectedHop walk;
    private final Catalog catalog;
    private final Node.Label label;
    private final Variable relationship;
    private final List<Variable> edge;
    private final Map<Variable, Expression> failing = new LinkedHashMap<>();

    private Reaching(DirectedHop walk) {
        this.walk = walk;
        catalog = walk.matching().catalog();
        label = newLabel(catalog);
        relationship = catalog.fresh("", Type.RELATIONSHIP);
        edge = new ArrayList<>(List.of(catalog.fresh("from", Type.NODE), catalog.fresh("to", Type.NODE)));
        walk.tests().stream()
                .filter(test -> !Safety.isSafePredicate(test.predicate()))
                .forEach(test -> failing.put(
                        Objects.requireNonNull(test.condition().failure()),
                        EarlyTests.asBoolean(walk.at(test, relationship, edge.get(0), relationship, edge.get(1)))));
    }

    static Node.Label newLabel(Catalog catalog) {
        return new Node.Label(
                catalog.fresh("reached", Type.NODE),
                catalog.fresh("start", Type.NODE),
                catalog.fresh("rank", Type.INTEGER),
                catalog.fresh("depth", Type.INTEGER));
    }

    static Optional<Part> plan(DirectedHop walk, Node.Found found) {
        boolean findsLengths = walk.trail().selector() == Pattern.Selector.SHORTEST
                && !walk.readsTrails()
                && walk.whole().isEmpty();
        boolean findsEnds = walk.trail().selector() == Pattern.Selector.ALL
                && walk.endsOnly()
                && (walk.length().min() == 0
                        || (walk.length().min() == 1
                                && (walk.direction() != Pattern.Direction.BOTH || endsDiffer(walk))));
        boolean canTest = walk.tests().stream()
                .allMatch(test -> walk.readsOnlyStep(test)
                        && !test.ofPairs()
                        && (Safety.isSafePredicate(test.predicate())
                                || (findsEnds && walk.length().max() == Pattern.Length.UNBOUNDED)));
        return walk.matching().target().fast()
                        && (findsLengths || findsEnds)
                        && canTest
                        && walk.length().min() <= walk.length().max()
                ? Optional.of(new Reaching(walk).plan(found, findsLengths))
                : Optional.empty();
    }

    /** Whether a condition rules out the paths that return to their start. */
    static boolean endsDiffer(DirectedHop walk) {
        return walk.from().pending().stream()
                .anyMatch(condition -> condition.test() instanceof Operate e
                        && e.operation() == Operation.NOT_EQUAL
                        && !walk.near().equals(walk.far())
                        && Set.copyOf(e.operands()).equals(Set.of(new Read(walk.near()), new Read(walk.far()))));
    }

    private Part plan(Node.Found found, boolean findsLengths) {
        Rows edges = edges();
        boolean several = findsLengths || !walk.startsAreAlike();
        Rows starts = walk.from().rows();
        // A closed path begins with a step. Elsewhere the start may stand for itself, and is then dropped by a
        // condition.
        boolean takesFirstStep =
                !findsLengths && walk.length().min() == 1 && walk.direction() != Pattern.Direction.BOTH;
        boolean shared = starts.target().resident() && walk.tests().isEmpty();
        Node.Reach reach = new Node.Reach(
                walk.details() + (findsLengths ? " distances" : several ? "" : " from all starts at once"),
                findsLengths ? ReachSpec.Mode.DISTANCES : ReachSpec.Mode.REACHABLE,
                several,
                !takesFirstStep,
                walk.length().max(),
                label,
                List.copyOf(edge),
                shared);
        Plan labels = seeds(edges, several, takesFirstStep, shared)
                .reach(reach, edges.plan())
                .let(found.end(), new Read(label.node()));
        labels = findsLengths ? labels.let(found.length(), new Read(label.depth())) : labels;
        labels = findsLengths && walk.length().min() > 0
                ? labels.filter(new Operate(Operation.GREATER, new Read(label.depth()), new Literal(0L)), 1)
                : labels;
        Plan ends = withFailures(labels, edges);
        Plan rows = several
                ? new Joining(Node.Role.PATHS, "")
                        .on(
                                walk.hasTarget() ? List.of(walk.near(), walk.far()) : List.of(walk.near()),
                                walk.hasTarget() ? List.of(label.search(), found.end()) : List.of(label.search()),
                                true)
                        .of(starts.plan(), ends)
                : ends.project(Maps.toMap(starts.plan().outputs(), unused -> Expression.NULL));
        if (several && walk.hasTarget()) {
            rows = rows.keeping(Sets.difference(rows.outputs(), Set.of(found.end(), label.search())));
        }
        return walk.arriving(VariableLength.withoutTrails(starts.with(rows), found), test -> true);
    }

    private Rows edges() {
        Rows edges = walk.edges(relationship, edge.get(0), edge.get(1), false);
        for (DirectedHop.Test test : walk.tests()) {
            edges = Entities.lower(
                            edges,
                            EarlyTests.mayHold(walk.at(test, relationship, edge.get(0), relationship, edge.get(1))))
                    .asFilter();
        }
        if (failing.isEmpty()) {
            return edges;
        }
        for (Map.Entry<Variable, Expression> test : failing.entrySet()) {
            edges = Matching.withFailure(edges, test.getKey(), test.getValue());
        }
        Expression sound = Expressions.and(failing.keySet().stream()
                .<Expression>map(failure -> new Operate(Operation.IS_NULL, new Read(failure)))
                .toList());
        edge.add(catalog.fresh("failed", Type.INTEGER));
        return edges.let(edge.get(2), new Case(List.of(sound), List.of(new Literal(0L)), new Literal(1L)));
    }

    private Plan seeds(Rows edges, boolean several, boolean takesFirstStep, boolean shared) {
        Plan starts = walk.from().rows().plan().distinct(List.of(walk.near()), List.of());
        Plan seeds = takesFirstStep
                ? new Joining(Node.Role.EXPAND, walk.details() + " first step")
                        .on(List.of(walk.near()), edge.subList(0, 1), true)
                        .sharedIf(shared)
                        .of(starts, edges.plan())
                : starts;
        Map<Variable, Expression> values = new LinkedHashMap<>();
        values.put(label.node(), new Read(takesFirstStep ? edge.get(1) : walk.near()));
        values.put(label.search(), several ? new Read(walk.near()) : new Literal(0L));
        values.put(label.rank(), takesFirstStep && !failing.isEmpty() ? new Read(edge.get(2)) : new Literal(0L));
        values.put(label.depth(), new Literal(takesFirstStep ? 1L : 0L));
        return seeds.project(values);
    }

    /** An end with a rank above 0 gets the failure of some step. */
    private Plan withFailures(Plan ends, Rows edges) {
        if (failing.isEmpty()) {
            return ends;
        }
        Map<Variable, Variable> examples = Maps.toMap(failing.keySet(), unused -> catalog.fresh("", Type.STORED));
        Plan some = edges.plan()
                .filter(new Operate(Operation.EQUAL, new Read(edge.get(2)), new Literal(1L)), 0)
                .aggregate(new Node.Aggregate(
                        List.of(),
                        List.of(),
                        examples.entrySet().stream()
                                .map(example -> new Node.Aggregation(
                                        example.getValue(),
                                        AggregateFunction.MIN,
                                        false,
                                        List.of(example.getKey()),
                                        List.of()))
                                .toList()));
        Plan sound = ends.filter(new Operate(Operation.EQUAL, new Read(label.rank()), new Literal(0L)), 1)
                .project(Maps.toMap(failing.keySet(), unused -> Expression.NULL));
        Plan failed = new Joining(Node.Role.JOIN, "a failing step")
                .of(ends.filter(new Operate(Operation.GREATER, new Read(label.rank()), new Literal(0L)), 0), some)
                .project(Maps.transformValues(examples, Read::new));
        return Plan.union(List.of(sound, failed), sound.outputs());
    }
}
