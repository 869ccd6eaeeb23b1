package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.plan.logical.Safety;

/**
 * Lets a later {@code WHERE} choose where a pattern starts, and filter its hops.
 *
 * <pre>
 * Before: MATCH pattern WHERE p WITH * WHERE q
 * After:  MATCH pattern WHERE p AND q
 * </pre>
 *
 * <p>Not for {@code OPTIONAL MATCH} or shortest paths, where a clause's own condition means something else. Nor where
 * both conditions can fail: a null {@code p} drops a row, but would not hide its error in {@code q}.
 */
final class MergeFilterIntoMatch implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (index + 1 < clauses.size()
                && clauses.get(index) instanceof Clause.Match match
                && clauses.get(index + 1) instanceof Clause.Filter filter
                && !match.optional()
                && (Safety.isSafePredicate(match.where()) || Safety.isSafePredicate(filter.predicate()))
                && match.patterns().stream().allMatch(pattern -> pattern.selector() == Pattern.Selector.ALL)) {
            Expression where = Expressions.and(List.of(match.where(), filter.predicate()));
            return Rule.splice(
                    clauses,
                    index,
                    index + 2,
                    List.of(new Clause.Match(false, match.patterns(), where, match.position())));
        }
        return Optional.empty();
    }
}
