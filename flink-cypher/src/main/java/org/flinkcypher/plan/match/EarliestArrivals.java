package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.reach.ReachSpec;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;

/** Plans the ends of unbounded paths whose steps follow each other in time, by labelling each node with the earliest time of arrival. */
final class EarliestArrivals {
    private EarliestArrivals() {}

    static Optional<Part> plan(DirectedHop walk, Node.Found found) {
        return walk.order()
                .filter(order -> walk.matching().target().fast()
                        && walk.use() == PathUse.EXISTENCE
                        && walk.length().min() <= 1
                        && walk.length().max() == Pattern.Length.UNBOUNDED
                        && !walk.hasTests(DirectedHop.Place.INNER_NODES)
                        && walk.testsStepsAlone()
                        && isInteger(walk, order.key()))
                .map(order -> plan(walk, order, found));
    }

    private static boolean isInteger(DirectedHop walk, String key) {
        return walk.matching().target().tables().ways(walk.hop().types(), walk.direction()).stream()
                .map(way -> way.table().typeOf(key))
                .reduce(Type.NULL, Type::either)
                .equals(Type.INTEGER);
    }

    private static Part plan(DirectedHop walk, StepOrder order, Node.Found found) {
        Catalog catalog = walk.matching().catalog();
        Node.Label label = Reaching.newLabel(catalog);
        Variable relationship = catalog.fresh("", Type.RELATIONSHIP);
        Variable from = catalog.fresh("from", Type.NODE);
        Variable to = catalog.fresh("to", Type.NODE);
        Variable time = catalog.fresh(order.key(), Type.INTEGER);
        Expression value = order.valueOf(relationship);
        Rows edges = Entities.let(
                walk.edgesPassing(test -> test.place() == DirectedHop.Place.EACH_STEP, relationship, from, to),
                time,
                order.rises() ? value : new Operate(Operation.SUBTRACT, new Literal(-1L), value));
        boolean several = !walk.startsAreAlike();
        Plan starts = walk.from()
                .rows()
                .plan()
                .distinct(List.of(walk.near()), List.of())
                .let(label.search(), several ? new Read(walk.near()) : new Literal(0L));
        Plan first = new Joining(Node.Role.EXPAND, walk.details() + " first step")
                .on(List.of(walk.near()), List.of(from), true)
                .of(starts, edges.plan())
                .project(ImmutableMap.of(
                        label.node(), new Read(to), label.rank(), new Read(time), label.depth(), new Literal(0L)));
        Expression hasTime = new Operate(Operation.IS_NOT_NULL, new Read(time));
        Node.Reach reach = new Node.Reach(
                walk.details() + " in order of " + order.key(),
                order.isStrict() ? ReachSpec.Mode.LATER_STEPS : ReachSpec.Mode.NO_EARLIER_STEPS,
                several,
                false,
                Pattern.Length.UNBOUNDED,
                label,
                List.of(from, to, time),
                false);
        // A step without a time is a path by itself, and leads no further.
        List<Plan> ends = new ArrayList<>(List.of(
                first.filter(hasTime, 1).reach(reach, edges.filter(hasTime).plan()),
                first.filter(new Operate(Operation.NOT, hasTime), 0)));
        if (walk.length().min() == 0) {
            ends.add(starts.let(label.node(), new Read(walk.near())));
        }
        Plan reached = Plan.union(ends, List.of(label.node(), label.search())).let(found.end(), new Read(label.node()));
        Plan rows = several
                ? Reaching.joinedBack(walk, reached, label, found)
                : reached.project(Maps.toMap(walk.from().rows().plan().outputs(), unused -> Expression.NULL));
        return walk.arriving(VariableLength.withoutTrails(walk.from().rows().with(rows), found), test -> true);
    }
}
