package org.flinkcypher.plan.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;

/**
 * Aggregates the branches of a pattern apart, since at a hub their product is far larger than their sum.
 *
 * <pre>
 * Before: MATCH (a)--&gt;(m)--&gt;(b) WITH m, count(DISTINCT a) AS payers, count(DISTINCT b) AS payees
 * After:  CALL { MATCH (a)--&gt;(m)--&gt;(b) RETURN m, count(DISTINCT a) AS x, null AS y
 *                UNION ALL MATCH (a)--&gt;(m)--&gt;(b) RETURN m, null AS x, count(DISTINCT b) AS y }
 *         WITH m, max(x) AS payers, max(y) AS payees
 * </pre>
 *
 * <p>A branch is a last hop with its free end. In each copy the others are then only degrees or, where copies are ignored, only have to exist, and optional ones go. Only for the
 * clauses with which a query begins.
 */
final class AggregateEachBranch implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (index > 0 || !surroundings.isFirst(clauses.get(0))) {
            return Optional.empty();
        }
        List<Clause.Match> matches = clauses.stream()
                .takeWhile(Clause.Match.class::isInstance)
                .map(Clause.Match.class::cast)
                .toList();
        List<Clause.Let> lets = Clauses.letsFrom(clauses, matches.size());
        int end = matches.size() + lets.size();
        if (!(Rule.at(clauses, end) instanceof Clause.Aggregate aggregate
                && Clauses.expressions(clauses.subList(0, end)).stream().allMatch(EarlyTests::isMovable)
                && aggregate.aggregations().stream()
                        .allMatch(
                                call -> call.ignoresCopies() || call.function().isLinear())
                && aggregate.keys().stream().noneMatch(key -> key.type().kind() == Type.Kind.RELATIONSHIP)
                && matches.stream().allMatch(AggregateEachBranch::canCopy))) {
            return Optional.empty();
        }
        return new Split(matches, lets, aggregate, surroundings)
                .clauses()
                .flatMap(split -> Rule.splice(clauses, 0, end + 1, split));
    }

    private static boolean canCopy(Clause.Match match) {
        return match.hints().isEmpty()
                && match.hops().stream().allMatch(hop -> hop.length() == null)
                && match.patterns().stream()
                        .allMatch(pattern -> pattern.path() == null && pattern.selector() == Pattern.Selector.ALL);
    }

    /** @param branch the one whose values some aggregates read, or -1 */
    private record Share(int branch, boolean ignoresCopies) {}

    private record Split(
            List<Clause.Match> matches, List<Clause.Let> lets, Clause.Aggregate aggregate, Surroundings surroundings) {
        Optional<List<Clause>> clauses() {
            List<Set<Variable>> branches = branches();
            Map<Share, List<Clause.Aggregation>> byBranch = new LinkedHashMap<>();
            for (Clause.Aggregation call : aggregate.aggregations()) {
                Set<Variable> read = countsRows(call) ? Set.of() : inputsOf(call.arguments());
                int branch = Iterables.indexOf(branches, own -> !Collections.disjoint(own, read));
                byBranch.computeIfAbsent(new Share(branch, call.ignoresCopies()), unused -> new ArrayList<>())
                        .add(call);
            }
            if (!multiply(byBranch.keySet(), branches)) {
                return Optional.empty();
            }
            List<Clause.Aggregation> merged = aggregate.aggregations().stream()
                    .map(call -> new Clause.Aggregation(
                            call.result(), AggregateFunction.MAX, false, List.of(new Read(copy(call.result())))))
                    .toList();
            List<Variable> results = Stream.concat(
                            aggregate.keys().stream(),
                            merged.stream().map(call -> ((Read) call.arguments().get(0)).variable()))
                    .toList();
            return Optional.of(List.of(
                    new Clause.Union(
                            byBranch.values().stream().map(this::branch).toList(), results),
                    new Clause.Aggregate(aggregate.keys(), merged)));
        }

        /** Without optional hops, the search for a pattern's plan sums each branch early by itself. */
        private boolean multiply(Set<Share> shares, List<Set<Variable>> branches) {
            boolean hasOptional = matches.stream().anyMatch(Clause.Match::optional);
            if (hasOptional && !shares.stream().allMatch(Share::ignoresCopies)) {
                return branches.size() > 1 && shares.size() > 1;
            }
            long read = shares.stream()
                    .map(Share::branch)
                    .filter(branch -> branch >= 0)
                    .distinct()
                    .count();
            return read > 1 && shares.stream().anyMatch(Share::ignoresCopies);
        }

        private static boolean countsRows(Clause.Aggregation call) {
            return call.function() == AggregateFunction.COUNT
                    && !call.distinct()
                    && call.arguments().stream()
                            .allMatch(argument -> argument instanceof Read read
                                    && read.variable().type().isEntity());
        }

        /** Each last hop and its free end, unless a key reads them, or a condition or argument links them to another. */
        private List<Set<Variable>> branches() {
            List<Set<Variable>> hops = new ArrayList<>();
            for (Pattern pattern :
                    matches.stream().flatMap(match -> match.patterns().stream()).toList()) {
                for (int i = 0; i < pattern.hops().size(); i++) {
                    hops.add(ImmutableSet.of(
                            pattern.hops().get(i).variable(),
                            pattern.nodes().get(i).variable(),
                            pattern.nodes().get(i + 1).variable()));
                }
            }
            Multiset<Variable> touched = HashMultiset.create(Iterables.concat(hops));
            List<Set<Variable>> free = hops.stream()
                    .<Set<Variable>>map(hop -> Sets.filter(hop, element -> touched.count(element) == 1))
                    .filter(own -> own.size() == 2)
                    .toList();
            Set<Variable> keys = inputsOf(
                    aggregate.keys().stream().<Expression>map(Read::new).toList());
            List<Set<Variable>> links = Stream.concat(
                            matches.stream()
                                    .flatMap(match -> Expressions.conjuncts(match.where()).stream())
                                    .map(Expressions::variables),
                            aggregate.aggregations().stream().map(call -> inputsOf(call.arguments())))
                    .filter(read -> free.stream()
                                    .filter(own -> !Collections.disjoint(own, read))
                                    .count()
                            > 1)
                    .toList();
            return free.stream()
                    .filter(own -> Collections.disjoint(own, keys)
                            && links.stream().allMatch(read -> Collections.disjoint(own, read)))
                    .toList();
        }

        private Clause.Branch branch(List<Clause.Aggregation> calls) {
            List<Clause> clauses = new ArrayList<>(matches);
            clauses.addAll(lets);
            Set<Variable> needed = inputsOf(Clauses.expressions(
                    Stream.concat(lets.stream(), Stream.of(new Clause.Aggregate(aggregate.keys(), calls)))
                            .map(Clause.class::cast)
                            .toList()));
            for (int i = matches.size() - 1; i >= 0; i--) {
                Clause.Match match = matches.get(i);
                Set<Variable> added =
                        Sets.difference(Set.copyOf(match.variables()), Clauses.variables(clauses.subList(0, i)));
                if (match.optional()
                        && calls.stream().allMatch(Clause.Aggregation::ignoresCopies)
                        && Safety.isSafePredicate(match.where())
                        && Collections.disjoint(added, needed)) {
                    clauses.remove(i);
                } else {
                    needed.addAll(Clauses.variables(List.of(match)));
                }
            }
            Map<Variable, Variable> own = Maps.toMap(
                    Stream.concat(Stream.concat(matches.stream(), lets.stream()), Stream.of(aggregate))
                            .flatMap(clause -> Surroundings.boundBy(clause).stream())
                            .toList(),
                    this::copy);
            clauses.replaceAll(clause -> clause instanceof Clause.Let let
                    ? new Clause.Let(renamed(own, let.variable()), let.value())
                    : clause);
            clauses.add(new Clause.Aggregate(
                    aggregate.keys(),
                    calls.stream()
                            .map(call -> new Clause.Aggregation(
                                    renamed(own, call.result()),
                                    call.function(),
                                    call.distinct(),
                                    call.arguments(),
                                    call.limit()))
                            .toList()));
            aggregate.aggregations().stream()
                    .filter(call -> !calls.contains(call))
                    .forEach(call -> clauses.add(new Clause.Let(renamed(own, call.result()), Expression.NULL)));
            return new Clause.Branch(
                    Clauses.substitute(clauses, Maps.transformValues(own, Read::new)),
                    Stream.concat(aggregate.keys().stream(), Surroundings.boundBy(aggregate).stream())
                            .map(result -> renamed(own, result))
                            .toList());
        }

        /** The variables that some expressions read, also through the projections. */
        private Set<Variable> inputsOf(List<Expression> expressions) {
            Set<Variable> read = new HashSet<>();
            expressions.forEach(expression -> read.addAll(Expressions.variables(expression)));
            for (Clause.Let let : Lists.reverse(lets)) {
                if (read.contains(let.variable())) {
                    read.addAll(Expressions.variables(let.value()));
                }
            }
            return read;
        }

        private Variable copy(Variable variable) {
            return surroundings.variables().fresh(variable.name(), variable.type());
        }

        private static Variable renamed(Map<Variable, Variable> own, Variable variable) {
            return own.getOrDefault(variable, variable);
        }
    }
}
