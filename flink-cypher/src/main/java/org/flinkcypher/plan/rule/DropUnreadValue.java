package org.flinkcypher.plan.rule;

import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.plan.logical.EarlyTests;

/**
 * Drops a value that nothing reads, such as a group variable, so that it does not count as a use of the path behind it.
 *
 * <pre>
 * Before: MATCH p = pattern WITH *, tail(nodes(p)) AS y RETURN count(*)
 * After:  MATCH p = pattern RETURN count(*)
 * </pre>
 */
final class DropUnreadValue implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        Clause clause = clauses.get(index);
        if (clause instanceof Clause.Let let
                && surroundings.reads(let.variable()) == 0
                && EarlyTests.isMovable(let.value())) {
            return Rule.splice(clauses, index, index + 1, List.of());
        }
        if (clause instanceof Clause.Call call
                && call.results().stream().anyMatch(result -> surroundings.reads(result) == 1)) {
            return Rule.splice(
                    clauses,
                    index,
                    index + 1,
                    List.of(new Clause.Call(
                            call.optional(),
                            call.body(),
                            call.results().stream()
                                    .filter(result -> surroundings.reads(result) > 1)
                                    .toList())));
        }
        return Optional.empty();
    }
}
