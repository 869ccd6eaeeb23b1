package org.flinkcypher.plan.translate;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** A plan under construction, and what is known of its rows. Translating a clause or an expression extends it. */
final class Frame {
    final Catalog catalog;
    Plan plan;

    /** In a subquery, the variables that tell one outer row from another. Every aggregate and limit is per key. */
    List<Variable> keys = List.of();

    /** One row for each key, with the outer variables that the subquery reads. */
    Plan keyRows;

    /** Bags have no order, so the order that Cypher gives the rows is kept as sort keys. */
    List<Node.SortKey> order = List.of();

    /** Whether the order only keeps each unwound list in order, among rows that otherwise have none. */
    boolean looselyOrdered;

    /** Whether there is at most one row for each key. */
    boolean singleRow;

    /** Whether the rows stem from a few chosen nodes, and not from a whole table. */
    boolean anchored;

    /** The tables that a node variable can come from, where that is not all of them. */
    final Map<Variable, Set<String>> tables = new HashMap<>();

    final Set<Variable> nonNull = new HashSet<>();

    /** For an optional variable, a constant that is null exactly where it is. Counting that keeps a hop a degree. */
    final Map<Variable, Variable> presence = new HashMap<>();

    /**
     * A subquery that reads nothing of the outer rows runs once, apart from them. These are such rows: while one of
     * these plans has none, nothing here may fail.
     */
    List<Plan> callers = List.of();

    /** Whether the rows are already dropped unless there are callers. */
    boolean awaitsCallers;

    Frame(Catalog catalog, Plan plan) {
        this.catalog = catalog;
        this.plan = plan;
        keyRows = plan;
    }

    /** The one empty row from which a query starts. */
    static Frame unit(Catalog catalog) {
        Frame frame = new Frame(catalog, Plan.unit());
        frame.singleRow = true;
        frame.anchored = true;
        return frame;
    }

    /** A frame over the same rows that can go its own way. */
    Frame fork() {
        Frame fork = new Frame(catalog, plan);
        fork.keys = keys;
        fork.keyRows = keyRows;
        fork.order = order;
        fork.looselyOrdered = looselyOrdered;
        fork.singleRow = singleRow;
        fork.anchored = anchored;
        fork.callers = callers;
        fork.awaitsCallers = awaitsCallers;
        fork.tables.putAll(tables);
        fork.nonNull.addAll(nonNull);
        fork.presence.putAll(presence);
        return fork;
    }

    Target target() {
        return catalog.target();
    }

    boolean isUnit() {
        return plan.node() instanceof Node.Unit;
    }

    boolean has(Variable variable) {
        return plan.outputs().contains(variable);
    }

    /** The variables that belong to the outer row, and so outlast aggregates and unions. */
    List<Variable> outerVariables() {
        return keyRows.outputs().stream().filter(this::has).toList();
    }

    /** A variable that holds an expression over the plan's own variables. */
    Variable column(Expression lowered, String name) {
        if (lowered instanceof Read read) {
            return read.variable();
        }
        Variable column = catalog.fresh(name, Type.ANY);
        plan = plan.let(column, lowered);
        return column;
    }

    /** Readies the rows for an expression that might fail. */
    void awaitCallers() {
        for (Plan caller : awaitsCallers ? List.<Plan>of() : callers) {
            Variable called = catalog.fresh("called", Type.BOOLEAN);
            plan = new Joining(Node.Role.JOIN, "outer rows")
                    .exists(called)
                    .of(plan, caller)
                    .filter(new Read(called));
        }
        awaitsCallers = true;
    }

    void requireNonNull(Variable variable) {
        if (nonNull.add(variable)) {
            plan = plan.filter(new Operate(Operation.IS_NOT_NULL, new Read(variable)));
        }
    }

    /** Joins the rows of another frame to these, and learns what it knows of the variables that it brings. */
    void join(Joining joining, Frame right) {
        Plan left = plan;
        plan = joining.of(left, right.plan);
        boolean inner = plan.node() instanceof Node.Join join && join.kind().isInner();
        right.tables.forEach((variable, known) -> {
            if (has(variable) && (inner || !left.outputs().contains(variable))) {
                tables.put(variable, known);
            }
        });
        if (inner) {
            right.nonNull.stream().filter(this::has).forEach(nonNull::add);
        }
    }

    /** Orders rows that the present order leaves tied. */
    void thenOrderBy(List<Node.SortKey> more) {
        looselyOrdered |= order.isEmpty() && !singleRow;
        order = Stream.concat(order.stream(), more.stream()).toList();
    }
}
