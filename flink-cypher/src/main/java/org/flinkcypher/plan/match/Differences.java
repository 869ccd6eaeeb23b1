package org.flinkcypher.plan.match;

import com.google.common.graph.Graph;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.UnequalValues;

/**
 * Which elements the conditions already keep apart, so that relationships' ids need not be carried along and compared. From
 * {@code a.at < b.at} and {@code b.at < c.at} it follows that all three differ, and from {@code x <> y} that hops from those do.
 */
final class Differences {
    /** For each property key, an edge from each element to those whose value must be greater. */
    private final Map<String, MutableGraph<Variable>> orders = new HashMap<>();

    private final Set<Set<Variable>> unequalNodes = new HashSet<>();

    /** Takes the conditions that are sure to be tested along with the pattern. */
    void addAll(List<Condition> conditions) {
        for (Condition condition : conditions) {
            if (condition.isMovable() && condition.failure() == null && condition.test() instanceof Operate e) {
                List<Expression> sides = e.operands();
                switch (e.operation()) {
                    case LESS -> addLess(sides.get(0), sides.get(1));
                    case GREATER -> addLess(sides.get(1), sides.get(0));
                    case NOT_EQUAL -> {
                        if (sides.stream()
                                .allMatch(side -> side instanceof Read node
                                        && node.variable().type().kind() == Type.Kind.NODE)) {
                            unequalNodes.add(condition.variables());
                        }
                    }
                    default -> {}
                }
            }
        }
    }

    /** No node's property differs from itself, if it is simple. */
    void addUnequalValues(List<Condition> conditions, PatternGraph graph) {
        conditions.stream()
                .filter(condition -> condition.isMovable()
                        && condition.failure() == null
                        && UnequalValues.of(condition.test())
                                .filter(test -> test.partsNodes() && UnequalValues.isSimple(graph.typeOf(test.one())))
                                .isPresent())
                .forEach(condition -> unequalNodes.add(condition.variables()));
    }

    /** That some nodes differ, where only their properties say so. Ids tell it before a property is fetched or a hub meets itself. */
    List<Expression> impliedAmong(List<Variable> nodes) {
        List<Expression> tests = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            for (Variable later : nodes.subList(i + 1, nodes.size())) {
                if (keepApart(nodes.get(i), later) && !unequalNodes.contains(Set.of(nodes.get(i), later))) {
                    tests.add(new Operate(Operation.NOT_EQUAL, new Read(nodes.get(i)), new Read(later)));
                }
            }
        }
        return tests;
    }

    /** Whether two hops surely share no relationship. */
    boolean keepApart(Hop one, Hop other) {
        if (!one.isSingle() || !other.isSingle()) {
            return false;
        }
        boolean isUndirected = one.direction() == Pattern.Direction.BOTH || other.direction() == Pattern.Direction.BOTH;
        boolean mayAlign = (isUndirected || one.direction() == other.direction())
                && !keepApart(one.left(), other.left())
                && !keepApart(one.right(), other.right());
        boolean mayCross = (isUndirected || one.direction() != other.direction())
                && !keepApart(one.left(), other.right())
                && !keepApart(one.right(), other.left());
        return keepApart(one.variable(), other.variable()) || !(mayAlign || mayCross);
    }

    boolean keepApart(Variable one, Variable other) {
        return !one.equals(other)
                && (unequalNodes.contains(Set.of(one, other))
                        || orders.values().stream()
                                .anyMatch(order -> precedes(one, other, order) || precedes(other, one, order)));
    }

    private void addLess(Expression lesser, Expression greater) {
        if (lesser instanceof Property low
                && greater instanceof Property high
                && low.key().equals(high.key())
                && low.target() instanceof Read from
                && high.target() instanceof Read to) {
            orders.computeIfAbsent(
                            low.key(),
                            unused -> GraphBuilder.directed()
                                    .allowsSelfLoops(true)
                                    .build())
                    .putEdge(from.variable(), to.variable());
        }
    }

    private static boolean precedes(Variable one, Variable other, Graph<Variable> order) {
        return order.nodes().contains(one) && Graphs.reachableNodes(order, one).contains(other);
    }
}
