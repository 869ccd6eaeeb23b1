package org.flinkcypher.plan.match;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
        if (matching.demand().use() != Demand.Use.SET
                || !matching.target().fast()
                || matching.catalog().usage().isRandom()
                || part.covers(Part.INPUT)
                || matching.conditions().stream()
                        .anyMatch(condition ->
                                condition.failure() != null && !part.pending().contains(condition))) {
            return part;
        }
        List<Hop> hops = matching.graph().hops().stream()
                .filter(hop -> part.covers(hop.variable()))
                .toList();
        Set<Variable> read = new HashSet<>(matching.demand().read());
        Multiset<Variable> compared = LinkedHashMultiset.create();
        for (Condition condition : part.pending()) {
            (condition.keepsApart() ? compared : read).addAll(condition.variables());
        }

        List<Variable> nodes =
                matching.graph().nodes().stream().filter(part::has).toList();
        List<Variable> group = nodes.stream()
                .filter(node -> read.contains(node) || matching.isOnBoundary(part, node))
                .toList();
        // With a further hop, one relationship could fill all the places.
        if (hops.size() != 1 || !hops.get(0).isSingle() || group.size() != 1) {
            return part;
        }
        Variable id = hops.get(0).variable();
        // An undirected hop can bring one relationship to a node only once, so the rows of a group all differ in it.
        int needed = compared.count(id) + 1;
        if (needed == 1
                || read.contains(id)
                || needed > WORTH_DROPPING * part.rows().estimate().rowsAtHubs(group.get(0))) {
            return part;
        }
        return new Part(part.covered(), atMost(needed, id, group, part.rows()), part.pending(), false);
    }

    /** So many rows of each group, which must all differ in the relationship. */
    static Rows atMost(int needed, Variable relationship, List<Variable> group, Rows rows) {
        // By id, they would be the first to expire or the latest to come, and each change of them replays a hub.
        Rows.Named drawn = rows.name(new Operate(Operation.FINGERPRINT, new Read(relationship)), "draw");
        List<Node.SortKey> order =
                List.of(new Node.SortKey(drawn.variable(), false), new Node.SortKey(relationship, false));
        return rows.with(drawn.rows().plan().top(new Node.Top(group, order, 0, needed)));
    }
}
