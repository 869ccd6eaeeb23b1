package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;

/**
 * A property of which only the greatest or the least values matter, where only existence does: it is read by nothing but
 * {@code max}, or is only asked to lie above something, or the opposite.
 */
record Extreme(Expression property, boolean isGreatest) {
    /** The one that is all that the pending conditions and the rest of the query read of some elements, or several that are aggregated. */
    static Set<Extreme> of(Matching matching, Part part, Set<Variable> elements) {
        Predicate<Expression> readsThem =
                expression -> !Collections.disjoint(Expressions.variables(expression), elements);
        Demand demand = matching.demand();
        List<Optional<Extreme>> compared = part.pending().stream()
                .filter(condition ->
                        !condition.keepsApart() && !condition.isImplied() && readsThem.test(condition.test()))
                .map(condition ->
                        condition.isMovable() ? compared(condition.test(), readsThem) : Optional.<Extreme>empty())
                .toList();
        List<Extreme> aggregated = demand.aggregations().stream()
                .filter(call -> (call.function() == AggregateFunction.MAX || call.function() == AggregateFunction.MIN)
                        && readsThem.test(call.arguments().get(0)))
                .map(call -> new Extreme(call.arguments().get(0), call.function() == AggregateFunction.MAX))
                .toList();
        Set<Extreme> all = Stream.concat(compared.stream().flatMap(Optional::stream), aggregated.stream())
                .collect(ImmutableSet.toImmutableSet());
        boolean isAllThatIsRead = compared.stream().allMatch(Optional::isPresent)
                && (Collections.disjoint(demand.read(), elements)
                        || (!aggregated.isEmpty()
                                && aggregated.size()
                                        == demand.nearest().stream()
                                                .filter(readsThem)
                                                .count()));
        return isAllThatIsRead
                        && (compared.isEmpty() || all.size() == 1)
                        && all.stream().allMatch(extreme -> extreme.isFieldOf(matching, part))
                ? all
                : Set.of();
    }

    private boolean isFieldOf(Matching matching, Part part) {
        return property instanceof Expression.Property read
                && read.target() instanceof Expression.Read
                && matching.catalog().columnsRead(read).stream().allMatch(part::has);
    }

    private static Optional<Extreme> compared(Expression test, Predicate<Expression> readsThem) {
        if (!(test instanceof Expression.Operate e && e.operation().isInequality())
                || e.operands().stream().allMatch(readsThem)) {
            return Optional.empty();
        }
        boolean isFirst = readsThem.test(e.operands().get(0));
        return Optional.of(new Extreme(
                e.operands().get(isFirst ? 0 : 1), isFirst == e.operation().isGreater()));
    }

    /** So many of the leading rows of each group. Values that cannot be compared with each other, such as null, are ranked apart. */
    Rows leading(long count, List<Variable> group, Rows rows) {
        Rows.Named value = Entities.lower(rows, property).named("");
        Rows.Named kind = value.rows()
                .name(new Expression.Operate(Operation.COMPARABLE_KIND, new Expression.Read(value.variable())), "kind");
        List<Variable> partition =
                Stream.concat(group.stream(), Stream.of(kind.variable())).toList();
        return rows.with(kind.rows()
                .plan()
                .top(new Node.Top(partition, List.of(new Node.SortKey(value.variable(), isGreatest)), 0, count)));
    }
}
