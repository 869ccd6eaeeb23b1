package org.flinkcypher.plan.clause;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/**
 * Apply: the general way to run a part of a query once for each row. The rows are forked, the inner plan runs on the
 * distinct values of what it reads, and its results are joined back. The rows themselves are computed once.
 */
final class Correlation {
    private final Rows outer;
    private final Rows inner;
    private final List<Variable> keys;

    /**
     * Forks the rows. The inner rows are keyed by ids and by one fingerprint of all other values, so that they carry a list
     * only where they read it, and never group by one.
     *
     * A value that follows from those ids is left out of it, so that the inner rows keep their key when it changes.
     *
     * @param expressions all that the inner plan evaluates
     */
    Correlation(ClausePlanner planner, Rows rows, List<Expression> expressions) {
        Catalog catalog = rows.catalog();
        Set<Variable> read = new LinkedHashSet<>();
        expressions.forEach(expression -> read.addAll(Expressions.variables(expression)));
        Set<Variable> ids = new LinkedHashSet<>();
        List<Expression> values = new ArrayList<>();
        List<Variable> given =
                read.stream().filter(rows::has).filter(catalog::isId).toList();
        for (Variable variable : read.stream().filter(rows::has).toList()) {
            if (catalog.isId(variable)) {
                ids.add(variable);
            } else if (rows.nesting().keyRows().outputs().contains(variable)) {
                ids.addAll(rows.nesting().keys());
            } else if (catalog.usage().isOnlyMeasured(variable) && rows.has(catalog.length(variable))) {
                // Such a path may never have been built.
                values.add(new Read(catalog.length(variable)));
            } else if (!planner.dependencies().follows(variable, given)) {
                planner.collected()
                        .groupOf(rows, variable)
                        .ifPresentOrElse(ids::addAll, () -> values.add(new Read(variable)));
            }
        }
        if (expressions.stream().anyMatch(Safety::isRandom)) {
            // Rows that are equal must still draw values of their own.
            values.add(new Expression.Call("randomuuid"));
        }
        if (!values.isEmpty() || (ids.isEmpty() && read.stream().anyMatch(rows::has))) {
            Rows.Named fingerprint = rows.name(new Operate(Operation.FINGERPRINT, values), "row");
            outer = fingerprint.rows();
            ids.add(fingerprint.variable());
        } else {
            outer = rows;
        }
        keys = ids.stream().sorted(Comparator.comparing(key -> !isId(key))).toList();
        inner = keys.isEmpty() ? runningOnce() : forEachKey(read);
    }

    /** The rows from which the inner plan starts. */
    Rows inner() {
        return inner;
    }

    /** Gives each outer row its inner rows' results or, if optional and it has none, nulls. */
    Rows joinRows(Rows found, String details, boolean optional, Collection<Variable> results) {
        List<Variable> brought =
                results.stream().filter(result -> !outer.has(result)).toList();
        Rows.Order inside = found.order();
        Set<Variable> ordering = Set.copyOf(inside.variables());
        // The keys keep each outer row's inner rows together.
        Stream<Node.SortKey> together =
                keys.stream().filter(key -> !outer.order().singleRow()).map(key -> new Node.SortKey(key, false));
        Rows.Order order = inside.keys().isEmpty()
                ? outer.order()
                : outer.order()
                        .then(Stream.concat(together, inside.keys().stream()).toList());
        Predicate<Variable> isBrought =
                variable -> brought.contains(outer.catalog().owner(variable)) || ordering.contains(variable);
        Rows joined = outer.isUnit() && !optional
                ? outer.with(found.plan().keeping(Sets.filter(found.plan().outputs(), isBrought::test)))
                        .with(found.facts().of(isBrought))
                : outer.join(joining(details).outerIf(optional).adding(isBrought), found);
        return joined.with(new Rows.Order(
                order.keys(),
                order.loose() || (inside.loose() && outer.order().keys().isEmpty()),
                order.singleRow() && inside.singleRow()));
    }

    /** Aggregates each outer row's inner rows. The results are null where it has none. */
    Rows joinAggregates(Rows found, String details, List<Node.Aggregation> aggregations) {
        return outer.join(
                joining(details).outerIf(true).removableIf(true),
                found.with(found.plan().aggregate(new Node.Aggregate(keys, List.of(), aggregations))));
    }

    /** Tells each outer row whether it has an inner row. */
    Lowered joinExistence(Rows found) {
        Variable exists = outer.catalog().fresh("exists", Type.BOOLEAN);
        return new Lowered(outer.join(joining("exists").exists(exists), found), new Read(exists));
    }

    private Rows runningOnce() {
        Rows unit = Rows.unit(outer.catalog());
        List<Plan> callers = outer.isUnit()
                ? outer.nesting().callers()
                : Stream.concat(outer.nesting().callers().stream(), Stream.of(outer.plan()))
                        .toList();
        return unit.with(new Rows.Nesting(List.of(), unit.plan(), callers, false));
    }

    private Rows forEachKey(Collection<Variable> read) {
        List<Variable> kept = outer.plan().outputs().stream()
                .filter(variable -> read.contains(outer.catalog().owner(variable)))
                .toList();
        Plan distinct = outer.plan()
                .distinct(
                        new Node.Distinct(
                                keys,
                                Stream.concat(keys.stream(), read.stream().filter(outer::has))
                                        .distinct()
                                        .toList()),
                        kept);
        Rows.Nesting nesting = new Rows.Nesting(
                keys,
                distinct,
                outer.nesting().awaitsCallers() ? List.of() : outer.nesting().callers(),
                false);
        return new Rows(
                outer.catalog(),
                distinct,
                nesting,
                Rows.Order.SINGLE_ROW,
                outer.facts().of(distinct.outputs()::contains));
    }

    private Joining joining(String details) {
        return new Joining(Node.Role.APPLY, details).on(keys, keys, !keys.isEmpty() && isId(keys.get(0)));
    }

    private boolean isId(Variable key) {
        return outer.catalog().isId(key) && outer.facts().isNonNull(key);
    }
}
