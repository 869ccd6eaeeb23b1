package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.flinkcypher.graph.Field;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Plan;

/**
 * Keeps a pattern of three or more hops current with state that follows the edges, where a chain of joins would store
 * every partial path.
 *
 * <pre>
 * d(E1 * ... * En) = sum over i of: E1_before * ... * dEi * ... * En_after
 * </pre>
 *
 * <p>Each term starts from one hop's changes and probes the CSRs of the others, keeping no rows. Only the first can
 * match in the initial snapshot. The identity needs every term to be the same product, so each node is looked up
 * once: by one hop, or after the sum.
 */
final class DeltaTerms {
    /** There is a join for each ordered pair of hops. */
    private static final int MOST_HOPS = 6;

    private final Catalog catalog;
    private final PatternGraph graph;
    private final Hops hops;
    private final List<Frame> relations = new ArrayList<>();

    private DeltaTerms(Catalog catalog, PatternGraph graph, Conditions conditions) {
        this.catalog = catalog;
        this.graph = graph;
        hops = new Hops(catalog, graph, conditions);
    }

    static Optional<Frame> plan(Catalog catalog, PatternGraph graph, Conditions conditions, Demand demand) {
        int size = graph.edges().size();
        boolean rowsMerge = demand.use() != Demand.Use.ROWS && !graph.hasCycle() && graph.overlappingHops() == 0;
        if (!catalog.target().continuous() || size < 3 || size > MOST_HOPS || rowsMerge) {
            return Optional.empty();
        }
        return Optional.of(new DeltaTerms(catalog, graph, conditions).sum(conditions));
    }

    private Frame sum(Conditions conditions) {
        List<Variable> lookedUpLast = graph.nodes().stream()
                .filter(node -> isLookedUpLast(node, conditions))
                .toList();
        Set<Variable> elements = new LinkedHashSet<>();
        for (Edge edge : graph.edges()) {
            Frame relation = hops.scanEdges(edge, edge.left());
            Set<Variable> own = new HashSet<>(List.of(edge.variable()));
            conditions.applyEarly(relation, own::contains);
            for (Variable node : List.of(edge.left(), edge.right())) {
                if (!lookedUpLast.contains(node) && elements.add(node)) {
                    own.add(node);
                    hops.lookUp(relation, node);
                }
            }
            conditions.applyEarly(relation, own::contains);
            elements.add(edge.variable());
            relations.add(relation);
        }
        List<Expression> across = conditions.take(
                condition -> elements.containsAll(Expressions.variables(condition)) && Conditions.isMovable(condition));
        List<Plan> terms = IntStream.range(0, relations.size())
                .mapToObj(changed -> term(changed, new Conditions(across)))
                .toList();
        List<Variable> outputs = new ArrayList<>(elements);
        outputs.addAll(lookedUpLast);
        elements.forEach(element -> outputs.addAll(catalog.fields(element).keySet()));
        Frame frame = new Frame(catalog, Plan.union(terms, outputs));
        graph.nodes().forEach(node -> frame.tables.put(node, graph.tables(node)));
        frame.nonNull.addAll(elements);
        frame.nonNull.addAll(lookedUpLast);
        lookedUpLast.forEach(node -> hops.lookUp(frame, node));
        return frame;
    }

    /**
     * A triangle has no partial paths for its nodes' fields to prune, and its terms share the CSRs of hops that carry
     * none. But a condition of the node's own makes those smaller, and a node that can change would keep every match.
     */
    private boolean isLookedUpLast(Variable node, Conditions conditions) {
        return graph.edges().size() == 3
                && graph.nodes().size() == 3
                && graph.tables(node).stream()
                        .map(catalog.target().schema()::table)
                        .noneMatch(table -> table.changing() || table.ownLabels())
                && conditions.pending().stream()
                        .noneMatch(condition -> Expressions.variables(condition).equals(Set.of(node)));
    }

    private Plan term(int changed, Conditions conditions) {
        Frame rows = relations.get(changed).fork();
        if (changed > 0) {
            rows.plan = rows.plan.laterChanges();
        }
        List<Edge> remaining = new ArrayList<>(graph.edges());
        remaining.remove(changed);
        while (!remaining.isEmpty()) {
            Edge edge = remaining.stream()
                    .max(Comparator.comparingInt(next -> boundEnds(rows, next)))
                    .orElseThrow();
            Optional<Wedge> wedge = boundEnds(rows, edge) == 2
                    ? Optional.empty()
                    : remaining.stream()
                            .flatMap(listed -> Wedge.of(rows, listed, remaining).stream())
                            .max(Comparator.comparing(Wedge::listsOutgoing));
            if (wedge.isPresent()) {
                probe(rows, hops.listing(wedge.get()), wedge.get().listed(), changed);
                probe(rows, hops.intersection(wedge.get()), wedge.get().closing(), changed);
                remaining.removeAll(List.of(wedge.get().listed(), wedge.get().closing()));
            } else {
                Variable near = edge.near(rows);
                probe(rows, hops.expansion(edge, near, rows.has(edge.far(near))), edge, changed);
                remaining.remove(edge);
            }
            conditions.applyEarly(rows, element -> rows.has(catalog.field(element, Field.LABELS)));
        }
        return rows.plan;
    }

    private void probe(Frame rows, Joining joining, Edge edge, int changed) {
        int index = graph.edges().indexOf(edge);
        rows.join(
                joining.timed(index < changed ? JoinSpec.Timing.BEFORE : JoinSpec.Timing.AFTER), relations.get(index));
    }

    private static int boundEnds(Frame rows, Edge edge) {
        return (rows.has(edge.left()) ? 1 : 0) + (rows.has(edge.right()) ? 1 : 0);
    }
}
