package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Plan;

/**
 * Counts paths without building them, although no relationship may be used twice.
 *
 * <p>Without that rule no hop would need its relationship's id, so rows would merge and hops would be degrees: a two-hop
 * count is the sum of in(b) * out(b). Inclusion and exclusion restores the rule. For each way to split the hops into
 * blocks that share one relationship, match the smaller pattern in which each block is one hop, and weigh it by the
 * product of (-1)^(k-1) * (k-1)! over its blocks of k hops. The sum has each row of the true pattern once, and no other.
 */
final class CountTerms {
    /** The number of terms grows faster than exponentially with the hops that can overlap. */
    private static final int MOST_OVERLAPPING_HOPS = 4;

    private static final int MOST_TERMS = 16;

    private final Catalog catalog;
    private final PatternGraph graph;
    private final List<Term> terms = new ArrayList<>();

    /**
     * A pattern with some hops and nodes merged.
     *
     * @param blockSizes how many of the original hops each edge stands for
     * @param merged for each variable that is merged into another, that other
     * @param apart edges that must not be loops
     */
    private record Term(
            List<Edge> edges, List<Integer> blockSizes, Map<Variable, Variable> merged, List<Edge> apart, long factor) {

        Variable root(Variable variable) {
            Variable parent = merged.get(variable);
            return parent == null ? variable : root(parent);
        }
    }

    private CountTerms(Catalog catalog, PatternGraph graph) {
        this.catalog = catalog;
        this.graph = graph;
    }

    static Optional<Frame> plan(Catalog catalog, PatternGraph graph, Conditions conditions, Demand demand) {
        long overlapping = graph.overlappingHops();
        if (demand.use() == Demand.Use.ROWS
                || catalog.usage().isRandom()
                || graph.hasCycle()
                || overlapping == 0
                || overlapping > MOST_OVERLAPPING_HOPS) {
            return Optional.empty();
        }
        CountTerms counting = new CountTerms(catalog, graph);
        // A block is matched as its first hop, which must be a directed one if any is.
        List<Edge> directedFirst = graph.edges().stream()
                .sorted(Comparator.comparing(edge -> edge.direction() == Pattern.Direction.BOTH))
                .toList();
        counting.enumerate(new Term(List.of(), List.of(), Map.of(), List.of(), 1), directedFirst);
        return counting.terms.size() > MOST_TERMS ? Optional.empty() : Optional.of(counting.sum(conditions, demand));
    }

    private void enumerate(Term term, List<Edge> left) {
        if (term.apart().stream().anyMatch(edge -> term.root(edge.left()).equals(term.root(edge.right())))) {
            return;
        } else if (left.isEmpty()) {
            terms.add(term);
            return;
        }
        Edge edge = left.get(0);
        List<Edge> rest = left.subList(1, left.size());
        enumerate(
                new Term(
                        with(term.edges(), edge),
                        with(term.blockSizes(), 1),
                        term.merged(),
                        term.apart(),
                        term.factor()),
                rest);
        for (int block = 0; block < term.edges().size(); block++) {
            Edge first = term.edges().get(block);
            if (!graph.mayOverlap(first, edge)) {
                continue;
            }
            if (edge.direction() == Pattern.Direction.BOTH) {
                enumerate(merge(term, block, edge, false, term.apart()), rest);
                // An undirected hop matches a loop once, which the other orientation has covered.
                enumerate(merge(term, block, edge, true, with(term.apart(), edge)), rest);
            } else {
                enumerate(merge(term, block, edge, edge.direction() != first.direction(), term.apart()), rest);
            }
        }
    }

    private static Term merge(Term term, int block, Edge edge, boolean crosswise, List<Edge> apart) {
        Edge first = term.edges().get(block);
        List<Edge> edges = new ArrayList<>(term.edges());
        LabelTest types = PatternGraph.both(first.types(), edge.types());
        edges.set(block, new Edge(first.variable(), first.left(), first.right(), types, first.direction(), null));
        List<Integer> sizes = new ArrayList<>(term.blockSizes());
        int size = sizes.set(block, sizes.get(block) + 1);
        Term merged = new Term(edges, sizes, new HashMap<>(term.merged()), apart, -size * term.factor());
        unite(merged, first.variable(), edge.variable());
        unite(merged, first.left(), crosswise ? edge.right() : edge.left());
        unite(merged, first.right(), crosswise ? edge.left() : edge.right());
        return merged;
    }

    private static void unite(Term term, Variable kept, Variable other) {
        if (!term.root(kept).equals(term.root(other))) {
            term.merged().put(term.root(other), term.root(kept));
        }
    }

    private Frame sum(Conditions conditions, Demand demand) {
        List<Variable> relationships =
                graph.edges().stream().map(Edge::variable).toList();
        catalog.usage().treatAlike(graph.nodes());
        catalog.usage().treatAlike(relationships);
        List<Variable> elements =
                Stream.concat(graph.nodes().stream(), relationships.stream()).toList();
        for (Edge first : graph.edges()) {
            graph.edges().stream()
                    .filter(second -> second != first)
                    .forEach(second -> conditions.remove(Matches.different(catalog, first, second)));
        }
        List<Expression> inside = conditions.take(
                condition -> elements.containsAll(Expressions.variables(condition)) && Conditions.isMovable(condition));
        List<Variable> outputs = new ArrayList<>(elements);
        elements.forEach(element -> outputs.addAll(catalog.fields(element).keySet()));
        List<Plan> plans =
                terms.stream().map(term -> match(term, inside, demand)).toList();
        Frame frame = new Frame(
                catalog, Plan.sum(plans, terms.stream().map(Term::factor).toList(), outputs));
        graph.nodes().forEach(node -> frame.tables.put(node, graph.tables(node)));
        frame.nonNull.addAll(elements);
        return frame;
    }

    private Plan match(Term term, List<Expression> inside, Demand demand) {
        Map<Variable, Read> roots = new HashMap<>();
        term.merged().keySet().forEach(variable -> roots.put(variable, new Read(term.root(variable))));
        Conditions conditions = new Conditions(List.of());
        inside.forEach(condition -> conditions.add(Expressions.substitute(condition, roots)));
        for (Edge edge : term.apart()) {
            conditions.add(new Operate(
                    Operation.NOT_EQUAL, new Read(term.root(edge.left())), new Read(term.root(edge.right()))));
        }
        Map<Variable, LabelTest> labels = new LinkedHashMap<>();
        graph.nodes().forEach(node -> labels.merge(term.root(node), graph.labels(node), PatternGraph::both));
        List<Edge> edges = term.edges().stream()
                .map(e -> new Edge(
                        e.variable(), term.root(e.left()), term.root(e.right()), e.types(), e.direction(), null))
                .toList();
        Frame rows = HopOrder.chain(catalog, new PatternGraph(Frame.unit(catalog), labels, edges), conditions, demand);
        conditions.applyRest(rows);

        Map<Variable, Expression> copies = new LinkedHashMap<>();
        for (Variable variable : term.merged().keySet().stream()
                .sorted(Comparator.comparingInt(Variable::id))
                .toList()) {
            Variable root = term.root(variable);
            copies.put(variable, new Read(root));
            catalog.fields(variable)
                    .forEach((column, field) -> copies.put(column, new Read(catalog.field(root, field))));
        }
        return rows.plan.project(copies);
    }

    private static <T> List<T> with(List<T> list, T item) {
        return Stream.concat(list.stream(), Stream.of(item)).toList();
    }
}
