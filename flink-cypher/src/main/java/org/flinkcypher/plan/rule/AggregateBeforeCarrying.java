package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;

/**
 * Aggregates a pattern before it meets an earlier aggregate that is only carried along, each change of which would move all the
 * pattern's rows to another group.
 *
 * <pre>
 * Before: WITH m, sum(x) AS total MATCH pattern WITH m, total, a, sum(y) AS part
 * After:  WITH m, sum(x) AS total CALL (m) { MATCH pattern RETURN a, sum(y) AS part }
 * </pre>
 */
final class AggregateBeforeCarrying implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Aggregate earlier
                && !earlier.aggregations().isEmpty())) {
            return Optional.empty();
        }
        int start =
                endOf(clauses, index + 1, clause -> clause instanceof Clause.Let || clause instanceof Clause.Filter);
        int end = endOf(
                clauses,
                start,
                clause -> clause instanceof Clause.Let
                        || clause instanceof Clause.Filter
                        || clause instanceof Clause.Match);
        if (start == end
                || !(Rule.at(clauses, end) instanceof Clause.Aggregate later
                        && later.keys().containsAll(earlier.keys()))) {
            return Optional.empty();
        }
        List<Variable> values = clauses.subList(index, start).stream()
                .flatMap(clause -> Surroundings.boundBy(clause).stream())
                .toList();
        List<Variable> keys =
                later.keys().stream().filter(key -> !values.contains(key)).toList();
        List<Clause> body = new ArrayList<>(clauses.subList(start, end));
        Variable matches = surroundings.fresh(Type.INTEGER);
        List<Clause.Aggregation> aggregations = new ArrayList<>(later.aggregations());
        if (keys.isEmpty()) {
            aggregations.add(new Clause.Aggregation(matches, AggregateFunction.COUNT, false, List.of()));
        }
        body.add(new Clause.Aggregate(keys, aggregations));
        if (keys.size() == later.keys().size()
                || !Collections.disjoint(Clauses.variables(body), values)
                || Clauses.expressions(body).stream().anyMatch(Safety::isRandom)) {
            return Optional.empty();
        }
        if (keys.isEmpty()) {
            // Without a key there would be a row even for no match.
            body.add(new Clause.Filter(new Operate(Operation.GREATER, new Read(matches), new Literal(0L))));
        }
        List<Variable> results = Stream.concat(
                        keys.stream().filter(key -> !earlier.keys().contains(key)),
                        Surroundings.boundBy(later).stream())
                .toList();
        return Rule.splice(clauses, start, end + 1, List.of(new Clause.Call(false, body, results)));
    }

    private static int endOf(List<Clause> clauses, int from, Predicate<Clause> test) {
        return from + (int) clauses.stream().skip(from).takeWhile(test).count();
    }
}
