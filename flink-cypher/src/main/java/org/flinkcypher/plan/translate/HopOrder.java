package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;

/** Matches a pattern greedily: from bound or selective nodes, always along the hop that makes the fewest rows. */
final class HopOrder {
    private static final double SELECTIVITY = 0.1;

    private final Frame frame;
    private final PatternGraph graph;
    private final Conditions conditions;
    private final Demand demand;
    private final Hops hops;
    private final List<Edge> remaining;

    HopOrder(Frame frame, PatternGraph graph, Conditions conditions, Demand demand) {
        this.frame = frame;
        this.graph = graph;
        this.conditions = conditions;
        this.demand = demand;
        hops = new Hops(frame.catalog, graph, conditions);
        remaining = new ArrayList<>(graph.edges());
    }

    void plan() {
        conditions.applyEarly(frame);
        while (!remaining.isEmpty() || !graph.nodes().stream().allMatch(frame::has)) {
            Optional<Edge> next = remaining.stream().filter(this::isReady).min(Comparator.comparingDouble(this::cost));
            if (next.isPresent()) {
                follow(next.get());
            } else {
                bindAnotherNode();
            }
        }
    }

    /** Plans a connected pattern that reads nothing from other rows, one hop after another. */
    static Frame chain(Catalog catalog, PatternGraph graph, Conditions conditions, Demand demand) {
        Frame unit = Frame.unit(catalog);
        HopOrder starter = new HopOrder(unit, graph, conditions, demand);
        Optional<Seek> seek = starter.bestSeek(Seek::isConstant);
        Optional<Edge> first = seek.isPresent() || catalog.target().resident() ? Optional.empty() : starter.firstEdge();
        Frame frame = first.map(starter::scan)
                .orElseGet(() -> seek.map(starter::seek).orElseGet(() -> starter.hops.scanNodes(starter.firstNode())));
        HopOrder order = new HopOrder(frame, graph, conditions, demand);
        first.ifPresent(order.remaining::remove);
        order.plan();
        return frame;
    }

    /** Plans such a pattern in the best of the ways that apply. */
    static Frame standalone(Catalog catalog, PatternGraph graph, Conditions conditions, Demand demand) {
        Frame unit = Frame.unit(catalog);
        boolean anchored = graph.nodes().stream()
                .anyMatch(node -> !Seek.find(node, conditions, unit).isEmpty());
        if (anchored || !catalog.target().fast() || !graph.isFixedLength()) {
            return chain(catalog, graph, conditions, demand);
        }
        return CountTerms.plan(catalog, graph, conditions, demand)
                .or(() -> DeltaTerms.plan(catalog, graph, conditions, demand))
                .orElseGet(() -> chain(catalog, graph, conditions, demand));
    }

    private void bindAnotherNode() {
        Optional<Seek> correlated = bestSeek(seek -> !seek.isConstant());
        if (correlated.isPresent()) {
            correlated.get().join(frame, graph, conditions);
            return;
        }
        Variable node = bestSeek(Seek::isConstant)
                .map(Seek::node)
                .orElseGet(() -> graph.nodes().stream()
                        .filter(candidate -> !frame.has(candidate))
                        .findFirst()
                        .orElseThrow());
        PatternGraph part = graph.component(frame, node);
        if (part.nodes().stream().anyMatch(frame::has)) {
            bestSeek(seek -> seek.node().equals(node)).orElseThrow().join(frame, graph, conditions);
            return;
        }
        Frame rows = standalone(frame.catalog, part, conditions, demand);
        remaining.removeAll(part.edges());
        Joining product = new Joining(Node.Role.JOIN, "product").removableIf(frame.plan.hasExactlyOneRow());
        frame.plan = frame.isUnit() ? rows.plan : product.of(rows.plan, frame.plan);
        frame.tables.putAll(rows.tables);
        frame.nonNull.addAll(rows.nonNull);
        frame.anchored &= rows.anchored;
        frame.singleRow = false;
        conditions.applyEarly(frame);
    }

    private Optional<Seek> bestSeek(Predicate<Seek> test) {
        return graph.nodes().stream()
                .filter(node -> !frame.has(node))
                .flatMap(node -> Seek.find(node, conditions, frame).stream())
                .filter(test)
                .min(Comparator.comparingDouble(seek -> seek.rows(graph)));
    }

    /** A search is far cheaper towards a known target, so it waits for a far end that can be sought. */
    private boolean isReady(Edge edge) {
        if (frame.has(edge.left()) == frame.has(edge.right())) {
            return frame.has(edge.left());
        }
        Variable far = edge.far(edge.near(frame));
        if (edge.isShortest() && pathConditionNeeds(edge, far)) {
            return false;
        }
        return !VariableLength.isSearched(edge)
                || Seek.find(far, conditions, frame).stream()
                        .noneMatch(seek -> edge.isShortest() || seek.rows(graph) <= 1);
    }

    /** Such conditions decide which path is the shortest, so the search must know the node. */
    private boolean pathConditionNeeds(Edge edge, Variable node) {
        PathConditions path = Objects.requireNonNull(edge.trail()).conditions();
        return conditions.pending().stream()
                .filter(path::isReadBy)
                .anyMatch(condition ->
                        Expressions.variables(condition).contains(node) || path.needsWholePath(condition, frame::has));
    }

    private double cost(Edge edge) {
        Variable near = edge.near(frame);
        Variable far = edge.far(near);
        if (edge.isShortest()) {
            return Double.MAX_VALUE;
        } else if (edge.trail() == null && frame.has(far)) {
            return 0;
        } else if (edge.trail() == null && !frame.anchored && !isRead(far) && degree(far) == 1) {
            return 1;
        }
        return graph.fanOut(edge, near) * (Seek.find(far, conditions, frame).isEmpty() ? 1 : SELECTIVITY);
    }

    private void follow(Edge edge) {
        remaining.remove(edge);
        boolean intersects = frame.target().fast() && !frame.target().continuous() && !frame.anchored;
        Optional<Wedge> wedge = intersects ? Wedge.of(frame, edge, remaining) : Optional.empty();
        if (wedge.isPresent()) {
            remaining.remove(wedge.get().closing());
            hops.intersect(frame, wedge.get());
        } else if (edge.trail() == null) {
            hops.expand(frame, edge, edge.near(frame));
        } else {
            new VariableLength(frame, graph, conditions, edge, edge.near(frame)).plan(demand);
        }
    }

    private Frame seek(Seek seek) {
        Frame nodes = frame;
        if (frame.target().resident()) {
            seek.join(nodes, graph, conditions);
        } else {
            nodes = hops.scanNodes(seek.node());
        }
        nodes.anchored = true;
        return nodes;
    }

    /** Starting at an end that nothing reads later lets rows merge along the way. */
    private Optional<Edge> firstEdge() {
        return remaining.stream()
                .filter(edge -> edge.trail() == null)
                .min(Comparator.comparing((Edge edge) -> !isLooseEnd(edge.left()) && !isLooseEnd(edge.right())));
    }

    /** The end from which the next hop leaves is looked up last, so that the two share a shuffle. */
    private Frame scan(Edge edge) {
        Variable first = importance(edge.left()) <= importance(edge.right()) ? edge.left() : edge.right();
        Frame edges = hops.side(edge, edge.far(first), true, true).rows();
        if (!edge.far(first).equals(first)) {
            hops.lookUp(edges, edge.far(first));
        }
        return edges;
    }

    /** From the middle of a pattern, its loose ends are mere degrees. */
    private Variable firstNode() {
        return graph.nodes().stream()
                .max(Comparator.comparingInt(this::importance))
                .filter(unused -> graph.isFixedLength())
                .orElseGet(() -> graph.nodes().stream()
                        .min(Comparator.comparingDouble(graph::rows))
                        .orElseThrow());
    }

    private int importance(Variable node) {
        return 4 * degree(node)
                + (isRead(node) ? 2 : 0)
                + (frame.catalog.usage().keys(node).isEmpty() ? 0 : 1);
    }

    private boolean isLooseEnd(Variable node) {
        return degree(node) == 1 && !isRead(node);
    }

    private int degree(Variable node) {
        return (int) graph.edges().stream().filter(edge -> edge.touches(node)).count();
    }

    private boolean isRead(Variable node) {
        return demand.read().contains(node);
    }
}
