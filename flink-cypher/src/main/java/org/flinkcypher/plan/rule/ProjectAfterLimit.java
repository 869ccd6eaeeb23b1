package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Ranking;

/**
 * Reads nodes' properties only for the rows that a limit leaves, so that a hub's change does not pass through all its rows.
 *
 * <pre>
 * Before: MATCH ()-[t]-&gt;(m) RETURN t.amount, m.risk ORDER BY t.amount LIMIT 10
 * After:  MATCH ()-[t]-&gt;(m) WITH t.amount AS amount, m ORDER BY amount LIMIT 10 RETURN amount, m.risk
 * </pre>
 */
final class ProjectAfterLimit implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Let let && readsOnlyNodes(let.value()))) {
            return Optional.empty();
        }
        return Ranking.of(clauses.subList(index + 1, clauses.size()))
                .map(ranking -> clauses.subList(index + 1, index + 1 + ranking.clauseCount()))
                .filter(passed -> !Clauses.variables(passed).contains(let.variable()))
                .flatMap(passed -> Rule.splice(
                        clauses,
                        index,
                        index + 1 + passed.size(),
                        Stream.concat(passed.stream(), Stream.of(let)).toList()));
    }

    private static boolean readsOnlyNodes(Expression value) {
        return Safety.isSafe(value)
                && EarlyTests.isMovable(value)
                && Expressions.contains(value, Expression.Property.class::isInstance)
                && Expressions.variables(value).stream()
                        .allMatch(read -> read.type().equals(Type.NODE));
    }
}
