package org.flinkcypher.plan.match;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.plan.logical.Safety;

/**
 * Plans the ends of undirected trails in two parts. Any other node is an end if it is connected with the start. The start itself is one
 * only if it lies on a cycle, which a short search for itself tells.
 */
final class ClosedTrails {
    private ClosedTrails() {}

    /** @param planner gives the cheapest way to follow a walk in one part */
    static Optional<Part> apart(DirectedHop walk, Function<DirectedHop, Part> planner) {
        boolean applies = walk.matching().target().fast()
                && walk.use() == PathUse.EXISTENCE
                && !walk.hop().isShortest()
                && walk.direction() == Pattern.Direction.BOTH
                && walk.length().equals(new Pattern.Length(1, Pattern.Length.UNBOUNDED))
                && !walk.near().equals(walk.far())
                && walk.representative() == null
                && !walk.endsDiffer()
                && walk.tests().stream()
                        .allMatch(test -> test.place() == DirectedHop.Place.EACH_STEP
                                && walk.readsOnlyStep(test)
                                && Safety.isSafePredicate(test.predicate()));
        if (!applies) {
            return Optional.empty();
        }
        Part starts = walk.from();
        Condition differ = Condition.of(
                starts.rows().catalog(), new Operate(Operation.NOT_EQUAL, new Read(walk.near()), new Read(walk.far())));
        Part open = planner.apply(walk.startingAt(starts.awaiting(differ)));
        Part closed = planner.apply(walk.startingAt(starts.map(rows -> walk.hasTarget()
                ? rows.filter(new Operate(Operation.EQUAL, new Read(walk.near()), new Read(walk.far())))
                : rows.let(walk.far(), new Read(walk.near())))));
        return Optional.of(Part.union(
                List.of(open.having(List.of(differ), open.rows().filter(differ.test())), closed)));
    }
}
