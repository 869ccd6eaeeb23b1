package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;

/**
 * Aggregates a pattern once for the nodes that it goes on from, and not again for each group that has them.
 *
 * <pre>
 * Before: MATCH ()-[t]-&gt;(m) MATCH (m)&lt;-[u]-() WITH t, m, avg(u.amount) AS usual
 * After:  MATCH ()-[t]-&gt;(m) WITH DISTINCT t, m CALL (m) { MATCH (m)&lt;-[u]-() WITH m, avg(u.amount) AS usual RETURN usual }
 * </pre>
 */
final class AggregateOncePerNode implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int end = index + 1 + lets.size();
        if (!(index > 0
                && clauses.get(index) instanceof Clause.Match match
                && Rule.at(clauses, end) instanceof Clause.Aggregate aggregate
                && !aggregate.aggregations().isEmpty()
                && aggregate.aggregations().stream().allMatch(AggregateOncePerNode::ignoresRepetition))) {
            return Optional.empty();
        }
        Set<Variable> earlier = Rule.boundBy(clauses.subList(0, index));
        List<Variable> shared =
                match.variables().stream().filter(earlier::contains).toList();
        List<Clause> body = List.of(match, new Clause.Aggregate(shared, aggregate.aggregations()));
        List<Clause> groups = new ArrayList<>(lets);
        groups.add(new Clause.Aggregate(aggregate.keys(), List.of()));
        boolean applies = !shared.isEmpty()
                && aggregate.keys().containsAll(shared)
                && aggregate.keys().stream().anyMatch(key -> key.type().isEntity() && !shared.contains(key))
                && match.variables().containsAll(Clauses.variables(body))
                && match.variables().stream()
                        .filter(Clauses.variables(groups)::contains)
                        .allMatch(shared::contains)
                // Rows without a match now meet the projections too.
                && lets.stream().allMatch(let -> Safety.isSafe(let.value()))
                && Clauses.expressions(body).stream().noneMatch(Safety::isRandom);
        return applies
                ? Rule.splice(
                        clauses,
                        index,
                        end + 1,
                        Stream.concat(
                                        groups.stream(),
                                        Stream.of(new Clause.Call(false, body, Surroundings.boundBy(aggregate))))
                                .toList())
                : Optional.empty();
    }

    /** Whether it has the same value if all its rows come several times. */
    private static boolean ignoresRepetition(Clause.Aggregation call) {
        return call.function() == AggregateFunction.AVG
                || (call.ignoresCopies() && call.function() != AggregateFunction.COLLECT);
    }
}
