package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Rows;

/** Matches a pattern once for each side of an {@code OR} between its elements, so that each side can start where its condition is rare. */
final class Disjunctions {
    /** Each costs a search. */
    private static final int MOST_SIDES = 5;

    private Disjunctions() {}

    static Optional<Rows> plan(Rows input, Clause.Match match, Demand demand, Function<Clause.Match, Rows> planner) {
        boolean applies = input.target().fast()
                && !input.catalog().usage().isRandom()
                && match.hints().isEmpty()
                && match.patterns().stream().allMatch(pattern -> pattern.selector() == Pattern.Selector.ALL)
                && match.multiplies();
        return Expressions.conjuncts(match.where()).stream()
                .filter(test -> applies && spansElements(test, match))
                .findFirst()
                .map(test -> union(
                        input,
                        variants(match, test, demand).stream().map(planner).toList()));
    }

    private static boolean spansElements(Expression test, Clause.Match match) {
        return test instanceof Operate e
                && e.operation() == Operation.OR
                && e.operands().size() <= MOST_SIDES
                && EarlyTests.isMovable(e)
                && Sets.intersection(Expressions.variables(e), Set.copyOf(match.variables()))
                                .size()
                        > 1;
    }

    /** Where copies count, a match belongs to the first side that it meets. One that fails takes it too, and the disjunction then raises the error. */
    private static List<Clause.Match> variants(Clause.Match match, Expression disjunction, Demand demand) {
        List<Expression> others = new ArrayList<>(Expressions.conjuncts(match.where()));
        if (Safety.isSafePredicate(disjunction)) {
            others.remove(disjunction);
        }
        List<Clause.Match> variants = new ArrayList<>();
        for (Expression written : Expressions.children(disjunction)) {
            Expression side = Expressions.and(Expressions.conjuncts(written).stream()
                    .map(EarlyTests::mayHold)
                    .toList());
            variants.add(match.withWhere(Expressions.both(side, Expressions.and(others))));
            if (demand.use() != Demand.Use.SET) {
                others.add(new Operate(Operation.NOT, new Expression.Call("coalesce", side, Expression.FALSE)));
            }
        }
        return variants;
    }

    private static Rows union(Rows input, List<Rows> sides) {
        List<Variable> outputs = sides.get(0).plan().outputs().stream()
                .filter(variable -> sides.stream().allMatch(side -> side.has(variable)))
                .toList();
        Facts facts = sides.get(0).facts();
        Set<Variable> nonNull = facts.nonNull().stream()
                .filter(variable -> sides.stream().allMatch(side -> side.facts().isNonNull(variable)))
                .collect(Collectors.toSet());
        return sides.get(0)
                .with(Plan.union(sides.stream().map(Rows::plan).toList(), outputs))
                .with(new Facts(facts.tables(), nonNull, facts.presence()))
                .with(input.nesting());
    }
}
