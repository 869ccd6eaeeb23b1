package org.flinkcypher.plan.clause;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.cost.Estimate;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Demand;
import org.flinkcypher.plan.rows.Rows;

/**
 * Where a pattern's matches are aggregated by nothing but their hubs, reads and tests the hubs' changing properties afterwards. A change of
 * one then meets the few merged matches, and does not match the hub's part of the pattern again.
 */
final class LateHubFields {
    /** Estimates do not know how few the hubs are, and so miss the gain. They do show when a test must come first. */
    private static final double AFFORDABLE = 4;

    private LateHubFields() {}

    static Optional<Rows> plan(ClausePlanner planner, Rows input, Clause.Match match, Demand demand, Rows asWritten) {
        if (!(input.isUnit()
                && input.target().continuous()
                && input.target().fast()
                && match.hops().size() > 1
                && demand.use() != Demand.Use.ROWS
                && Safety.isSafePredicate(match.where()))) {
            return Optional.empty();
        }
        Catalog catalog = input.catalog();
        Estimate estimate = asWritten.estimate();
        Set<Variable> kinds = estimate.rareKinds();
        Set<Variable> hubs = kinds.stream().map(catalog::owner).collect(Collectors.toSet());
        Predicate<Variable> changes = field ->
                hubs.contains(catalog.owner(field)) && !kinds.contains(field) && estimate.mayChangeOften(field);
        Predicate<Expression> readsChanging =
                value -> catalog.columnsRead(value).stream().anyMatch(changes);
        Map<Boolean, List<Expression>> isLate = Expressions.conjuncts(match.where()).stream()
                .collect(Collectors.partitioningBy(test -> EarlyTests.isMovable(test)
                        && hubs.containsAll(Expressions.variables(test))
                        && readsChanging.test(test)));
        List<Expression> late = Objects.requireNonNull(isLate.get(true));
        Demand wanted = demand.and(late);
        List<Variable> read = wanted.nearest().stream()
                .flatMap(value -> Expressions.variables(value).stream())
                .filter(asWritten::has)
                .distinct()
                .toList();
        if (!hubs.containsAll(read) || wanted.nearest().stream().noneMatch(readsChanging)) {
            return Optional.empty();
        }
        Rows merged = planner.matchEarly(
                        input,
                        match.withWhere(Expressions.and(Objects.requireNonNull(isLate.get(false)))),
                        wanted.and(read.stream().<Expression>map(Read::new).toList()))
                .withoutNodeFields(changes);

        return merged.costOver(input) < AFFORDABLE * asWritten.costOver(input)
                ? Optional.of(planner.expressions().filter(merged, late))
                : Optional.empty();
    }
}
