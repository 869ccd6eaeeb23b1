package org.flinkcypher.plan.rule;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.jspecify.annotations.Nullable;

/** Rewrites clauses around one of them into others that give the same rows. */
interface Rule {
    /** The new clauses, if the rule applies to the one at {@code index}. */
    Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings);

    /** The clauses with those from {@code from} up to {@code to} replaced. */
    static Optional<List<Clause>> splice(List<Clause> clauses, int from, int to, List<? extends Clause> replacement) {
        return Optional.of(ImmutableList.<Clause>builder()
                .addAll(clauses.subList(0, from))
                .addAll(replacement)
                .addAll(clauses.subList(to, clauses.size()))
                .build());
    }

    /** The index of the first clause from one on that is neither a projection nor a filter. */
    static int endOfRowWise(List<Clause> clauses, int from) {
        return from
                + (int) clauses.stream()
                        .skip(from)
                        .takeWhile(Clauses::isRowWise)
                        .count();
    }

    /** The variables that some clauses give a value. */
    static Set<Variable> boundBy(List<? extends Clause> clauses) {
        return clauses.stream()
                .flatMap(clause ->
                        (clause instanceof Clause.Call call ? call.results() : Surroundings.boundBy(clause)).stream())
                .collect(Collectors.toSet());
    }

    /** As {@link #endOfRowWise}, and past any {@code MATCH} too. */
    static int endOfMatching(List<Clause> clauses, int from) {
        return from
                + (int) clauses.stream()
                        .skip(from)
                        .takeWhile(clause -> Clauses.isRowWise(clause) || clause instanceof Clause.Match)
                        .count();
    }

    /** Whether a pattern's rows go, through plain projections, to an aggregate to which only their existence matters. */
    static boolean ignoresCopiesAfter(Clause.Match match, List<Clause.Let> lets, @Nullable Clause next) {
        return next instanceof Clause.Aggregate aggregate
                && aggregate.aggregations().stream().allMatch(Clause.Aggregation::ignoresCopies)
                && !Safety.isRandom(match.where())
                && lets.stream().allMatch(let -> EarlyTests.isMovable(let.value()));
    }

    /** The clause at an index, or null past the end. */
    static @Nullable Clause at(List<Clause> clauses, int index) {
        return index < clauses.size() ? clauses.get(index) : null;
    }
}
