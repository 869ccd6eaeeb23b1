package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * The conjuncts that a rule takes out of the filter after a clause and its projections.
 *
 * @param left the projections, and what is left of the filter
 */
record MovedFilter(List<Clause> clauses, int index, int end, Clause.Filter moved, List<Clause> left) {
    /** @param moves chooses among those that cannot fail, as they read without the projections */
    static Optional<MovedFilter> after(List<Clause> clauses, int index, Predicate<Expression> moves) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int place = index + 1 + lets.size();
        if (!(Rule.at(clauses, place) instanceof Clause.Filter filter)) {
            return Optional.empty();
        }
        List<Expression> moved = new ArrayList<>();
        List<Expression> staying = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(filter.predicate())) {
            Projections.inlined(conjunct, lets)
                    .filter(test -> Safety.isSafePredicate(test) && EarlyTests.isMovable(test) && moves.test(test))
                    .ifPresentOrElse(moved::add, () -> staying.add(conjunct));
        }
        List<Clause> left = new ArrayList<>(lets);
        if (!staying.isEmpty()) {
            left.add(new Clause.Filter(Expressions.and(staying)));
        }
        return moved.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new MovedFilter(clauses, index, place + 1, new Clause.Filter(Expressions.and(moved)), left));
    }

    /** All the clauses, with these in place of the first. */
    Optional<List<Clause>> replacing(List<Clause> first) {
        return Rule.splice(
                clauses,
                index,
                end,
                Stream.concat(first.stream(), left.stream()).toList());
    }
}
