package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * Where only existence matters, a relationship that must differ from k others needs at most k + 1 candidates: one of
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
                .orElse(part);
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
        boolean applies = matching.target().fast()
                && !matching.catalog().usage().isRandom()
                && !part.covers(Part.INPUT)
                && matching.conditions().stream()
                        .allMatch(condition ->
                                condition.failure() == null || part.pending().contains(condition))
                && hops.size() == 1
                && hops.get(0).isSingle()
                && group.size() == 1
                && nodes(matching, part, node -> !hops.get(0).touches(node)).isEmpty();
        return applies
                ? Optional.of(hops.get(0).variable())
                        .filter(id -> needed(part, id, wanted)
                                <= WORTH_DROPPING * part.rows().estimate().rowsAtHubs(group.get(0)))
                : Optional.empty();
    }

    /** An undirected hop can bring one relationship to a node only once, so the rows of a group all differ in it. */
    static long needed(Part part, Variable id, long wanted) {
        return wanted
                + part.pending().stream()
                        .filter(condition ->
                                condition.keepsApart() && condition.variables().contains(id))
                        .count();
    }

    /** So many rows of each group, which must all differ in the relationship. */
    static Rows atMost(long needed, Variable relationship, List<Variable> group, Rows rows) {
        // By id, they would be the first to expire or the latest to come, and each change of them replays a hub.
        Rows.Named drawn = rows.name(new Operate(Operation.FINGERPRINT, new Read(relationship)), "draw");
        List<Node.SortKey> order =
                List.of(new Node.SortKey(drawn.variable(), false), new Node.SortKey(relationship, false));
        return rows.with(drawn.rows().plan().top(new Node.Top(group, order, 0, needed)));
    }
}
