package org.flinkcypher.plan.match;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.UnequalValues;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * Where only existence matters, a relationship, node or value that must differ from k others needs at most k + 1 candidates: one of
 * them is always free. Keeping no more lets a hub's rows merge although their ids differ.
 */
final class Witnesses {
    /** Dropping rows is worth a step if it leaves at most this share of those at a hub. */
    private static final double WORTH_DROPPING = 0.25;

    private Witnesses() {}

    /** The part with only as many rows as can be needed, if it is one hop whose relationship is only compared. */
    static Part few(Matching matching, Part part) {
        Set<Variable> read = new HashSet<>(matching.demand().read());
        part.pending().stream()
                .filter(condition -> !condition.keepsApart())
                .forEach(condition -> read.addAll(condition.variables()));
        List<Variable> group = nodes(matching, part, node -> read.contains(node) || matching.isOnBoundary(part, node));
        return onlyRelationship(matching, part, group, 1)
                .filter(id ->
                        matching.demand().use() == Demand.Use.SET && !read.contains(id) && needed(part, id, 1) > 1)
                .map(id -> part.map(unused ->
                        atMost(needed(part, id, 1), id, group, part.rows()).plan()))
                .orElseGet(() -> fewCompared(matching, part));
    }

    /**
     * The same of a part that meets the rest at one node, and of which another node or its property is only compared, as in {@code a.id <> f.id}.
     */
    private static Part fewCompared(Matching matching, Part part) {
        List<Variable> group = boundary(matching, part);
        if (matching.demand().use() != Demand.Use.SET || !mayDropRows(matching, part) || group.size() != 1) {
            return part;
        }
        Catalog catalog = matching.catalog();
        Set<Variable> read = new HashSet<>(matching.demand().read());
        Multiset<Variable> compared = LinkedHashMultiset.create();
        part.pending()
                .forEach(condition ->
                        (rulesOutOneValue(matching, condition) ? compared : read).addAll(condition.columns()));
        Predicate<Variable> isOwn = column -> part.has(catalog.owner(column)) && !group.contains(catalog.owner(column));
        compared.removeIf(isOwn.negate());
        Variable column = Iterables.getFirst(compared, null);
        int needed = compared.size() + 1;
        if (column == null
                || compared.elementSet().size() > 1
                || !part.has(column)
                || (!catalog.owner(column).equals(column) && awaitsWalk(matching, part))
                || !matching.graph().nodes().contains(catalog.owner(column))
                || read.stream().anyMatch(isOwn)
                || !isWorthDropping(needed, part, group)) {
            return part;
        }
        Rows present = part.rows().withoutNull(column);
        Rows values = present.with(present.plan().distinct(new Node.Distinct(group, List.of(group.get(0), column))));
        return part.map(unused -> atMost(needed, column, group, values).plan());
    }

    /** A later walk may read a value's node too. The rows would then be distinct although their values are equal. */
    private static boolean awaitsWalk(Matching matching, Part part) {
        return matching.graph().hops().stream().anyMatch(hop -> !hop.isSingle() && !part.covers(hop.variable()));
    }

    private static boolean rulesOutOneValue(Matching matching, Condition condition) {
        return condition.tellsTwoApart()
                || UnequalValues.of(condition.test())
                        .filter(test -> Stream.of(test.one(), test.other())
                                .map(matching.graph()::typeOf)
                                .allMatch(UnequalValues::isSimple))
                        .isPresent();
    }

    /** The same for a hop of which an {@link Extreme} is read. */
    static Optional<Part> extremes(Matching matching, Part merged) {
        Part part = merged.unmerged();
        List<Variable> group = boundary(matching, part);
        return onlyRelationship(matching, part, group, 1).flatMap(id -> {
            List<Part> ends = Extreme.of(matching, part, ownElements(matching, part, id)).stream()
                    .map(extreme -> part.map(unused -> extreme.leading(needed(part, id, 1), group, part.rows())
                            .plan()))
                    .toList();
            return ends.isEmpty() ? Optional.empty() : Optional.of(Part.union(ends));
        });
    }

    static List<Variable> boundary(Matching matching, Part part) {
        return nodes(matching, part, node -> matching.isOnBoundary(part, node));
    }

    /** The relationship of a part that is one hop, and those of its ends that the rest of the pattern lacks. */
    static Set<Variable> ownElements(Matching matching, Part part, Variable id) {
        return Sets.union(Set.of(id), Set.copyOf(nodes(matching, part, node -> !matching.isOnBoundary(part, node))));
    }

    private static List<Variable> nodes(Matching matching, Part part, Predicate<Variable> test) {
        return matching.graph().nodes().stream().filter(part::has).filter(test).toList();
    }

    /** The relationship of a part that is one hop, where it is worth dropping some of the rows at one of its nodes. */
    static Optional<Variable> onlyRelationship(Matching matching, Part part, List<Variable> group, long wanted) {
        List<Hop> hops = matching.graph().hops().stream()
                .filter(hop -> part.covers(hop.variable()))
                .toList();
        // With a further hop, one relationship could fill all the places.
        boolean applies = mayDropRows(matching, part)
                && hops.size() == 1
                && hops.get(0).isSingle()
                && group.size() == 1
                && nodes(matching, part, node -> !hops.get(0).touches(node)).isEmpty();
        return applies
                ? Optional.of(hops.get(0).variable())
                        .filter(id -> isWorthDropping(needed(part, id, wanted), part, group))
                : Optional.empty();
    }

    private static boolean mayDropRows(Matching matching, Part part) {
        return matching.target().fast()
                && !matching.catalog().usage().isRandom()
                && !part.covers(Part.INPUT)
                && matching.conditions().stream()
                        .allMatch(condition ->
                                condition.failure() == null || part.pending().contains(condition));
    }

    private static boolean isWorthDropping(long needed, Part part, List<Variable> group) {
        return needed <= WORTH_DROPPING * part.rows().estimate().rowsAtHubs(group.get(0));
    }

    /** An undirected hop can bring one relationship to a node only once, so the rows of a group all differ in it. */
    static long needed(Part part, Variable id, long wanted) {
        return wanted
                + part.pending().stream()
                        .filter(condition ->
                                condition.keepsApart() && condition.variables().contains(id))
                        .count();
    }

    /** So many rows of each group, which must all differ in the column. */
    static Rows atMost(long needed, Variable column, List<Variable> group, Rows rows) {
        // By id, they would be the first to expire or the latest to come, and each change of them replays a hub.
        Rows.Named drawn = rows.name(new Operate(Operation.FINGERPRINT, new Read(column)), "draw");
        List<Node.SortKey> order = List.of(new Node.SortKey(drawn.variable(), false), new Node.SortKey(column, false));
        return rows.with(drawn.rows().plan().top(new Node.Top(group, order, 0, needed)));
    }
}
