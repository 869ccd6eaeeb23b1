package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expression.SubqueryKind;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * Plans an {@code EXISTS} that closes a cycle as part of its clause's own pattern. A generic join then lists only the matches that
 * have a witness, where a semi-join would first keep all those that have none. A {@code NOT EXISTS} that is only counted builds on it.
 */
final class ClosingPredicates {
    /** Beyond this the search has little room to try other orders. */
    private static final int MOST_HOPS = 8;

    /** Each doubles the patterns. */
    private static final int MOST_NEGATED = 2;

    private ClosingPredicates() {}

    /** Only for a first clause, whose nodes and relationships tell its rows apart. */
    static Optional<Rows> plan(
            Rows input, Clause.Match match, Demand demand, BiFunction<Clause.Match, Demand, Rows> planner) {
        if (!applies(input, match)) {
            return Optional.empty();
        }
        List<Expression> others = new ArrayList<>();
        List<Clause.Match> closing = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(match.where())) {
            closingPattern(conjunct, match).ifPresentOrElse(closing::add, () -> others.add(conjunct));
        }
        if (closing.isEmpty()) {
            return Optional.empty();
        }
        Clause.Match whole = closing.stream().reduce(match.withWhere(Expressions.and(others)), Clause.Match::and);
        if (demand.use() == Demand.Use.SET) {
            return Optional.of(planner.apply(whole, demand));
        }
        List<Variable> elements =
                match.variables().stream().filter(input.catalog()::isId).toList();
        Demand once = demand.as(Demand.Use.SET)
                .indirectly()
                .and(elements.stream().<Expression>map(Read::new).toList());
        Rows witnessed = planner.apply(whole, once);
        return Optional.of(witnessed.with(witnessed.plan().distinct(new Node.Distinct(elements, elements))));
    }

    /** Where they are only counted, the matches with no witness are all matches less those with one, and are never listed. */
    static Optional<Rows> planNegated(
            Rows input, Clause.Match match, Demand demand, Function<Clause.Match, Rows> planner) {
        List<Expression> conjuncts = Expressions.conjuncts(match.where());
        List<Operate> negated = conjuncts.stream()
                .flatMap(test -> test instanceof Operate not
                                && not.operation() == Operation.NOT
                                && closingPattern(not.operands().get(0), match).isPresent()
                        ? Stream.of(not)
                        : Stream.empty())
                .toList();
        if (!applies(input, match)
                || demand.use() != Demand.Use.COUNT
                || negated.isEmpty()
                || negated.size() > MOST_NEGATED
                || !Safety.isSafePredicate(match.where())) {
            return Optional.empty();
        }
        Operate first = negated.get(0);
        Expression others = Expressions.and(
                conjuncts.stream().filter(test -> !test.equals(first)).toList());
        Rows all = planner.apply(match.withWhere(others));
        Rows witnessed = planner.apply(
                match.withWhere(Expressions.both(others, first.operands().get(0))));
        Set<Variable> outputs =
                Sets.intersection(all.plan().outputs(), witnessed.plan().outputs());
        return Optional.of(all.with(Plan.sum(List.of(all.plan(), witnessed.plan()), List.of(1L, -1L), outputs)));
    }

    private static boolean applies(Rows input, Clause.Match match) {
        return input.isUnit()
                && input.target().fast()
                && match.isOfSingleHops()
                && match.hints().isEmpty()
                && !input.catalog().usage().isRandom();
    }

    private static Optional<Clause.Match> closingPattern(Expression conjunct, Clause.Match outer) {
        if (!(conjunct instanceof Subquery exists
                && exists.kind() == SubqueryKind.EXISTS
                && exists.clauses().size() == 1
                && exists.clauses().get(0) instanceof Clause.Match inner
                && inner.isOfSingleHops()
                && inner.hints().isEmpty())) {
            return Optional.empty();
        }
        List<Variable> shared =
                inner.variables().stream().filter(outer.variables()::contains).toList();
        int hops = outer.hops().size() + inner.hops().size();
        boolean closes = shared.size() >= 2
                && shared.stream().allMatch(variable -> variable.type().equals(Type.NODE))
                && !outer.hops().isEmpty()
                && hops >= 3
                && hops <= MOST_HOPS;
        return closes ? Optional.of(inner) : Optional.empty();
    }
}
