package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Matches a pattern once for each outcome of a {@code CASE} that compares its rows with an earlier aggregate. A change of that then
 * moves only the rows whose outcome changes.
 *
 * <pre>
 * Before: WITH m, avg(x) AS usual MATCH pattern RETURN sum(CASE WHEN y &gt; usual THEN 1 END)
 * After:  WITH m, avg(x) AS usual
 *         CALL { MATCH pattern WHERE y &gt; usual RETURN *, 0 AS i
 *                UNION ALL MATCH pattern WHERE NOT coalesce(y &gt; usual, false) RETURN *, 1 AS i }
 *         RETURN sum(CASE WHEN i = 0 THEN 1 END)
 * </pre>
 */
final class SplitByCase implements Rule {
    private static final int MOST_CONDITIONS = 4;

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int end = index + 1 + lets.size();
        if (!(clauses.get(index) instanceof Clause.Match match
                && Rule.at(clauses, end) instanceof Clause.Aggregate
                && match.isOfSingleHops()
                && match.hints().isEmpty()
                && EarlyTests.isMovable(match.where())
                && match.variables().stream()
                        .allMatch(variable ->
                                surroundings.isBoundOnce(variable) || surroundings.isBoundBefore(variable, match)))) {
            return Optional.empty();
        }

        List<Clause> uses = clauses.subList(index + 1, end + 1);
        // Every row is sure to evaluate these.
        List<Expression> tests = Clauses.expressions(uses).stream()
                .map(use -> asCase(use).conditions())
                .filter(conditions -> compares(conditions, match, lets, surroundings))
                .findFirst()
                .orElse(List.of());
        if (tests.isEmpty()) {
            return Optional.empty();
        }
        Variable outcome = surroundings.fresh(Type.INTEGER);
        List<Expression> known = IntStream.range(0, tests.size())
                .<Expression>mapToObj(i -> new Operate(Operation.EQUAL, new Read(outcome), new Literal((long) i)))
                .toList();
        List<Clause> rest = Clauses.mapExpressions(
                uses,
                use -> asCase(use).conditions().equals(tests)
                        ? new Case(known, asCase(use).results(), asCase(use).otherwise())
                        : use);
        if (Clauses.variables(rest).stream()
                .anyMatch(read ->
                        surroundings.isAggregated(read) && !Rule.boundBy(uses).contains(read))) {
            return Optional.empty();
        }
        return Rule.splice(
                clauses,
                index,
                end + 1,
                Stream.concat(
                                Stream.of(Alternatives.of(match, variants(match, tests), outcome, surroundings)),
                                rest.stream())
                        .toList());
    }

    /** Any other expression is taken as a test, which is true, false or null. */
    private static Case asCase(Expression use) {
        return use instanceof Case choice
                ? choice
                : new Case(
                        List.of(use, new Operate(Operation.NOT, use)),
                        List.of(Expression.TRUE, Expression.FALSE),
                        Expression.NULL);
    }

    private static boolean compares(
            List<Expression> conditions, Clause.Match match, List<Clause.Let> lets, Surroundings surroundings) {
        Set<Variable> read = Expressions.variables(Expressions.and(conditions));
        return conditions.size() <= MOST_CONDITIONS
                && conditions.stream().allMatch(test -> EarlyTests.isMovable(test) && Safety.isBoolean(test))
                // A collected list is searched by a join.
                && read.stream()
                        .anyMatch(value ->
                                surroundings.isAggregated(value) && value.type().kind() != Type.Kind.LIST)
                && !Collections.disjoint(read, match.variables())
                && Collections.disjoint(read, Rule.boundBy(lets));
    }

    private static List<Clause.Match> variants(Clause.Match match, List<Expression> tests) {
        List<Clause.Match> variants = new ArrayList<>();
        Expression undecided = match.where();
        for (Expression test : tests) {
            // As one conjunct, its operands hide no error from each other.
            Expression holds = new Expression.Call("coalesce", test, Expression.FALSE);
            variants.add(match.withWhere(Expressions.both(undecided, holds)));
            undecided = Expressions.both(undecided, new Operate(Operation.NOT, holds));
        }
        variants.add(match.withWhere(undecided));
        return variants;
    }
}
