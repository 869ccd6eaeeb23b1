package org.flinkcypher.plan.match;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Demand;

/**
 * Follows a clique without its relationships' ids, so that parallel ones become one weighted row at each hop. Two of its hops
 * can take the same relationship only where two of its nodes are one, which needs a loop. Just those rare matches then
 * fetch their relationships, to test that they differ.
 */
final class Cliques {
    private static final double SHARE_WITH_A_LOOP = 0.001;

    private Cliques() {}

    /** Only in a continuous query, where the graph's own indexes serve both steps. */
    static Optional<Part> plan(Matching matching) {
        PatternGraph graph = matching.graph();
        Set<Variable> relationships = graph.hops().stream().map(Hop::variable).collect(Collectors.toSet());
        Set<Condition> different = Sets.filter(matching.conditions(), Condition::keepsApart);
        Set<Condition> others = Sets.difference(matching.conditions(), different);
        boolean applies = matching.target().continuous()
                && matching.target().fast()
                && matching.input().isUnit()
                && !different.isEmpty()
                && isClique(graph)
                && Collections.disjoint(relationships, matching.demand().read())
                && others.stream().allMatch(condition -> Collections.disjoint(relationships, condition.variables()));
        if (!applies) {
            return Optional.empty();
        }
        List<Variable> nodes = List.copyOf(graph.nodes());
        Demand demand =
                matching.demand().and(nodes.stream().<Expression>map(Read::new).toList());
        Part all = JoinSearch.cheapest(new Matching(matching.input(), graph, others, demand, true));
        Expression hasNoLoop = Expressions.and(graph.hops().stream()
                .<Expression>map(hop -> new Operate(Operation.NOT_EQUAL, new Read(hop.left()), new Read(hop.right())))
                .toList());
        Plan matches = all.rows().plan();
        Plan withLoop = matches.filter(new Operate(Operation.NOT, hasNoLoop), SHARE_WITH_A_LOOP)
                .keeping(matches.outputs().stream()
                        .filter(variable ->
                                !relationships.contains(matching.catalog().owner(variable)))
                        .toList())
                .distinct(new Node.Distinct(nodes, nodes));
        Part tested = new Part(
                Sets.difference(all.covered(), relationships), all.rows().with(withLoop), different, false);
        Joins joins = new Joins(matching);
        for (Hop hop : graph.hops()) {
            tested = joins.onNodes(tested, matching.edges(hop));
        }
        return Optional.of(Part.union(List.of(all.with(all.rows().with(matches.filter(hasNoLoop, 1))), tested)));
    }

    /** Whether there is exactly one hop between any two nodes. */
    private static boolean isClique(PatternGraph graph) {
        int nodes = graph.nodes().size();
        return graph.isFixedLength()
                && graph.hops().size() == nodes * (nodes - 1) / 2
                && graph.hops().stream()
                                .map(hop -> Set.copyOf(hop.ends()))
                                .filter(ends -> ends.size() == 2)
                                .distinct()
                                .count()
                        == graph.hops().size();
    }
}
