package org.flinkcypher.plan.match;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;

/**
 * All that a path asks of each two steps, where that is an order by one property, such as a time. Of the walks to a node, the one that
 * arrives first can then go on wherever any other can.
 */
record StepOrder(String key, boolean rises, boolean isStrict) {
    /** Only where each such walk is a trail, or can be cut down to one. */
    static Optional<StepOrder> of(Hop hop, Hop.Trail trail, List<DirectedHop.Test> tests) {
        List<Expression> pairs = tests.stream()
                .filter(test -> test.place() == DirectedHop.Place.PAIRS)
                .map(DirectedHop.Test::predicate)
                .toList();
        PathConditions path = trail.conditions();
        if (!(pairs.size() == 1
                && pairs.get(0) instanceof Operate e
                && e.operation().isInequality()
                && e.operands().get(0) instanceof Property first)) {
            return Optional.empty();
        }
        boolean previousIsFirst = first.target().equals(new Read(path.previous()));
        StepOrder order = new StepOrder(
                first.key(),
                previousIsFirst != e.operation().isGreater(),
                e.operation() == Operation.LESS || e.operation() == Operation.GREATER);
        boolean fits =
                e.operands().containsAll(List.of(order.valueOf(path.previous()), order.valueOf(path.relationship())))
                        && !hop.isShortest()
                        && (order.isStrict || (trail.length().min() <= 1 && hop.direction() != Pattern.Direction.BOTH));
        return fits ? Optional.of(order) : Optional.empty();
    }

    Expression valueOf(Variable relationship) {
        return new Property(new Read(relationship), key);
    }
}
