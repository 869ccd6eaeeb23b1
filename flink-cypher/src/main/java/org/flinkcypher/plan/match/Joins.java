package org.flinkcypher.plan.match;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/** The ways to join two parts of a pattern. */
final class Joins {
    /** Over a resident graph, a hop with this fan-out is worth an index that also holds what is tested of its far end. */
    private static final double WIDE_FAN_OUT = 64;
    /** Parts with no more rows than this may be multiplied, so that a hop between them has both its ends. */
    private static final double FEW_ROWS = 4;

    private final Matching matching;
    private final PatternGraph graph;
    private final RangeJoins ranges;

    Joins(Matching matching) {
        this.matching = matching;
        graph = matching.graph();
        ranges = new RangeJoins(matching);
    }

    RangeJoins ranges() {
        return ranges;
    }

    /** None where they have nothing in common. */
    List<Part> all(Part left, Part right) {
        List<Part> ways = new ArrayList<>();
        if (!keys(left, right).isEmpty()) {
            // Outside a resident graph it makes no difference which side all the nodes are on, and a lookup can be left
            // out.
            boolean isAllNodes = left.isBare()
                    && !matching.target().resident()
                    && graph.nodes().containsAll(left.covered());
            Optional<Part> inWindow = ranges.inWindow(left, right, joining(left, right));
            // Where both sides have several rows at a node, a hub that the sample has missed would square a running
            // job's work.
            boolean needsWindow = inWindow.isPresent()
                    && left.rows().estimate().changes() > 0
                    && left.rows().estimate().rowsForEach(keys(left, right).get(0)) > 2;
            if (!isAllNodes && !needsWindow) {
                ways.add(onNodes(left, right));
            }
            inWindow.ifPresent(ways::add);
            onValues(left, right).ifPresent(ways::add);
            ranges.pastThreshold(left, right, joining(left, right)).ifPresent(ways::add);
            return ways;
        }
        Seek.all(matching, left, right).forEach(seek -> ways.add(matching.filtered(seek.join(matching, left, right))));
        if (ways.isEmpty()) {
            onValues(left, right).ifPresent(ways::add);
        }
        if (ways.isEmpty() && ((left.size() <= FEW_ROWS && right.size() <= FEW_ROWS) || prunesPath(left, right))) {
            ways.add(product(left, right));
        }
        if (ways.isEmpty() && left.size() <= FEW_ROWS) {
            ranges.allPastThreshold(left, right).ifPresent(ways::add);
        }
        return ways;
    }

    /** Whether a path that leaves one part tests its steps against another, as in {@code NOT x IN nodes(p)}. */
    private boolean prunesPath(Part starts, Part other) {
        return graph.hops().stream()
                .filter(hop -> !starts.covers(hop.variable())
                        && hop.ends().stream().anyMatch(starts::has)
                        && hop.ends().stream().noneMatch(other::has))
                .flatMap(hop -> Stream.ofNullable(hop.trail()))
                .anyMatch(trail -> starts.pending().stream()
                        .anyMatch(condition -> trail.conditions().isReadBy(condition.test())
                                && condition.variables().stream().anyMatch(other::has)));
    }

    Part onNodes(Part left, Part right) {
        return onNodes(left, joining(left, right), right);
    }

    /** The rows of one part that can meet those of another. */
    Part atNodesOf(Part other, Part part) {
        Part nodes = new Part(
                Set.of(),
                other.rows().with(other.rows().plan().distinct(keys(other, part), List.of())),
                part.pending(),
                false);
        return join(nodes, joining(nodes, part), part);
    }

    /** Over a resident graph, a hop tests its comparisons itself, and so builds no pair that fails them. */
    Part onNodes(Part left, Joining joining, Part right) {
        Part pairs = join(left, joining, right);
        boolean sifts = matching.target().resident()
                && matching.target().fast()
                && right.isBare()
                && graph.hops().stream().anyMatch(hop -> right.covers(hop.variable()));
        List<Condition> tests = sifts ? comparisons(pairs, left, right) : List.of();
        if (tests.isEmpty()) {
            return matching.filtered(pairs);
        }
        Lowered condition = Entities.lowerForPairs(left.rows(), right.rows(), Matching.mayHold(tests));
        return matching.filtered(join(left.having(tests, condition.rows()), joining.where(condition.value()), right));
    }

    /** The conditions on some pairs that compare a right value with a left one or a constant, and cannot fail. */
    List<Condition> comparisons(Part pairs, Part left, Part right) {
        return matching.readyInJoin(pairs, left, right).stream()
                .filter(condition -> condition.failure() == null
                        && condition.test() instanceof Operate e
                        && (e.operation().isInequality() || condition.isImplied())
                        && (bounds(e.operands().get(0), left, e.operands().get(1), right)
                                || bounds(
                                        e.operands().get(1), left, e.operands().get(0), right)))
                .toList();
    }

    private boolean bounds(Expression limit, Part left, Expression value, Part right) {
        return value instanceof Expression.Property
                && ranges.isOf(right, value)
                && !ranges.isOf(left, value)
                && (Expressions.variables(limit).isEmpty() || ranges.isOf(left, limit));
    }

    static Part join(Part left, Joining joining, Part right) {
        return left.and(right, left.rows().join(joining, right.rows()));
    }

    Part product(Part left, Part right) {
        Joining product = new Joining(Node.Role.JOIN, "product")
                .removableIf(right.rows().plan().hasExactlyOneRow());
        return matching.filtered(left.rows().isUnit() ? left.and(right, right.rows()) : join(left, product, right));
    }

    /** The nodes that both have, those first that the left rows have had longest. */
    List<Variable> keys(Part left, Part right) {
        return left.rows().plan().outputs().stream()
                .filter(variable -> graph.nodes().contains(variable) && right.has(variable))
                .toList();
    }

    /** A join on the nodes that both have. */
    Joining joining(Part left, Part right) {
        List<Variable> keys = keys(left, right);
        Variable near = keys.get(0);
        List<Hop> hops = graph.hops().stream()
                .filter(hop -> right.covers(hop.variable()))
                .toList();
        Optional<Hop> first = hops.stream().filter(hop -> hop.touches(near)).findFirst();
        Joining joining;
        if (hops.isEmpty() && !right.covers(Part.INPUT) && keys.size() == 1) {
            joining = new Joining(Node.Role.NODE_LOOKUP, graph.describe(near))
                    .removableIf(right.isBare() && graph.isCertain(near));
        } else if (first.isEmpty() || right.covers(Part.INPUT)) {
            joining = new Joining(Node.Role.JOIN, "on " + ExpressionText.names(keys));
        } else {
            joining = new Joining(
                    Node.Role.EXPAND,
                    graph.describe(first.get(), near)
                            + (hops.size() > 1 ? "..." : "")
                            + (keys.size() > 1 ? " into" : ""));
            if (!matching.target().fast() && first.get().isSingle()) {
                // Reading each relationship keeps the hop from shrinking to a degree.
                joining.where(
                        new Operate(Operation.IS_NOT_NULL, new Read(first.get().variable())));
            }
        }
        return joining.onIds(keys).sharedIf(right.isBare() && matching.target().resident());
    }

    /**
     * Over a resident graph, follows a hop whose CSR holds a copy of its far end's fields. They are then read in order,
     * where each lookup would miss the processor's cache. A narrow hop gets such an index only if most of it is read.
     */
    Optional<Part> withFarEnd(Part left, Hop hop) {
        Part edges = matching.edges(hop);
        List<Variable> keys = keys(left, edges);
        Variable far = keys.size() == 1 ? hop.far(keys.get(0)) : null;
        if (far == null
                || left.has(far)
                || !matching.relations().contains(far)
                || !edges.isBare()
                || !matching.nodes(far).isBare()) {
            return Optional.empty();
        }
        Part resolved = join(edges, joining(edges, matching.nodes(far)), matching.nodes(far));
        Part shared = matching.merged(new Part(resolved.covered(), resolved.rows(), resolved.pending(), true));
        double fanOut = edges.rows().estimate().rowsForEach(keys.get(0));
        if (left.size() * fanOut >= edges.size() / 2) {
            return Optional.of(onNodes(left, shared));
        }
        Set<Variable> tested = left.pending().stream()
                .filter(condition ->
                        condition.isMovable() && condition.variables().equals(Set.of(far)))
                .flatMap(condition -> condition.columns().stream())
                .collect(Collectors.toSet());
        Joining joining = joining(left, shared)
                .adding(added ->
                        added.equals(far) || !matching.catalog().owner(added).equals(far) || tested.contains(added));
        return fanOut < WIDE_FAN_OUT || tested.isEmpty()
                ? Optional.empty()
                : Optional.of(onNodes(left, joining, shared));
    }

    /** A hash join on an equality between the two, and on any nodes that both have, so that a hub makes no other pairs. */
    private Optional<Part> onValues(Part left, Part right) {
        for (Condition condition : Sets.intersection(left.pending(), right.pending())) {
            if (condition.isMovable()
                    && condition.failure() == null
                    && condition.test() instanceof Operate e
                    && e.operation() == Operation.EQUAL) {
                for (List<Expression> sides : List.of(e.operands(), Lists.reverse(e.operands()))) {
                    if (ranges.isOf(left, sides.get(0)) && ranges.isOf(right, sides.get(1))) {
                        Rows.Named one = joinKey(left, sides.get(0));
                        Rows.Named other = joinKey(right, sides.get(1));
                        List<Variable> nodes = keys(left, right);
                        Joining joining = new Joining(
                                        Node.Role.JOIN,
                                        "on " + (nodes.isEmpty() ? "" : ExpressionText.names(nodes) + " and ")
                                                + ExpressionText.of(e))
                                .on(one.before(nodes), other.before(nodes), false);
                        return Optional.of(matching.filtered(join(
                                left.having(List.of(condition), one.rows()),
                                joining,
                                right.with(other.rows().withoutNull(other.variable())))));
                    }
                }
            }
        }
        return Optional.empty();
    }

    static Rows.Named joinKey(Part part, Expression value) {
        return Entities.lower(part.rows(), new Operate(Operation.JOIN_KEY, value))
                .named("");
    }
}
