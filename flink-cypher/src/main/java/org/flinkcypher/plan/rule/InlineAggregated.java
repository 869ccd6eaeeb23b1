package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.plan.logical.EarlyTests;

/**
 * Puts a value that is named only to be aggregated into its aggregate, where the pattern before can see what is asked of it.
 *
 * <pre>
 * Before: MATCH p = pattern WITH b, length(p) AS hops RETURN b, min(hops)
 * After:  MATCH p = pattern RETURN b, min(length(p))
 * </pre>
 */
final class InlineAggregated implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        int end = index + Clauses.letsFrom(clauses, index).size();
        if (!(clauses.get(index) instanceof Clause.Let let
                && !let.variable().type().isEntity()
                && EarlyTests.isMovable(let.value())
                && Rule.at(clauses, end) instanceof Clause.Aggregate aggregate)) {
            return Optional.empty();
        }
        long uses = aggregate.aggregations().stream()
                .filter(call -> call.arguments().equals(List.of(new Read(let.variable()))))
                .count();
        return uses == 0 || uses < surroundings.reads(let.variable())
                ? Optional.empty()
                : Rule.splice(
                        clauses,
                        index,
                        end + 1,
                        Clauses.substitute(clauses.subList(index + 1, end + 1), Map.of(let.variable(), let.value())));
    }
}
