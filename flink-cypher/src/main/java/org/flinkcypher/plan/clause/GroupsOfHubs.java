package org.flinkcypher.plan.clause;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.cost.Estimate;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Rows;

/**
 * Plans an aggregate by a hub's name and a property that changes, as in {@code RETURN m.id, m.risk, count(DISTINCT a)}. Each change would
 * move all the hub's rows to another group. So a group goes by the first of the nodes that have its values, which is mostly the only one.
 *
 * @param ofHub the keys that read nothing else
 */
record GroupsOfHubs(Variable hub, List<Clause.Let> ofHub, List<Clause.Let> lets, Clause.Aggregate aggregate) {
    private static final double MANY_ROWS = 500;

    /** Applies if the clauses begin with the projections of such an aggregate. */
    static Optional<GroupsOfHubs> of(Rows rows, List<Clause> clauses) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, 0);
        if (!(Iterables.get(clauses, lets.size(), null) instanceof Clause.Aggregate aggregate
                && rows.target().continuous()
                && rows.target().fast()
                && rows.nesting().keys().isEmpty()
                // Counts and sums of a hub's rows merge before they move.
                && aggregate.aggregations().stream()
                        .anyMatch(call -> call.distinct() || !call.function().isLinear()))) {
            return Optional.empty();
        }
        Set<Variable> read = Clauses.variables(Stream.<Clause>concat(
                        lets.stream(), Stream.of(new Clause.Aggregate(List.of(), aggregate.aggregations())))
                .toList());
        return rows.plan().outputs().stream()
                .filter(node -> node.type().equals(Type.NODE)
                        && rows.catalog().isId(node)
                        && rows.facts().isNonNull(node))
                .map(node -> new GroupsOfHubs(
                        node,
                        lets.stream()
                                .filter(let ->
                                        Expressions.variables(let.value()).equals(Set.of(node))
                                                && EarlyTests.isMovable(let.value())
                                                && aggregate.keys().contains(let.variable())
                                                && !read.contains(let.variable()))
                                .toList(),
                        lets,
                        aggregate))
                .filter(groups -> groups.helps(rows))
                .findFirst();
    }

    private boolean helps(Rows rows) {
        Estimate estimate = rows.estimate();
        List<Variable> columns = ofHub.stream()
                .flatMap(let -> rows.catalog().columnsRead(let.value()).stream())
                .toList();
        return estimate.changes() > 0
                && estimate.rowsAtHubs(hub) > MANY_ROWS
                && !aggregate.keys().contains(hub)
                && columns.stream().anyMatch(estimate::identifies)
                && columns.stream().anyMatch(estimate::mayChangeOften);
    }

    int clauseCount() {
        return lets.size() + 1;
    }

    Rows plan(ClausePlanner planner, Rows rows, Demand demand) {
        Variable first = rows.catalog().fresh(hub.name(), Type.NODE);
        Rows named = rows.join(
                new Joining(Node.Role.APPLY, "the first with its values").onIds(List.of(hub)),
                firsts(planner, rows, first));
        List<Clause> clauses = new ArrayList<>(lets);
        clauses.removeAll(ofHub);
        List<Variable> keys = new ArrayList<>(aggregate.keys());
        ofHub.forEach(let -> keys.remove(let.variable()));
        keys.add(first);
        clauses.add(new Clause.Aggregate(keys, aggregate.aggregations()));
        Rows groups = planner.plan(named, clauses, demand.before(List.copyOf(ofHub)));
        return planner.plan(groups.let(hub, new Read(first)), List.copyOf(ofHub), demand);
    }

    /** Pairs each of the rows' hubs with the first. */
    private Rows firsts(ClausePlanner planner, Rows rows, Variable first) {
        Catalog catalog = rows.catalog();
        Rows nodes = rows.with(rows.plan().distinct(List.of(hub), List.of()));
        for (Clause.Let let : ofHub) {
            nodes = planner.expressions().let(nodes, let.variable(), let.value());
        }
        Variable alike = catalog.fresh("alike", Type.ANY);
        Plan pairs = nodes.plan()
                .aggregate(new Node.Aggregate(
                        ofHub.stream().map(Clause.Let::variable).toList(),
                        List.of(),
                        List.of(
                                new Node.Aggregation(first, AggregateFunction.MIN, false, List.of(hub), List.of()),
                                new Node.Aggregation(
                                        alike, AggregateFunction.COLLECT, false, List.of(hub), List.of()))))
                .unwind(alike, hub, catalog.fresh("", Type.INTEGER))
                .keeping(List.of(hub, first));
        return Rows.of(catalog, pairs, Facts.NONE.withNonNull(List.of(first)));
    }
}
