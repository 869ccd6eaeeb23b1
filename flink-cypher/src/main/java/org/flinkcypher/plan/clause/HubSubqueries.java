package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * Computes for each hub, and not for each of its rows, what follows from a subquery that reads nothing else. In {@code MATCH (a)-->(m)
 * WHERE COUNT { (m)<--() } > 100} the rows then change only with the verdict, and not with the count.
 *
 * @param ofHub those of some leading clauses that read only the hub, and each other's values
 * @param others the projections between them
 * @param values what the former compute
 */
record HubSubqueries(Variable hub, List<Clause> ofHub, List<Clause> others, Set<Variable> values) {
    /** Applies if later clauses read no subquery's value itself, or only as a grouping key. */
    static Optional<ClausePlanner.Planned> plan(ClausePlanner planner, Rows rows, List<Clause> clauses, Demand last) {
        return GroupsOfHubs.candidates(rows)
                .map(hub -> of(hub, rows, clauses))
                .filter(found -> found.ofHub.stream().anyMatch(HubSubqueries::aggregates)
                        && GroupsOfHubs.mayBeHub(rows, found.hub))
                .flatMap(found -> found.planIfItHelps(planner, rows, clauses, last).stream())
                .findFirst();
    }

    private static HubSubqueries of(Variable hub, Rows rows, List<Clause> clauses) {
        HubSubqueries found = new HubSubqueries(hub, new ArrayList<>(), new ArrayList<>(), new LinkedHashSet<>());
        Set<Variable> ofRows = new LinkedHashSet<>(Sets.difference(rows.plan().outputs(), Set.of(hub)));
        for (Clause clause : clauses) {
            if (keepsRowsApart(clause, hub)
                    && Collections.disjoint(Clauses.variables(List.of(clause)), ofRows)
                    && isSteady(clause)) {
                found.ofHub.add(clause);
                found.values.addAll(resultsOf(clause));
            } else if (clause instanceof Clause.Let let) {
                found.others.add(let);
                ofRows.add(let.variable());
            } else {
                break;
            }
        }
        return found;
    }

    private static boolean keepsRowsApart(Clause clause, Variable hub) {
        return clause instanceof Clause.Filter
                || (clause instanceof Clause.Let let && !let.variable().type().isEntity())
                || (clause instanceof Clause.Call call
                        && Clauses.givesOneRow(call.body(), List.of(hub))
                        && call.results().stream()
                                .noneMatch(result -> result.type().isEntity()));
    }

    private static boolean isSteady(Clause clause) {
        return Clauses.expressions(List.of(clause)).stream()
                .noneMatch(value -> Safety.isRandom(value) || Expressions.contains(value, GraphAccess::isClock));
    }

    private static List<Variable> resultsOf(Clause clause) {
        return clause instanceof Clause.Call call
                ? call.results()
                : clause instanceof Clause.Let let ? List.of(let.variable()) : List.of();
    }

    private static boolean aggregates(Clause clause) {
        return clause instanceof Clause.Call
                || Clauses.expressions(List.of(clause)).stream()
                        .anyMatch(value -> Expressions.contains(
                                value,
                                part -> part instanceof Expression.Subquery subquery
                                        && subquery.kind() != Expression.SubqueryKind.EXISTS));
    }

    private Optional<ClausePlanner.Planned> planIfItHelps(
            ClausePlanner planner, Rows rows, List<Clause> clauses, Demand last) {
        int end = ofHub.size() + others.size();
        List<Clause> rest =
                Stream.concat(others.stream(), clauses.stream().skip(end)).toList();
        Demand later = last.before(rest);
        Rows hubs = planner.plan(
                rows.with(rows.plan().distinct(List.of(hub), List.of())).with(Rows.Order.NONE),
                ofHub,
                Demand.of(Demand.Use.ROWS, Sets.union(later.read(), Set.of(hub))));
        List<Variable> kept = Stream.concat(Stream.of(hub), values.stream()).toList();
        Rows joined = rows.join(
                new Joining(Node.Role.APPLY, "the values of each hub").onIds(List.of(hub)),
                hubs.with(hubs.plan().keeping(kept).merge(new Node.Merge(hub, kept))));
        boolean readsCounts = ofHub.stream()
                .filter(clause -> clause instanceof Clause.Call
                        || (clause instanceof Clause.Let let && let.value() instanceof Expression.Subquery))
                .anyMatch(clause -> !Collections.disjoint(resultsOf(clause), later.read()));
        if (!readsCounts) {
            return Optional.of(new ClausePlanner.Planned(
                    planner.plan(joined, others, last.before(clauses.subList(end, clauses.size()))), end));
        }
        return GroupsOfHubs.of(new CarriedValues(hub, values, hubs), rest)
                .filter(groups -> rows.order().keys().isEmpty() && groups.suitsCarriedValues())
                .map(groups -> {
                    int count = ofHub.size() + groups.clauseCount();
                    Rows matches = joined.with(joined.plan().keeping(rows.plan().outputs()));
                    return new ClausePlanner.Planned(
                            groups.plan(planner, matches, last.before(clauses.subList(count, clauses.size()))), count);
                });
    }
}
