package org.flinkcypher.plan.rule;

import com.google.common.collect.Streams;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;

/**
 * Looks up a subquery's one row for each group and not for each row, where it only adds keys that follow from the other keys.
 *
 * <pre>
 * Before: CALL (c) { ... RETURN count(*) AS size } RETURN id(c), size, sum(x)
 * After:  WITH c, sum(x) AS total CALL (c) { ... RETURN count(*) AS size } RETURN id(c), size, total
 * </pre>
 */
final class CallAfterAggregate implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        int end = Rule.endOfMatching(clauses, index + 1);
        if (!(clauses.get(index) instanceof Clause.Call call
                && !call.optional()
                && Rule.at(clauses, end) instanceof Clause.Aggregate later
                && !call.results().isEmpty()
                && later.keys().containsAll(call.results())
                && Clauses.expressions(call.body()).stream().noneMatch(Safety::isRandom))) {
            return Optional.empty();
        }
        List<Clause> between = clauses.subList(index + 1, end);
        List<Variable> given = Clauses.variables(call.body()).stream()
                .filter(Rule.boundBy(clauses.subList(0, index))::contains)
                .sorted(Comparator.comparingInt(Variable::id))
                .toList();
        Clause.Aggregate early = new Clause.Aggregate(
                Stream.concat(
                                given.stream(),
                                later.keys().stream()
                                        .filter(key -> !call.results().contains(key)))
                        .distinct()
                        .toList(),
                later.aggregations());
        boolean applies = !given.isEmpty()
                && given.stream()
                        .allMatch(variable ->
                                variable.type().isEntity() && isKey(variable, later, clauses.subList(0, end)))
                && Clauses.givesOneRow(call.body(), given)
                && Collections.disjoint(Clauses.variables(between), call.results())
                && Collections.disjoint(Clauses.variables(List.of(early)), call.results());
        // The rows that it drops may be too many to aggregate, or fail there.
        Stream<Clause> filter = call.body().stream()
                        .anyMatch(clause -> clause instanceof Clause.Filter
                                || (clause instanceof Clause.Aggregate groups
                                        && !groups.keys().isEmpty()))
                ? Stream.of(new Clause.Call(false, call.body(), List.of()))
                : Stream.empty();
        return applies
                ? Rule.splice(
                        clauses,
                        index,
                        end + 1,
                        Streams.concat(filter, between.stream(), Stream.of(early, call))
                                .toList())
                : Optional.empty();
    }

    private static boolean isKey(Variable variable, Clause.Aggregate aggregate, List<Clause> before) {
        Expression id = new Expression.Call("id", new Read(variable));
        return aggregate.keys().stream()
                .anyMatch(key -> key.equals(variable) || before.contains(new Clause.Let(key, id)));
    }
}
