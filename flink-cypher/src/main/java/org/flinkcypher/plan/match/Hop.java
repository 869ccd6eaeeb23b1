package org.flinkcypher.plan.match;

import java.util.List;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/** A hop of a pattern, between its nodes as they are written. Those of one scope share no relationship. */
record Hop(
        Variable variable,
        Variable left,
        Variable right,
        LabelTest types,
        Pattern.Direction direction,
        @Nullable Trail trail,
        int scope) {
    static Hop single(Variable variable, Variable left, Variable right, LabelTest types, Pattern.Direction direction) {
        return new Hop(variable, left, right, types, direction, null, 0);
    }

    /**
     * What a variable-length hop has besides its list of relationships.
     *
     * @param nodes the nodes after the left one
     * @param path the named path that the hop is part of
     */
    record Trail(
            Pattern.Length length,
            Pattern.Selector selector,
            PathConditions conditions,
            @Nullable Variable path,
            Variable ids,
            Variable nodes,
            Variable hops) {}

    boolean isShortest() {
        return trail != null && trail.selector() != Pattern.Selector.ALL;
    }

    boolean touches(Variable node) {
        return left.equals(node) || right.equals(node);
    }

    Variable far(Variable near) {
        return near.equals(left) ? right : left;
    }

    /**
     * The end to follow the hop from. Of two bound ends it is the one bound first: consecutive rows share that, so their
     * searches all fall in one sorted list of neighbours, which makes them an intersection.
     */
    Variable near(Rows rows) {
        return rows.plan().outputs().stream().filter(this::touches).findFirst().orElseThrow();
    }

    boolean isSingle() {
        return trail == null;
    }

    List<Variable> ends() {
        return left.equals(right) ? List.of(left) : List.of(left, right);
    }

    Pattern.Direction directionFrom(Variable near) {
        return near.equals(left) ? direction : direction.reversed();
    }
}
