package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;

/**
 * Labels each node with its nearest origin and with the nearest other one, so that a condition may rule out any one origin.
 *
 * <p>The nodes with the same nearest origin form a cell. A shortest path from another origin enters that cell for the last time
 * from a node whose own nearest origin is as good. So the second search starts at the cells' borders, and stays inside them.
 */
final class NearestOrigins {
    private final Catalog catalog;
    private final Node.Reach reach;
    private final Node.Label label;

    NearestOrigins(Catalog catalog, Node.Reach reach) {
        this.catalog = catalog;
        this.reach = reach;
        label = reach.label();
    }

    Plan two(Plan seeds, Plan edges) {
        Plan nearest = seeds.reach(reach, edges);
        Variable cell = catalog.fresh("cell", Type.NODE);
        Variable node = catalog.fresh("", Type.NODE);
        Plan cells = nearest.project(ImmutableMap.of(node, new Read(label.node()), cell, new Read(label.rank())))
                .keeping(List.of(node, cell));
        Expression crosses = new Operate(Operation.NOT_EQUAL, new Read(label.rank()), new Read(cell));
        Variable to = reach.edge().get(1);
        Plan steps = joined(joined(edges, reach.edge().get(0), nearest, label.node()), to, cells, node);
        Plan entering = steps.filter(
                        Expressions.both(
                                crosses, new Operate(Operation.LESS, new Read(label.depth()), new Literal((long)
                                        reach.greatestDepth()))),
                        1)
                .project(ImmutableMap.of(
                        label.node(),
                        new Read(to),
                        label.depth(),
                        new Operate(Operation.ADD, new Read(label.depth()), new Literal(1L))));
        Plan otherSeeds = joined(seeds, label.node(), cells, node).filter(crosses);
        Plan next = Plan.union(List.of(entering, otherSeeds), label.all())
                .reach(
                        new Node.Reach(
                                reach.details() + ", but the nearest",
                                reach.mode(),
                                false,
                                false,
                                reach.greatestDepth(),
                                label,
                                reach.edge(),
                                false),
                        steps.filter(new Operate(Operation.NOT, crosses)).keeping(reach.edge()));
        return Plan.union(List.of(nearest, next), label.all());
    }

    private static Plan joined(Plan rows, Variable key, Plan labels, Variable node) {
        return new Joining(Node.Role.JOIN, "nearest origin")
                .on(List.of(key), List.of(node), true)
                .of(rows, labels);
    }
}
