package org.flinkcypher.plan.clause;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * A node's aggregates that are carried into the keys of later ones, as {@code total} is in {@code WITH m, sum(x) AS total MATCH (m)<--(a)
 * RETURN m.id, total, count(DISTINCT a)}. Each change would move all the node's matches to another group. So they are left behind, and
 * joined back to the groups.
 *
 * @param values all that follows from the node
 * @param source the rows that have them
 */
record CarriedValues(Variable node, Set<Variable> values, Rows source) {
    static CarriedValues none(Variable node, Rows rows) {
        return new CarriedValues(node, Set.of(), rows);
    }

    /** Plans the clauses up to the last aggregate that can do without some node's values. */
    static Optional<ClausePlanner.Planned> plan(ClausePlanner planner, Rows rows, List<Clause> clauses, Demand last) {
        if (!addsRows(clauses.get(0))) {
            return Optional.empty();
        }
        return GroupsOfHubs.candidates(rows)
                .flatMap(node -> of(planner.dependencies(), rows, node).stream())
                .flatMap(carried -> carried.plan(planner, clauses, last).stream())
                .findFirst();
    }

    private static boolean addsRows(Clause clause) {
        return clause instanceof Clause.Match || clause instanceof Clause.Call || clause instanceof Clause.Unwind;
    }

    private static Optional<CarriedValues> of(Dependencies dependencies, Rows rows, Variable node) {
        List<Variable> order = rows.order().variables();
        Set<Variable> values = rows.plan().outputs().stream()
                .filter(variable -> !variable.type().isEntity()
                        && (dependencies.isValueOf(variable, node)
                                || (order.contains(variable)
                                        && rows.catalog().owner(variable).equals(node))))
                .collect(ImmutableSet.toImmutableSet());
        return values.stream().anyMatch(dependencies::isAggregated)
                        && Sets.union(values, Set.of(node)).containsAll(order)
                ? Optional.of(new CarriedValues(node, values, rows))
                : Optional.empty();
    }

    private Optional<ClausePlanner.Planned> plan(ClausePlanner planner, List<Clause> clauses, Demand last) {
        int lets = endOfLast(clauses.subList(0, endOfPassage(clauses)), clause -> !(clause instanceof Clause.Let));
        Optional<GroupsOfHubs> groups =
                GroupsOfHubs.of(this, clauses.subList(lets, clauses.size())).filter(GroupsOfHubs::suitsCarriedValues);
        int end = groups.isPresent() ? lets : endOfLast(clauses.subList(0, lets), Clause.Aggregate.class::isInstance);
        int count = end + groups.map(GroupsOfHubs::clauseCount).orElse(0);
        Set<Variable> keys = Clauses.variables(clauses.stream()
                .limit(count)
                .filter(clause -> !isSelection(clause))
                .toList());
        if (end == 0 || Sets.intersection(values, keys).stream().noneMatch(planner.dependencies()::isAggregated)) {
            return Optional.empty();
        }
        List<Clause> passage =
                clauses.subList(0, end).stream().map(this::without).toList();
        Demand later = last.before(clauses.subList(count, clauses.size()));
        Demand wanted = groups.map(found -> later.before(found.withoutHubValues(node)))
                .orElseGet(() -> later.and(List.of(new Read(node))));
        Rows passed = planner.plan(start(passage), passage, wanted);
        Rows rows = groups.map(found -> found.plan(planner, passed, later)).orElseGet(() -> joinTo(passed));
        return Optional.of(new ClausePlanner.Planned(rows.with(orderAfter(passage, rows.order())), count));
    }

    /** Ties under a limit would go by other variables without the values, so it ends there. So it does where the node gets more values. */
    private int endOfPassage(List<Clause> clauses) {
        boolean hasValues = true;
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = without(clauses.get(i));
            boolean readsValues = !Collections.disjoint(values, Clauses.variables(List.of(clause)));
            if (clause instanceof Clause.Aggregate groups) {
                if (readsValues || !groups.keys().contains(node)) {
                    return i;
                } else if (groups.keys().size() == 1) {
                    return i + 1;
                }
                hasValues = false;
            } else if (readsValues ? !(hasValues && isSelection(clause)) : !canPass(clause)) {
                return i;
            }
        }
        return clauses.size();
    }

    private static boolean isSelection(Clause clause) {
        return clause instanceof Clause.Match || clause instanceof Clause.Filter || clause instanceof Clause.Unwind;
    }

    private static int endOfLast(List<Clause> clauses, Predicate<Clause> test) {
        return (int) Lists.reverse(clauses).stream().dropWhile(test.negate()).count();
    }

    private boolean canPass(Clause clause) {
        return isSelection(clause)
                || clause instanceof Clause.Let
                || clause instanceof Clause.OrderBy
                || (clause instanceof Clause.Call call && !Clauses.givesOneRow(call.body(), List.of(node)));
    }

    private Clause without(Clause clause) {
        return clause instanceof Clause.Aggregate aggregate
                ? new Clause.Aggregate(
                        aggregate.keys().stream()
                                .filter(key -> !values.contains(key))
                                .toList(),
                        aggregate.aggregations())
                : clause;
    }

    /** The rows with only those values that the passage reads. A change to the others cancels out here. */
    private Rows start(List<Clause> passage) {
        List<Variable> kept = List.copyOf(
                Sets.difference(source.plan().outputs(), Sets.difference(values, Clauses.variables(passage))));
        return source.with(source.plan().keeping(kept).merge(new Node.Merge(node, kept)))
                .with(Rows.Order.NONE);
    }

    private Rows.Order orderAfter(List<Clause> passage, Rows.Order own) {
        if (source.order().keys().isEmpty()) {
            return own;
        }
        return passage.stream().anyMatch(Clause.OrderBy.class::isInstance)
                ? own.then(source.order().loose() ? List.of() : source.order().keys())
                : source.order().then(own.keys()).ofSingleRow(false);
    }

    /** Takes rows that have the node. */
    Rows joinTo(Rows rows) {
        List<Variable> columns = Stream.concat(Stream.of(node), values.stream()).toList();
        return values.isEmpty()
                ? rows
                : rows.join(
                        new Joining(Node.Role.APPLY, "the values carried").onIds(List.of(node)),
                        source.with(source.plan().distinct(columns, List.of())));
    }
}
