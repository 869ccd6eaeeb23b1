package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.semantics.Types;

/** Turns a query's expressions into ones over the columns of some rows, first adding the operators that their parts need. */
record Lowering(ClausePlanner planner) {
    Lowered lower(Rows rows, Expression expression) {
        Lowered hoisted = hoist(Safety.isSafe(expression) ? rows : rows.awaitingCallers(), expression);
        return Entities.lower(hoisted.rows(), hoisted.value());
    }

    private Lowered hoist(Rows rows, Expression expression) {
        Lowered joined = planner.collected().withSemiJoins(rows, expression, false);
        return Hoisting.of(planner, joined.rows(), joined.value());
    }

    /** A variable for an expression, in which an entity stays an id: enough to sort by, count or tell apart. */
    Rows.Named identity(Rows rows, Expression expression) {
        return expression instanceof Read read
                ? new Rows.Named(rows, read.variable())
                : lower(rows, expression).named("");
    }

    /** Adds a variable. */
    Rows let(Rows rows, Variable variable, Expression value) {
        boolean canFail = !Safety.isSafe(value)
                || (rows.catalog().isId(variable) && !Types.of(value).equals(Type.NODE));
        Lowered hoisted = hoist(canFail ? rows.awaitingCallers() : rows, value);
        return Entities.let(hoisted.rows(), variable, hoisted.value());
    }

    /**
     * Applies conjuncts. One that drops a row hides the errors of those after it, so they keep their order, except that
     * those that cannot fail go first.
     */
    Rows filter(Rows input, List<Expression> conjuncts) {
        Rows rows = input;
        List<Expression> first = new ArrayList<>();
        List<Expression> ordered = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            Lowered joined = planner.collected().withSemiJoins(rows, conjunct, true);
            rows = joined.rows();
            (Safety.isSafePredicate(conjunct) && !GraphAccess.occursIn(conjunct) ? first : ordered).add(joined.value());
        }
        ordered.sort(Comparator.comparing(conjunct -> !Safety.isSafePredicate(conjunct)));
        rows = filter(rows, Expressions.and(first));
        List<Expression> plain = new ArrayList<>();
        for (Expression conjunct : ordered) {
            if (GraphAccess.occursIn(conjunct)) {
                Rows passed = filterAll(rows, plain);
                rows = HubSubqueries.plan(
                                planner,
                                passed,
                                List.of(new Clause.Filter(conjunct)),
                                Demand.of(Demand.Use.ROWS, List.of()))
                        .map(ClausePlanner.Planned::rows)
                        .orElseGet(() -> filter(passed, conjunct));
                plain.clear();
            } else {
                plain.add(conjunct);
            }
        }
        return filterAll(rows, plain);
    }

    /** In one {@code AND}, an operand that is null would not hide the error of another. */
    private Rows filterAll(Rows rows, List<Expression> plain) {
        List<Expression> movable = plain.size() > 1
                ? plain.stream()
                        .filter(EarlyTests::isMovable)
                        .map(EarlyTests::mayHold)
                        .toList()
                : List.of();
        return filter(filter(rows, Expressions.and(movable)), Expressions.and(plain));
    }

    private Rows filter(Rows rows, Expression predicate) {
        return lower(rows, predicate).asFilter();
    }
}
