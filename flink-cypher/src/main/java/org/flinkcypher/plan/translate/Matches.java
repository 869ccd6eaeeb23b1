package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.QueryException;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;
import org.jspecify.annotations.Nullable;

/** Translates one {@code MATCH}: its bound variables, relationship uniqueness, named paths and condition. */
final class Matches {
    /** Each hop is several operators, and each pair of hops a test that they differ. */
    static final int MOST_HOPS = 100;

    private final Frame frame;
    private final Catalog catalog;
    private final Conditions conditions;
    private final Map<Variable, LabelTest> labels = new LinkedHashMap<>();
    private final Map<Variable, Variable> nodeIds = new HashMap<>();
    private final IdentityHashMap<Pattern, List<Edge>> edges = new IdentityHashMap<>();
    private final List<Edge> allEdges = new ArrayList<>();

    private Matches(Frame frame, Clause.Match match) {
        this.frame = frame;
        catalog = frame.catalog;
        conditions = new Conditions(Expressions.conjuncts(match.where()));
    }

    /** Plans the clause as if it were not optional. */
    static void translate(Frame frame, Clause.Match match, Demand demand) {
        Matches matches = new Matches(frame, match);
        match.patterns().forEach(matches::add);
        if (matches.allEdges.stream().mapToInt(VariableLength::unrolledHops).sum() > MOST_HOPS) {
            throw new QueryException(
                    ErrorCode.QUERY_TOO_LARGE,
                    "A MATCH can have at most " + MOST_HOPS + " hops, counting a bounded length as its bound",
                    match.position());
        }
        PatternGraph graph = new PatternGraph(frame, matches.labels, matches.allEdges);
        matches.checkBoundNodes(graph);
        requireDifferentRelationships(frame.catalog, graph, matches.conditions);
        new HopOrder(frame, graph, matches.conditions, demand).plan();
        match.patterns().forEach(matches::buildPath);
        matches.conditions.applyRest(frame);
    }

    static void requireDifferentRelationships(Catalog catalog, PatternGraph graph, Conditions conditions) {
        List<Edge> edges = graph.edges();
        for (int i = 0; i < edges.size(); i++) {
            for (Edge later : edges.subList(i + 1, edges.size())) {
                if (graph.mayOverlap(edges.get(i), later)) {
                    conditions.add(different(catalog, edges.get(i), later));
                }
            }
        }
    }

    static Expression different(Catalog catalog, Edge first, Edge second) {
        Edge.Trail firstTrail = first.trail();
        Edge.Trail secondTrail = second.trail();
        if (secondTrail == null) {
            return firstTrail == null
                    ? new Operate(Operation.NOT_EQUAL, new Read(first.variable()), new Read(second.variable()))
                    : different(catalog, second, first);
        }
        Expression others = new Read(secondTrail.ids());
        if (firstTrail == null) {
            Expression id = new Expression.Call("id", new Read(first.variable()));
            return new Operate(Operation.NOT, new Operate(Operation.IN, id, others));
        }
        Variable id = catalog.fresh("id", Type.INTEGER);
        return new Quantified(
                Quantifier.NONE, id, new Read(firstTrail.ids()), new Operate(Operation.IN, new Read(id), others));
    }

    private void add(Pattern pattern) {
        pattern.nodes().forEach(node -> labels.merge(id(node.variable()), node.labels(), PatternGraph::both));
        List<Edge> hops = new ArrayList<>();
        for (int i = 0; i < pattern.hops().size(); i++) {
            Pattern.Hop hop = pattern.hops().get(i);
            Variable left = id(pattern.nodes().get(i).variable());
            Variable right = id(pattern.nodes().get(i + 1).variable());
            Edge edge =
                    new Edge(unbound(hop, left, right), left, right, hop.types(), hop.direction(), trail(pattern, hop));
            hops.add(edge);
            allEdges.add(edge);
        }
        edges.put(pattern, hops);
    }

    /** A node that is bound as a value is matched by its id. */
    private Variable id(Variable node) {
        if (!frame.has(node) || catalog.isId(node)) {
            return node;
        }
        return nodeIds.computeIfAbsent(node, unused -> {
            Variable id = catalog.fresh(node.name(), Type.NODE);
            Lowering.let(frame, id, new Read(node));
            return id;
        });
    }

    /** A hop whose variable is already bound is matched afresh, and must come out the same. */
    private Variable unbound(Pattern.Hop hop, Variable left, Variable right) {
        Variable bound = hop.variable();
        if (!frame.has(bound)
                && allEdges.stream().noneMatch(edge -> edge.variable().equals(bound))) {
            return bound;
        }
        Variable again = catalog.fresh("", hop.length() == null ? Type.RELATIONSHIP : Type.listOf(Type.RELATIONSHIP));
        conditions.add(new Operate(Operation.EQUAL, new Read(again), new Read(bound)));
        if (hop.length() == null && frame.has(bound) && !frame.has(left) && !frame.has(right)) {
            startFromEnds(bound, hop.direction(), left);
        }
        return again;
    }

    private void startFromEnds(Variable relationship, Pattern.Direction direction, Variable left) {
        Expression start = new Operate(Operation.START_ID, new Read(relationship));
        Expression end = new Operate(Operation.END_ID, new Read(relationship));
        Expression otherEnd =
                new Case(List.of(new Operate(Operation.EQUAL, start, end)), List.of(Expression.NULL), end);
        List<Expression> ends = switch (direction) {
            case OUT -> List.of(start);
            case IN -> List.of(end);
            case BOTH -> List.of(start, otherEnd);
        };
        Variable list = Lowering.column(frame, new Operate(Operation.LIST, ends));
        frame.plan = frame.plan.unwind(list, left, catalog.fresh("", Type.INTEGER));
    }

    private Edge.@Nullable Trail trail(Pattern pattern, Pattern.Hop hop) {
        Pattern.Length length = hop.length();
        return length == null
                ? null
                : new Edge.Trail(
                        length,
                        pattern.selector(),
                        new PathConditions(pattern, hop, catalog.variables()),
                        pattern.path(),
                        catalog.fresh("ids", Type.listOf(Type.INTEGER)),
                        catalog.fresh("nodes", Type.listOf(Type.NODE)),
                        catalog.fresh("hops", Type.INTEGER));
    }

    private void checkBoundNodes(PatternGraph graph) {
        for (Variable node : graph.nodes()) {
            if (frame.has(node)) {
                Hops.checkBound(frame, graph, node);
            }
        }
    }

    private void buildPath(Pattern pattern) {
        Variable path = pattern.path();
        if (path == null) {
            return;
        }
        Expression nodes = single(id(pattern.nodes().get(0).variable()));
        Expression relationships = new Literal(List.of());
        Expression length = new Literal(0L);
        for (Edge edge : edges.getOrDefault(pattern, List.of())) {
            Edge.Trail trail = edge.trail();
            nodes = plus(nodes, trail == null ? single(edge.right()) : new Read(trail.nodes()));
            relationships = plus(relationships, trail == null ? single(edge.variable()) : new Read(edge.variable()));
            length = plus(length, trail == null ? new Literal(1L) : new Read(trail.hops()));
        }
        Lowering.let(frame, path, new Operate(Operation.PATH, nodes, relationships));
        frame.plan = frame.plan.let(catalog.length(path), length);
        frame.nonNull.add(path);
    }

    private static Expression single(Variable entity) {
        return new Operate(Operation.LIST, new Read(entity));
    }

    private static Expression plus(Expression left, Expression right) {
        return new Operate(Operation.ADD, left, right);
    }
}
