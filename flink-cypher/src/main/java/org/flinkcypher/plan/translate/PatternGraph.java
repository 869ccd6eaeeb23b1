package org.flinkcypher.plan.translate;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;

/** The nodes and hops of a {@code MATCH}, with the tables that each can come from. */
final class PatternGraph {
    private final Tables schema;
    private final Map<Variable, LabelTest> labels;
    private final List<Edge> edges;
    private final Map<Variable, Set<String>> tables = new HashMap<>();

    /** Takes what is known of bound nodes' tables from the frame. */
    PatternGraph(Frame frame, Map<Variable, LabelTest> labels, List<Edge> edges) {
        schema = new Tables(frame.target().schema());
        this.labels = labels;
        this.edges = edges;
        labels.forEach((node, test) -> {
            Set<String> possible = schema.nodes(test);
            possible.retainAll(frame.tables.getOrDefault(node, possible));
            tables.put(node, possible);
        });
        boolean narrowed = true;
        while (narrowed) {
            narrowed = false;
            for (Edge edge : edges) {
                if (edge.trail() == null) {
                    narrowed |= narrow(edge, edge.left());
                    narrowed |= narrow(edge, edge.right());
                }
            }
        }
    }

    static LabelTest both(LabelTest first, LabelTest second) {
        if (first.equals(LabelTest.NONE) || first.equals(second)) {
            return second;
        }
        return second.equals(LabelTest.NONE) ? first : new LabelTest.All(List.of(first, second));
    }

    Set<Variable> nodes() {
        return labels.keySet();
    }

    List<Edge> edges() {
        return edges;
    }

    LabelTest labels(Variable node) {
        return labels.getOrDefault(node, LabelTest.NONE);
    }

    Set<String> tables(Variable node) {
        return tables.getOrDefault(node, Set.of());
    }

    /** The ways in which tables can hold a single hop, read from one of its ends. */
    List<Tables.Way> ways(Edge edge, Variable near) {
        return schema.ways(edge.types(), edge.directionFrom(near)).stream()
                .filter(way -> tables(near).contains(way.near())
                        && tables(edge.far(near)).contains(way.far()))
                .toList();
    }

    /** The part that hangs together with a node. A shortest path needs its ends first, so it connects nothing. */
    PatternGraph component(Frame frame, Variable node) {
        Set<Variable> reached = new HashSet<>(List.of(node));
        Set<Edge> inside = new HashSet<>();
        for (int size = -1; size < inside.size(); ) {
            size = inside.size();
            for (Edge edge : edges) {
                if (!edge.isShortest() && reached.stream().anyMatch(edge::touches) && inside.add(edge)) {
                    reached.addAll(List.of(edge.left(), edge.right()));
                }
            }
        }
        Map<Variable, LabelTest> part = new LinkedHashMap<>(labels);
        part.keySet().retainAll(reached);
        return new PatternGraph(
                frame, part, edges.stream().filter(inside::contains).toList());
    }

    boolean isFixedLength() {
        return edges.stream().allMatch(edge -> edge.trail() == null);
    }

    /** For a connected pattern. */
    boolean hasCycle() {
        return edges.size() >= labels.size();
    }

    /** Whether two hops could use the same relationship. */
    boolean mayOverlap(Edge first, Edge second) {
        return !first.isShortest()
                && !second.isShortest()
                && Tables.isSatisfiable(both(first.types(), second.types()))
                && !Collections.disjoint(relationshipTables(first), relationshipTables(second));
    }

    /** How many hops could use the same relationship as another. */
    long overlappingHops() {
        return edges.stream()
                .filter(edge -> edges.stream().anyMatch(other -> other != edge && mayOverlap(edge, other)))
                .count();
    }

    double rows(Variable node) {
        return Math.max(1, schema.rows(tables(node)));
    }

    /** About how many rows a hop makes of each that it is given. */
    double fanOut(Edge edge, Variable near) {
        Edge.Trail trail = edge.trail();
        List<Tables.Way> ways = trail == null ? ways(edge, near) : schema.ways(edge.types(), edge.directionFrom(near));
        double perNode =
                ways.stream().mapToDouble(way -> Tables.rows(way.table())).sum() / rows(near);
        return trail == null
                ? perNode
                : Math.pow(1 + perNode, Math.min(trail.length().max(), 4));
    }

    String describe(Variable node) {
        return "(" + node.name() + ExpressionText.of(labels(node)) + ")";
    }

    String describe(Edge edge, Variable near) {
        Edge.Trail trail = edge.trail();
        String length = "";
        if (trail != null) {
            int max = trail.length().max();
            length = "*" + trail.length().min() + ".." + (max == Pattern.Length.UNBOUNDED ? "" : max);
        }
        Pattern.Direction direction = edge.directionFrom(near);
        return "(%s)%s[%s%s%s]%s(%s)"
                .formatted(
                        near.name(),
                        direction == Pattern.Direction.IN ? "<-" : "-",
                        edge.variable().name(),
                        ExpressionText.of(edge.types()),
                        length,
                        direction == Pattern.Direction.OUT ? "->" : "-",
                        edge.far(near).name());
    }

    private List<TableSchema> relationshipTables(Edge edge) {
        List<Tables.Way> ways =
                edge.trail() == null ? ways(edge, edge.left()) : schema.ways(edge.types(), edge.direction());
        return ways.stream().map(Tables.Way::table).toList();
    }

    private boolean narrow(Edge edge, Variable node) {
        return tables(node)
                .retainAll(ways(edge, node).stream().map(Tables.Way::near).toList());
    }
}
