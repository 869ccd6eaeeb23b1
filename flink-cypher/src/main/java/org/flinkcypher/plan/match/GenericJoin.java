package org.flinkcypher.plan.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.cost.Estimate;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;

/**
 * Binds one node after another, each row along the shortest list that leads on, so that none walks into a hub which a
 * neighbour's short list would avoid. Where several hops lead to the node, that list is intersected with theirs.
 *
 * <p>A row asks for the degrees of its choices in turn, and takes the first that is small. Only rows among hubs see them
 * all. The ways meet again wherever they have bound the same nodes. No step keeps any rows.
 */
final class GenericJoin {
    /** Following so short a list costs less than asking another subtask for a shorter one. */
    private static final long SHORT_LIST = 24;
    /** The share of the rows that is expected to have such a list. */
    private static final double LIGHT = 0.9;
    /** With more hops, rows choose only among lists that lead to one node, since the ways would be too many. */
    private static final int MOST_HOPS_TO_CHOOSE_NODES = 6;

    private final Matching matching;
    private final Joins joins;
    private final Map<Hop, Part> edges;
    private final Function<Hop, JoinSpec.Timing> timing;
    private final boolean cyclic;

    GenericJoin(
            Matching matching,
            Joins joins,
            Map<Hop, Part> edges,
            Function<Hop, JoinSpec.Timing> timing,
            boolean cyclic) {
        this.matching = matching;
        this.joins = joins;
        this.edges = edges;
        this.timing = timing;
        this.cyclic = cyclic;
    }

    Part from(Part start) {
        List<Part> level = List.of(closed(start));
        while (!edges.keySet().stream().allMatch(covered(level.get(0)))) {
            level = level.stream()
                    .flatMap(this::bindNextNode)
                    .map(this::closed)
                    .collect(Collectors.groupingBy(Part::covered, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(Part::union)
                    .toList();
        }
        return Part.union(level);
    }

    private Stream<Part> bindNextNode(Part part) {
        List<Hop> frontier = edges.keySet().stream()
                .filter(hop -> part.has(hop.left()) != part.has(hop.right()))
                .sorted(Comparator.comparingDouble(hop -> expectedList(hop, hop.near(part.rows()))))
                .toList();
        List<Hop> toOneNode = frontier.stream()
                .collect(Collectors.groupingBy(
                        hop -> hop.far(hop.near(part.rows())), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(Comparator.comparingInt(List::size))
                .orElseThrow();
        List<Hop> choices = toOneNode.size() > 1
                ? toOneNode
                : frontier.subList(
                        0, cyclic && edges.size() < MOST_HOPS_TO_CHOOSE_NODES ? Math.min(2, frontier.size()) : 1);
        List<Part> ways = byShortestList(part, choices, toOneNode.size() == 1);
        return IntStream.range(0, choices.size())
                .mapToObj(i -> toOneNode.size() == 1
                        ? expand(ways.get(i), choices.get(i))
                        : intersect(ways.get(i), choices.get(i), choices));
    }

    /** For each hop, the rows that take it. */
    private List<Part> byShortestList(Part part, List<Hop> choices, boolean inWindows) {
        if (choices.size() == 1) {
            return List.of(part);
        }
        List<Expression> degrees = new ArrayList<>();
        List<Part> light = new ArrayList<>();
        Part heavy = part;
        for (Hop hop : choices) {
            Variable degree = matching.catalog().fresh("degree", Type.INTEGER);
            degrees.add(new Read(degree));
            heavy = withDegree(heavy, hop, degree, inWindows);
            if (degrees.size() < choices.size()) {
                light.add(where(
                        heavy, new Operate(Operation.LESS_OR_EQUAL, new Read(degree), new Literal(SHORT_LIST)), LIGHT));
                heavy = where(
                        heavy, new Operate(Operation.GREATER, new Read(degree), new Literal(SHORT_LIST)), 1 - LIGHT);
            }
        }
        List<Part> ways = new ArrayList<>();
        for (int choice = 0; choice < choices.size(); choice++) {
            Part shortest = where(heavy, isLeast(degrees, choice), 1.0 / choices.size());
            ways.add(choice < light.size() ? Part.union(List.of(light.get(choice), shortest)) : shortest);
        }
        return ways;
    }

    /** Of equal degrees the first is the least. */
    private static Expression isLeast(List<Expression> degrees, int choice) {
        return Expressions.and(IntStream.range(0, degrees.size())
                .filter(other -> other != choice)
                .<Expression>mapToObj(other -> new Operate(
                        other < choice ? Operation.LESS : Operation.LESS_OR_EQUAL,
                        degrees.get(choice),
                        degrees.get(other)))
                .toList());
    }

    private Part withDegree(Part part, Hop hop, Variable degree, boolean inWindow) {
        Variable near = hop.near(part.rows());
        Part right = edgesOf(hop);
        Joining joining = new Joining(Node.Role.DEGREE, matching.graph().describe(hop, near))
                .onIds(List.of(near))
                .timed(timing.apply(hop))
                .summarising(JoinSpec.Kind.DEGREE, List.of(), new Node.Summary(degree, null))
                .sharedIf(right.isBare() && matching.target().resident());
        return joins.ranges()
                .window(part, right)
                .filter(unused -> inWindow)
                .map(window -> part.with(window.left()
                        .rows()
                        .join(joining.within(window.range()), window.right().rows())))
                .orElseGet(() -> part.with(part.rows().join(joining, right.rows())));
    }

    private Part expand(Part part, Hop hop) {
        Joining joining = joining(part, hop);
        return joins.ranges()
                .inWindow(part, edgesOf(hop), joining)
                .orElseGet(() -> joins.onNodes(part, joining, edgesOf(hop)));
    }

    /** The other lists prune the shortest, those likeliest to be a hub's last, before parallel relationships multiply its items. */
    private Part intersect(Part part, Hop listed, List<Hop> all) {
        List<Hop> others = all.stream().filter(hop -> !hop.equals(listed)).toList();
        Hop last = others.get(others.size() - 1);
        Part lists = list(part, listed);
        for (Hop hop : others.subList(0, others.size() - 1)) {
            lists = lists.with(lists.rows()
                    .join(joining(lists, hop).narrowing(), edgesOf(hop).rows()));
        }
        return matching.filtered(Joins.join(lists, joining(lists, last).intersecting(), edgesOf(last)));
    }

    /** The comparisons only shorten the lists, and so stay pending. */
    private Part list(Part part, Hop hop) {
        Part right = edgesOf(hop);
        Joining joining = joining(part, hop).listing(hop.far(hop.near(part.rows())));
        List<Condition> tests = joins.comparisons(Joins.join(part, joining, right), part, right);
        Lowered condition = Entities.lowerForPairs(part.rows(), right.rows(), Matching.mayHold(tests));
        return Joins.join(part.with(condition.rows()), joining.where(condition.value()), right);
    }

    /** The part with the hops between its nodes, and, where that keeps no rows, with the conditions on those nodes. */
    private Part closed(Part open) {
        Part part = open;
        for (Hop hop : edges.keySet()) {
            if (!part.covers(hop.variable()) && hop.ends().stream().allMatch(part::has)) {
                part = expand(part, hop);
            }
        }
        for (Variable node : matching.graph().nodes()) {
            if (!matching.target().continuous()
                    && part.has(node)
                    && !part.covers(node)
                    && matching.relations().contains(node)
                    && !matching.filtered(matching.nodes(node)).isBare()) {
                part = joins.onNodes(
                        part,
                        matching.target().resident() ? matching.nodes(node) : matching.filtered(matching.nodes(node)));
            }
        }
        return part;
    }

    private double expectedList(Hop hop, Variable near) {
        Estimate all = (hop.variable().equals(Part.INPUT) ? edgesOf(hop) : matching.edges(hop))
                .rows()
                .estimate();
        return Math.sqrt(all.rowsAtHubs(near) * all.rowsForEach(near))
                * edgesOf(hop).size()
                / Math.max(1, all.rows());
    }

    private Joining joining(Part part, Hop hop) {
        return joins.joining(part, edgesOf(hop)).timed(timing.apply(hop));
    }

    private Part edgesOf(Hop hop) {
        return Objects.requireNonNull(edges.get(hop));
    }

    private static Predicate<Hop> covered(Part part) {
        return hop -> part.covers(hop.variable());
    }

    private static Part where(Part part, Expression test, double share) {
        return part.with(part.rows().with(part.rows().plan().filter(test, share)));
    }
}
