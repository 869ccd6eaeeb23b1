package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Rows;

/** Plans aggregation and {@code DISTINCT}. */
final class Aggregates {
    private final Lowering expressions;
    private final Catalog catalog;
    private final boolean perOuterRow;
    private final List<Node.Aggregation> aggregations = new ArrayList<>();
    /** Grows by the arguments. */
    private Rows rows;

    private Aggregates(Lowering expressions, Rows input, boolean perOuterRow) {
        this.expressions = expressions;
        this.perOuterRow = perOuterRow;
        rows = input;
        catalog = input.catalog();
    }

    static Rows plan(ClausePlanner planner, Rows input, Clause.Aggregate clause) {
        return new Aggregates(
                        planner.expressions(),
                        input,
                        clause.keys().isEmpty() && !input.nesting().keys().isEmpty())
                .plan(clause, planner);
    }

    private Rows plan(Clause.Aggregate clause, ClausePlanner planner) {
        Set<Variable> keys = new LinkedHashSet<>(rows.nesting().keys());
        keys.addAll(clause.keys());
        clause.aggregations().forEach(this::add);
        clause.aggregations().forEach(call -> planner.dependencies().note(call, List.copyOf(keys)));
        List<Variable> lists = planner.collected().note(rows, clause, aggregations, List.copyOf(keys));
        List<Variable> outer = rows.outerVariables();
        if (perOuterRow) {
            addEmptyGroups(outer);
        }
        List<Node.SortKey> order = clause.keys().isEmpty() ? List.of() : orderOfFirstRows(keys);
        List<Variable> dependents = rows.plan().outputs().stream()
                .filter(variable -> !keys.contains(variable))
                .filter(variable -> outer.contains(variable) || mustBeCarried(variable, keys))
                .toList();
        Rows.Nesting nesting = rows.nesting();
        return rows.with(rows.plan()
                        .aggregate(new Node.Aggregate(List.copyOf(keys), dependents, List.copyOf(aggregations))))
                .with(rows.facts().withNonNull(lists))
                .with(new Rows.Order(
                        order,
                        rows.order().loose() && !order.isEmpty(),
                        rows.order().singleRow() || clause.keys().isEmpty()))
                .with(new Rows.Nesting(
                        nesting.keys(),
                        nesting.keyRows(),
                        nesting.callers(),
                        nesting.awaitsCallers() && !clause.keys().isEmpty()));
    }

    /** A node's fields are looked up again, once a group; nothing else can be. */
    private boolean mustBeCarried(Variable variable, Set<Variable> keys) {
        Variable owner = catalog.owner(variable);
        return keys.contains(owner) && owner.type().kind() != Type.Kind.NODE;
    }

    private void add(Clause.Aggregation call) {
        boolean counts = call.function() == AggregateFunction.COUNT;
        List<Variable> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            Rows.Named named = counts
                    ? expressions.identity(rows, argument)
                    : expressions.lower(rows, argument).named("");
            rows = named.rows();
            arguments.add(named.variable());
        }
        if (counts && !call.distinct() && !arguments.isEmpty()) {
            Variable counted = arguments.remove(0);
            if (!rows.facts().isNonNull(counted)) {
                arguments.add(rows.presenceOf(counted));
            }
        }
        if (perOuterRow) {
            List<Expression> values = arguments.isEmpty()
                    ? List.of(Expression.TRUE)
                    : arguments.stream().<Expression>map(Read::new).toList();
            arguments.clear();
            values.forEach(value -> arguments.add(copy(value)));
        }
        List<Node.SortKey> order =
                call.function() == AggregateFunction.COLLECT ? rows.order().keys() : List.of();
        aggregations.add(
                new Node.Aggregation(call.result(), call.function(), call.distinct(), arguments, order, call.limit()));
    }

    /** An argument may be an outer variable, which the rows that stand for empty groups must not set. */
    private Variable copy(Expression value) {
        Variable copy = catalog.fresh("", Type.ANY);
        rows = rows.let(copy, value);
        return copy;
    }

    /** With no grouping key each outer row has a group, even an empty one: give it a row that every aggregate skips. */
    private void addEmptyGroups(List<Variable> outer) {
        Map<Variable, Expression> nulls = new LinkedHashMap<>();
        for (Node.Aggregation aggregation : aggregations) {
            aggregation.arguments().forEach(argument -> nulls.put(argument, Expression.NULL));
            aggregation.order().forEach(key -> nulls.put(key.variable(), Expression.NULL));
        }
        outer.forEach(nulls::remove);
        List<Variable> outputs = new ArrayList<>(outer);
        outputs.addAll(nulls.keySet());
        rows = rows.with(
                        Plan.union(List.of(rows.plan(), rows.nesting().keyRows().project(nulls)), outputs))
                .with(rows.facts().of(variable -> !outer.contains(variable)));
    }

    /** Groups come in the order of their first rows. */
    private List<Node.SortKey> orderOfFirstRows(Set<Variable> keys) {
        List<Node.SortKey> order = new ArrayList<>();
        for (Node.SortKey key : rows.order().keys()) {
            Variable first = key.variable();
            if (!keys.contains(first)) {
                first = catalog.fresh("", Type.ANY);
                aggregations.add(new Node.Aggregation(
                        first,
                        AggregateFunction.FIRST,
                        false,
                        List.of(key.variable()),
                        rows.order().keys()));
            }
            order.add(new Node.SortKey(first, key.descending()));
        }
        return order;
    }
}
