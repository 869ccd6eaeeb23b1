package org.flinkcypher.plan.translate;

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

/** Translates aggregation and {@code DISTINCT}. */
final class Aggregates {
    private Aggregates() {}

    static void translate(Frame frame, Clause.Aggregate clause) {
        Set<Variable> keys = new LinkedHashSet<>(frame.keys);
        keys.addAll(clause.keys());
        boolean perOuterRow = clause.keys().isEmpty() && !frame.keys.isEmpty();
        List<Node.Aggregation> aggregations = new ArrayList<>();
        for (Clause.Aggregation aggregation : clause.aggregations()) {
            aggregations.add(lower(frame, aggregation, perOuterRow));
        }
        List<Variable> lists = CollectedList.note(frame, clause, aggregations, List.copyOf(keys));
        List<Variable> outer = frame.outerVariables();
        if (perOuterRow) {
            addEmptyGroups(frame, outer, aggregations);
        }
        List<Node.SortKey> order = clause.keys().isEmpty() || frame.looselyOrdered
                ? List.of()
                : orderOfFirstRows(frame, keys, aggregations);
        List<Variable> dependents = frame.plan.outputs().stream()
                .filter(variable -> !keys.contains(variable))
                .filter(variable -> outer.contains(variable) || mustBeCarried(frame, variable, keys))
                .toList();
        frame.plan = frame.plan.aggregate(new Node.Aggregate(List.copyOf(keys), dependents, aggregations));
        frame.nonNull.addAll(lists);
        frame.order = order;
        frame.looselyOrdered = false;
        frame.singleRow |= clause.keys().isEmpty();
        frame.awaitsCallers &= !clause.keys().isEmpty();
        frame.anchored |= keys.isEmpty();
    }

    /** A node's fields are looked up again, once a group; nothing else can be. */
    private static boolean mustBeCarried(Frame frame, Variable variable, Set<Variable> keys) {
        Variable owner = frame.catalog.owner(variable);
        return keys.contains(owner) && owner.type().kind() != Type.Kind.NODE;
    }

    private static Node.Aggregation lower(Frame frame, Clause.Aggregation call, boolean perOuterRow) {
        boolean counts = call.function() == AggregateFunction.COUNT;
        List<Variable> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(counts ? Lowering.identity(frame, argument) : Lowering.column(frame, argument));
        }
        if (counts && !call.distinct() && !arguments.isEmpty()) {
            Variable counted = arguments.remove(0);
            Variable presence = frame.presence.get(counted);
            if (!frame.nonNull.contains(counted)) {
                arguments.add(presence != null && frame.has(presence) ? presence : counted);
            }
        }
        if (perOuterRow) {
            List<Expression> values = arguments.isEmpty()
                    ? List.of(Expression.TRUE)
                    : arguments.stream().<Expression>map(Read::new).toList();
            arguments = values.stream().map(value -> copy(frame, value)).toList();
        }
        List<Node.SortKey> order = call.function() == AggregateFunction.COLLECT ? frame.order : List.of();
        return new Node.Aggregation(call.result(), call.function(), call.distinct(), arguments, order);
    }

    /** An argument may be an outer variable, which the rows that stand for empty groups must not set. */
    private static Variable copy(Frame frame, Expression value) {
        Variable copy = frame.catalog.fresh("", Type.ANY);
        frame.plan = frame.plan.let(copy, value);
        return copy;
    }

    /** With no grouping key each outer row has a group, even an empty one: give it a row that every aggregate skips. */
    private static void addEmptyGroups(Frame frame, List<Variable> outer, List<Node.Aggregation> aggregations) {
        Map<Variable, Expression> nulls = new LinkedHashMap<>();
        for (Node.Aggregation aggregation : aggregations) {
            aggregation.arguments().forEach(argument -> nulls.put(argument, Expression.NULL));
            aggregation.order().forEach(key -> nulls.put(key.variable(), Expression.NULL));
        }
        outer.forEach(nulls::remove);
        List<Variable> outputs = new ArrayList<>(outer);
        outputs.addAll(nulls.keySet());
        frame.plan = Plan.union(List.of(frame.plan, frame.keyRows.project(nulls)), outputs);
        frame.nonNull.removeIf(outer::contains);
        frame.tables.keySet().removeIf(outer::contains);
    }

    /** Groups come in the order of their first rows. */
    private static List<Node.SortKey> orderOfFirstRows(
            Frame frame, Set<Variable> keys, List<Node.Aggregation> aggregations) {
        List<Node.SortKey> order = new ArrayList<>();
        for (Node.SortKey key : frame.order) {
            Variable first = key.variable();
            if (!keys.contains(first)) {
                first = frame.catalog.fresh("", Type.ANY);
                aggregations.add(new Node.Aggregation(
                        first, AggregateFunction.FIRST, false, List.of(key.variable()), frame.order));
            }
            order.add(new Node.SortKey(first, key.descending()));
        }
        return order;
    }
}
