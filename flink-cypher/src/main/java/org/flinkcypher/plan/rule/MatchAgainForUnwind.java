package org.flinkcypher.plan.rule;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Finds a group's rows again in the graph, where they were only collected to be compared with the group's other aggregates.
 *
 * <pre>
 * Before: MATCH pattern WITH m, avg(t.amount) AS usual, collect(t) AS list UNWIND list AS u
 * After:  MATCH pattern WITH m, avg(t.amount) AS usual MATCH pattern WITH *, t AS u WHERE u IS NOT NULL
 * </pre>
 *
 * <p>Only for a query's first clause, if it has few hops and its nodes are the keys.
 */
final class MatchAgainForUnwind implements Rule {
    private static final int MOST_HOPS = 2;

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(index == 0
                && clauses.get(index) instanceof Clause.Match match
                && surroundings.isFirst(match)
                && match.isOfSingleHops()
                && match.hops().size() <= MOST_HOPS
                && !Safety.isRandom(match.where())
                && Rule.at(clauses, index + 1) instanceof Clause.Aggregate aggregate
                && aggregate.keys().stream()
                        .allMatch(key -> key.type().equals(Type.NODE)
                                && match.variables().contains(key)))) {
            return Optional.empty();
        }
        List<Clause> between = clauses.stream()
                .skip(index + 2L)
                .takeWhile(clause -> clause instanceof Clause.Let || clause instanceof Clause.Filter)
                .toList();
        int end = index + 2 + between.size();
        if (!(Rule.at(clauses, end) instanceof Clause.Unwind unwind
                && unwind.list() instanceof Read list
                && surroundings.reads(list.variable()) == 1)) {
            return Optional.empty();
        }
        return aggregate.aggregations().stream()
                .filter(call -> call.result().equals(list.variable()) && isPlainCollect(call))
                .findAny()
                .flatMap(collect -> Rule.splice(
                        clauses,
                        index + 1,
                        end + 1,
                        ImmutableList.<Clause>builder()
                                .add(new Clause.Aggregate(
                                        aggregate.keys(),
                                        aggregate.aggregations().stream()
                                                .filter(other -> !other.equals(collect))
                                                .toList()))
                                .addAll(between)
                                .add(match)
                                .add(new Clause.Let(
                                        unwind.item(), collect.arguments().get(0)))
                                .add(new Clause.Filter(new Operate(Operation.IS_NOT_NULL, new Read(unwind.item()))))
                                .build()))
                .filter(unused ->
                        aggregate.aggregations().size() > 1 || !aggregate.keys().isEmpty());
    }

    private static boolean isPlainCollect(Clause.Aggregation call) {
        Expression item =
                call.arguments().isEmpty() ? Expression.NULL : call.arguments().get(0);
        return call.function() == AggregateFunction.COLLECT
                && !call.distinct()
                && call.limit() == Long.MAX_VALUE
                && Safety.isSafe(item)
                && EarlyTests.isMovable(item);
    }
}
