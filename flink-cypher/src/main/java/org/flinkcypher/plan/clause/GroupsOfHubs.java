package org.flinkcypher.plan.clause;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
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
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Rows;

/**
 * Plans an aggregate by a hub's name and a value that changes, as in {@code RETURN m.id, m.risk, count(DISTINCT a)}. Each change would
 * move all the hub's rows to another group. So a group goes by the first of the nodes that have its values, which is mostly the only one.
 *
 * @param carried the hub, and values of it that the rows lack
 * @param ofHub the keys that read nothing else
 */
record GroupsOfHubs(CarriedValues carried, List<Clause.Let> ofHub, List<Clause.Let> lets, Clause.Aggregate aggregate) {
    private static final double MANY_ROWS = 500;

    /** The nodes whose changes may replay rows. */
    static Stream<Variable> candidates(Rows rows) {
        return rows.target().continuous()
                        && rows.target().fast()
                        && rows.nesting().keys().isEmpty()
                ? rows.plan().outputs().stream()
                        .filter(node -> node.type().equals(Type.NODE)
                                && rows.catalog().isId(node)
                                && rows.facts().isNonNull(node))
                : Stream.empty();
    }

    static boolean mayBeHub(Rows rows, Variable node) {
        return rows.estimate().changes() > 0 && rows.estimate().rowsAtHubs(node) > MANY_ROWS;
    }

    /** Applies if the clauses begin with the projections of such an aggregate. */
    static Optional<GroupsOfHubs> of(Rows rows, List<Clause> clauses) {
        return candidates(rows)
                .flatMap(node -> of(CarriedValues.none(node, rows), clauses).stream())
                .filter(groups -> groups.helps(rows))
                .findFirst();
    }

    /** The same whether or not it helps, if nothing but keys reads the carried values. */
    static Optional<GroupsOfHubs> of(CarriedValues carried, List<Clause> clauses) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, 0);
        if (!(Iterables.get(clauses, lets.size(), null) instanceof Clause.Aggregate aggregate)) {
            return Optional.empty();
        }
        Set<Variable> read = Clauses.variables(Stream.<Clause>concat(
                        lets.stream(), Stream.of(new Clause.Aggregate(List.of(), aggregate.aggregations())))
                .toList());
        Set<Variable> given = Sets.union(Set.of(carried.node()), carried.values());
        List<Clause.Let> ofHub = lets.stream()
                .filter(let -> !Expressions.variables(let.value()).isEmpty()
                        && given.containsAll(Expressions.variables(let.value()))
                        && EarlyTests.isMovable(let.value())
                        && aggregate.keys().contains(let.variable())
                        && !read.contains(let.variable()))
                .toList();
        return Optional.of(new GroupsOfHubs(carried, ofHub, lets, aggregate))
                .filter(groups -> Collections.disjoint(carried.values(), Clauses.variables(groups.withoutHubValues())));
    }

    private Variable hub() {
        return carried.node();
    }

    private boolean helps(Rows rows) {
        // Counts and sums of a hub's rows merge before they move.
        return aggregate.aggregations().stream()
                        .anyMatch(call -> call.distinct() || !call.function().isLinear())
                && !aggregate.keys().contains(hub())
                && mayBeHub(rows, hub())
                && namesHub()
                && readsProperty(Estimate::mayChangeOften);
    }

    boolean suitsCarriedValues() {
        return aggregate.keys().contains(hub()) || (namesHub() && keepsOrder());
    }

    private boolean namesHub() {
        return readsProperty(Estimate::identifies)
                || hubKeys().stream().anyMatch(carried.source().estimate()::identifies);
    }

    private boolean readsProperty(BiPredicate<Estimate, Variable> test) {
        Rows rows = carried.source();
        return ofHub.stream().map(Clause.Let::value).anyMatch(value -> {
            Estimate estimate = Entities.lower(rows, value).rows().estimate();
            return rows.catalog().columnsRead(value).stream().anyMatch(column -> test.test(estimate, column));
        });
    }

    /** Whether the hubs of one group agree in the sort keys that came with the carried values. */
    private boolean keepsOrder() {
        Catalog catalog = carried.source().catalog();
        return carried.source().order().variables().stream()
                .allMatch(key -> aggregate.keys().contains(key)
                        || ofHub.stream()
                                .anyMatch(let -> let.value() instanceof Expression.Property property
                                        && property.target().equals(new Read(hub()))
                                        && catalog.columnsRead(property).contains(key)));
    }

    private List<Variable> hubKeys() {
        return aggregate.keys().stream()
                .filter(key -> carried.values().contains(key)
                        || ofHub.stream().anyMatch(let -> let.variable().equals(key)))
                .toList();
    }

    /** The clauses, without the keys that follow from the hub, and with some others. */
    List<Clause> withoutHubValues(Variable... others) {
        List<Clause> clauses = new ArrayList<>(lets);
        clauses.removeAll(ofHub);
        List<Variable> keys = new ArrayList<>(aggregate.keys());
        keys.removeAll(hubKeys());
        Stream.of(others).filter(other -> !keys.contains(other)).forEach(keys::add);
        clauses.add(new Clause.Aggregate(keys, aggregate.aggregations()));
        return clauses;
    }

    int clauseCount() {
        return lets.size() + 1;
    }

    Rows plan(ClausePlanner planner, Rows rows, Demand demand) {
        Variable hub = hub();
        Demand ofGroups = demand.before(List.copyOf(ofHub)).and(List.of(new Read(hub)));
        UnaryOperator<Rows> withKeys = groups -> planner.plan(carried.joinTo(groups), List.copyOf(ofHub), demand);
        if (aggregate.keys().contains(hub)) {
            return withKeys.apply(planner.plan(rows, withoutHubValues(), ofGroups));
        }
        Variable first = rows.catalog().fresh(hub.name(), Type.NODE);
        Rows named = rows.join(
                new Joining(Node.Role.APPLY, "the first with its values").onIds(List.of(hub)),
                firsts(planner, rows, first));
        Rows groups = withKeys.apply(
                planner.plan(named, withoutHubValues(first), ofGroups).let(hub, new Read(first)));
        // The hub's variable now holds another node than it did, so nothing may be looked up by it any more.
        Set<Variable> sortKeys = Stream.of(carried.source(), groups)
                .flatMap(sorted -> sorted.order().variables().stream())
                .collect(Collectors.toSet());
        return groups.with(groups.plan()
                .keeping(Sets.filter(
                        groups.plan().outputs(),
                        variable -> !variable.equals(hub)
                                && (sortKeys.contains(variable)
                                        || !rows.catalog().owner(variable).equals(hub)))));
    }

    /** Pairs each of the rows' hubs with the first. */
    private Rows firsts(ClausePlanner planner, Rows rows, Variable first) {
        Catalog catalog = rows.catalog();
        Variable hub = hub();
        Rows nodes = carried.joinTo(rows.with(rows.plan().distinct(List.of(hub), List.of())));
        for (Clause.Let let : ofHub) {
            nodes = planner.expressions().let(nodes, let.variable(), let.value());
        }
        Variable alike = catalog.fresh("alike", Type.ANY);
        Plan pairs = nodes.plan()
                .aggregate(new Node.Aggregate(
                        hubKeys(),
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
