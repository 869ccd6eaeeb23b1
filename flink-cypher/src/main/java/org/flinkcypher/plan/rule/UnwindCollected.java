package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;

/**
 * Skips a list that is only built to be taken apart, since one new item would replay all of it.
 *
 * <pre>
 * Before: WITH k, collect(DISTINCT x) AS list UNWIND list AS y
 * After:  WITH DISTINCT k, x AS y WHERE y IS NOT NULL
 * </pre>
 *
 * <p>Only for nodes, and only where no earlier clause gives the list an order.
 */
final class UnwindCollected implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(index + 1 < clauses.size()
                && clauses.get(index) instanceof Clause.Aggregate aggregate
                && clauses.get(index + 1) instanceof Clause.Unwind unwind
                && aggregate.aggregations().size() == 1)) {
            return Optional.empty();
        }
        Clause.Aggregation collect = aggregate.aggregations().get(0);
        Variable item = unwind.item();
        if (collect.function() != AggregateFunction.COLLECT
                || !unwind.list().equals(new Read(collect.result()))
                || surroundings.reads(collect.result()) > 1
                || collect.limit() < Long.MAX_VALUE
                || item.type().kind() != Type.Kind.NODE
                || !(collect.distinct()
                        || aggregate.keys().stream().allMatch(key -> key.type().isEntity()))
                || clauses.subList(0, index).stream().anyMatch(UnwindCollected::mayGiveOrder)) {
            return Optional.empty();
        }
        List<Clause> rows = new ArrayList<>(List.of(
                new Clause.Let(item, collect.arguments().get(0)),
                new Clause.Filter(new Operate(Operation.IS_NOT_NULL, new Read(item)))));
        if (collect.distinct()) {
            rows.add(new Clause.Aggregate(
                    Stream.concat(aggregate.keys().stream(), Stream.of(item)).toList(), List.of()));
        }
        return Rule.splice(clauses, index, index + 2, rows);
    }

    static boolean mayGiveOrder(Clause clause) {
        return clause instanceof Clause.OrderBy
                || clause instanceof Clause.Unwind
                || clause instanceof Clause.Call
                || clause instanceof Clause.Union;
    }
}
