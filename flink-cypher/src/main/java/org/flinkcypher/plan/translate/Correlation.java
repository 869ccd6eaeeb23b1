package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;

/**
 * Apply: the general way to run a part of a query once for each row. The rows are forked, the inner plan runs on the
 * distinct values of what it reads, and its results are joined back. The rows themselves are computed once.
 */
final class Correlation {
    private final Frame outer;
    private final Frame inner;
    private final List<Variable> keys;

    /**
     * Forks the rows. The inner rows are keyed by ids and by one fingerprint of all other values, so that they carry a
     * list only where they read it, and never group by one.
     */
    Correlation(Frame outer, Collection<Variable> read) {
        this.outer = outer;
        Catalog catalog = outer.catalog;
        Set<Variable> ids = new LinkedHashSet<>();
        List<Expression> values = new ArrayList<>();
        for (Variable variable : read.stream().filter(outer::has).toList()) {
            if (catalog.isId(variable)) {
                ids.add(variable);
            } else if (outer.keyRows.outputs().contains(variable)) {
                ids.addAll(outer.keys);
            } else {
                CollectedList.of(outer, variable)
                        .ifPresentOrElse(list -> ids.addAll(list.keys()), () -> values.add(new Read(variable)));
            }
        }
        if (!values.isEmpty() || (ids.isEmpty() && read.stream().anyMatch(outer::has))) {
            ids.add(outer.column(new Operate(Operation.FINGERPRINT, values), "row"));
        }
        keys = ids.stream().sorted(Comparator.comparing(key -> !isId(key))).toList();
        if (keys.isEmpty()) {
            inner = Frame.unit(catalog);
            inner.callers = outer.isUnit()
                    ? outer.callers
                    : Stream.concat(outer.callers.stream(), Stream.of(outer.plan))
                            .toList();
            return;
        }
        List<Variable> carried = outer.plan.outputs().stream()
                .filter(variable -> read.contains(catalog.owner(variable)))
                .toList();
        inner = new Frame(catalog, outer.plan.distinct(keys, carried));
        inner.keys = keys;
        inner.callers = outer.awaitsCallers ? List.of() : outer.callers;
        inner.singleRow = true;
        inner.anchored = outer.anchored;
        inner.tables.putAll(outer.tables);
        outer.nonNull.stream().filter(inner::has).forEach(inner.nonNull::add);
    }

    Frame inner() {
        return inner;
    }

    /** Gives each outer row its inner rows' results or, if optional and it has none, nulls. */
    void joinRows(String details, boolean optional, Collection<Variable> results) {
        Catalog catalog = outer.catalog;
        List<Variable> brought =
                results.stream().filter(result -> !outer.has(result)).toList();
        Set<Variable> ordering =
                inner.order.stream().map(Node.SortKey::variable).collect(Collectors.toSet());
        outer.join(
                joining(details)
                        .outerIf(optional)
                        .adding(variable -> brought.contains(catalog.owner(variable)) || ordering.contains(variable)),
                inner);
        if (!inner.order.isEmpty()) {
            outer.thenOrderBy(inner.order);
            outer.looselyOrdered |= inner.looselyOrdered;
        }
        outer.singleRow &= inner.singleRow;
        outer.anchored &= inner.anchored;
    }

    /** Aggregates each outer row's inner rows. The results are null where it has none. */
    void joinAggregates(String details, List<Node.Aggregation> aggregations) {
        inner.plan = inner.plan.aggregate(new Node.Aggregate(keys, List.of(), aggregations));
        outer.join(joining(details).outerIf(true).removableIf(true), inner);
    }

    /** Tells each outer row whether it has an inner row. */
    Variable joinExistence(String details) {
        Variable exists = outer.catalog.fresh("exists", Type.BOOLEAN);
        outer.join(joining(details).exists(exists), inner);
        return exists;
    }

    private Joining joining(String details) {
        return new Joining(Node.Role.APPLY, details).on(keys, keys, !keys.isEmpty() && isId(keys.get(0)));
    }

    private boolean isId(Variable key) {
        return outer.catalog.isId(key) && outer.nonNull.contains(key);
    }
}
