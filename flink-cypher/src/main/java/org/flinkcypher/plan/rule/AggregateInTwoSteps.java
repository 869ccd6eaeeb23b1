package org.flinkcypher.plan.rule;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;

/**
 * Aggregates first by the groups of an earlier aggregate whose value is one of the keys, which lets {@link AggregateBeforeCarrying} apply.
 *
 * <pre>
 * Before: WITH m, avg(x) AS usual MATCH pattern RETURN m.id, round(usual), count(*)
 * After:  WITH m, avg(x) AS usual MATCH pattern WITH m, usual, count(*) AS n RETURN m.id, round(usual), sum(n)
 * </pre>
 */
final class AggregateInTwoSteps implements Rule {
    private static final Map<AggregateFunction, AggregateFunction> SECOND_STEPS = Map.of(
            AggregateFunction.COUNT, AggregateFunction.SUM,
            AggregateFunction.SUM, AggregateFunction.SUM,
            AggregateFunction.MIN, AggregateFunction.MIN,
            AggregateFunction.MAX, AggregateFunction.MAX);

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        int start = Rule.endOfRowWise(clauses, index + 1);
        List<Clause.Let> lets = Clauses.letsFrom(clauses, start + 1);
        int end = start + 1 + lets.size();
        if (!(clauses.get(index) instanceof Clause.Aggregate earlier
                && Rule.at(clauses, start) instanceof Clause.Match match
                && Rule.at(clauses, end) instanceof Clause.Aggregate later
                && Clauses.expressions(clauses.subList(start, end + 1)).stream().noneMatch(Safety::isRandom)
                && later.aggregations().stream().allMatch(call -> canSplit(call, surroundings)))) {
            return Optional.empty();
        }
        Set<Variable> values = Rule.boundBy(clauses.subList(index, start));
        Set<Variable> ofGroup = Sets.union(values, ImmutableSet.copyOf(earlier.keys()));
        List<Clause.Let> late = lets.stream()
                .filter(let -> ofGroup.containsAll(Expressions.variables(let.value()))
                        && later.keys().contains(let.variable())
                        && UnrollFixedLength.reads(let.variable(), clauses.subList(start, end + 1)) == 1)
                .toList();
        List<Variable> keys = Streams.concat(
                        earlier.keys().stream(),
                        later.keys().stream().filter(key -> !Rule.boundBy(late).contains(key)),
                        late.stream().flatMap(let -> Expressions.variables(let.value()).stream()))
                .distinct()
                .toList();
        if (Collections.disjoint(keys, values) || later.keys().containsAll(keys)) {
            return Optional.empty();
        }
        List<Clause.Aggregation> firsts = new ArrayList<>();
        List<Clause.Aggregation> seconds = new ArrayList<>();
        for (Clause.Aggregation call : later.aggregations()) {
            Variable part = surroundings.fresh(call.result().type());
            firsts.add(new Clause.Aggregation(part, call.function(), false, call.arguments()));
            seconds.add(new Clause.Aggregation(
                    call.result(),
                    Objects.requireNonNull(SECOND_STEPS.get(call.function())),
                    false,
                    List.of(new Read(part))));
        }
        return Rule.splice(
                clauses,
                start,
                end + 1,
                ImmutableList.<Clause>builder()
                        .add(match)
                        .addAll(lets.stream().filter(let -> !late.contains(let)).toList())
                        .add(new Clause.Aggregate(keys, firsts))
                        .addAll(late)
                        .add(new Clause.Aggregate(later.keys(), seconds))
                        .build());
    }

    /** Floats would be rounded twice, and the sum of no durations is a number. */
    private static boolean canSplit(Clause.Aggregation call, Surroundings surroundings) {
        return !call.distinct()
                && SECOND_STEPS.containsKey(call.function())
                && (call.function() != AggregateFunction.SUM
                        || Set.of(Type.Kind.INTEGER, Type.Kind.DECIMAL)
                                .contains(surroundings
                                        .typeOf(call.arguments().get(0))
                                        .kind()));
    }
}
