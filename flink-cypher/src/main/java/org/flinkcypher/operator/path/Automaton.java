package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.primitives.Ints;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;

/**
 * A path pattern as a search follows it: from the start outwards if it lists all paths, and back from their ends if it selects.
 * An edge's relationship value is a list: the relationship, and for each step whether the edge may be that step.
 *
 * @param layout what the conditions read: the start row, whose last column is the start as a value, then the path and its
 *     counts, and then the pattern's own variables
 * @param startsLeft whether the start is the pattern's first node
 * @param whole reads the path and how often it repeats each leg, both in the pattern's order
 * @param count how many paths, or groups of them, are selected for each end
 * @param isOneStep whether the search's own step filter says all, so that a plain search for shortest paths will do
 * @param isDirected whether no step may go either way
 */
public record Automaton(
        List<Variable> layout,
        List<Stop> stops,
        List<Leg> legs,
        Expression whole,
        boolean startsLeft,
        GeneralPath.Repeats repeats,
        Clause.Selection.Kind selection,
        long count,
        boolean isOneStep,
        boolean isDirected)
        implements Serializable {
    /**
     * @param local reads only the start row and the elements at this place
     * @param spanning also reads elements that the search has passed
     */
    public record Check(Expression local, Expression spanning) implements Serializable {
        Check map(UnaryOperator<Expression> change) {
            return new Check(change.apply(local), change.apply(spanning));
        }
    }

    public record Stop(Variable node, Check check) implements Serializable {}

    /** @param flag its place in an edge's list */
    public record Step(int flag, Variable from, Variable relationship, Variable to, Check check)
            implements Serializable {}

    /**
     * @param lists pairs of an element and the list of what it has matched, where {@code soFar} reads that
     * @param soFar must hold after each repetition
     */
    public record Leg(List<Step> steps, int min, int max, List<List<Variable>> lists, Expression soFar)
            implements Serializable {}

    boolean selects() {
        return selection != Clause.Selection.Kind.ALL;
    }

    /** For one of a single step: whether a shortest cycle is its answer between a node and itself. */
    boolean wantsOneCycle() {
        return isDirected
                && selection == Clause.Selection.Kind.PATHS
                && repeats != GeneralPath.Repeats.NOTHING
                && legs.get(0).min() == 1;
    }

    /** Whether its legs stand in the pattern's order. */
    boolean followsPattern() {
        return startsLeft != selects();
    }

    /** The most relationships that a path can have. */
    public int maxLength() {
        return Ints.saturatedCast(legs.stream()
                .mapToLong(leg -> (long) leg.max() * leg.steps().size())
                .sum());
    }

    /** The path along some edges that lead away from the start. */
    PathValue path(Object start, IntArrayList edges, int length, PathGraph graph) {
        List<NodeValue> nodes = new ArrayList<>(List.of((NodeValue) start));
        List<RelationshipValue> relationships = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            nodes.add((NodeValue) Objects.requireNonNull(graph.targetValue(edges.get(i))));
            relationships.add(
                    (RelationshipValue) ((List<?>) Objects.requireNonNull(graph.relationship(edges.get(i)))).get(0));
        }
        if (!startsLeft) {
            Collections.reverse(nodes);
            Collections.reverse(relationships);
        }
        return new PathValue(nodes, relationships);
    }

    /** A match is reported as its edges followed by these numbers. */
    List<Long> counts(IntArrayList match) {
        return IntStream.range(match.size() - legs.size(), match.size())
                .mapToObj(i -> (long) match.get(i))
                .toList();
    }

    Automaton mapExpressions(UnaryOperator<Expression> change) {
        return new Automaton(
                layout,
                stops.stream()
                        .map(stop -> new Stop(stop.node(), stop.check().map(change)))
                        .toList(),
                legs.stream()
                        .map(leg -> new Leg(
                                leg.steps().stream()
                                        .map(step -> new Step(
                                                step.flag(),
                                                step.from(),
                                                step.relationship(),
                                                step.to(),
                                                step.check().map(change)))
                                        .toList(),
                                leg.min(),
                                leg.max(),
                                leg.lists(),
                                change.apply(leg.soFar())))
                        .toList(),
                change.apply(whole),
                startsLeft,
                repeats,
                selection,
                count,
                isOneStep,
                isDirected);
    }
}
