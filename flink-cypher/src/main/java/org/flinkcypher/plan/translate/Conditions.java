package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;

/** The conjuncts of a {@code MATCH} that have yet to be applied. Those that cannot fail go as early as they can. */
final class Conditions {
    private final List<Expression> pending;

    Conditions(List<Expression> conjuncts) {
        pending = new ArrayList<>(conjuncts);
    }

    List<Expression> pending() {
        return List.copyOf(pending);
    }

    void add(Expression conjunct) {
        pending.add(conjunct);
    }

    void remove(Expression conjunct) {
        pending.remove(conjunct);
    }

    List<Expression> take(Predicate<Expression> test) {
        List<Expression> taken = pending.stream().filter(test).toList();
        pending.removeAll(Set.copyOf(taken));
        return taken;
    }

    static boolean isMovable(Expression conjunct) {
        return Safety.isSafePredicate(conjunct) && !GraphAccess.occursIn(conjunct);
    }

    /** Applies what can be applied to the frame's rows now, and tells whether there was any. */
    boolean applyEarly(Frame frame) {
        return applyEarly(frame, frame::has);
    }

    /** The same for conjuncts that read only these variables. */
    boolean applyEarly(Frame frame, Predicate<Variable> readable) {
        List<Expression> ready =
                take(conjunct -> Expressions.variables(conjunct).stream().allMatch(readable) && isMovable(conjunct));
        Lowering.filter(frame, ready);
        return !ready.isEmpty();
    }

    void applyRest(Frame frame) {
        applyEarly(frame);
        Lowering.filter(frame, take(conjunct -> true));
    }
}
