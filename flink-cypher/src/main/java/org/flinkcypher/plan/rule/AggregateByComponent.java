package org.flinkcypher.plan.rule;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.logical.UnequalValues;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates what a node can reach in either direction once for its whole component, and not once for each of its nodes.
 *
 * <pre>
 * Before: MATCH (a)-[:T*0..]-(b) WHERE p(b) WITH a, count(DISTINCT b) AS n
 * After:  MATCH (a), with its component c
 *         CALL (c) { each b of c WHERE p(b) WITH c, count(DISTINCT b) AS n }
 * </pre>
 *
 * <p>Where {@code a} is no key, a group's components are disjoint, so their counts of {@code b} add up. Under {@code a <> b}, a count is
 * that of the component less those like {@code a}.
 */
final class AggregateByComponent implements Rule {
    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        List<Clause.Let> lets = Clauses.letsFrom(clauses, index + 1);
        int end = index + 1 + lets.size();
        if (!(clauses.get(index) instanceof Clause.Match match
                && match.isPlain()
                && Rule.at(clauses, end) instanceof Clause.Aggregate aggregate
                && !aggregate.keys().isEmpty()
                && !aggregate.aggregations().isEmpty()
                && Rule.ignoresCopiesAfter(match, lets, aggregate)
                && clauses.subList(0, index).stream().noneMatch(UnwindCollected::mayGiveOrder))) {
            return Optional.empty();
        }
        for (Pattern pattern : match.patterns()) {
            StepConditions steps =
                    isWalk(pattern, match, surroundings) ? StepConditions.of(match, pattern, surroundings) : null;
            for (int far = 0; far < 2 && steps != null && steps.areOnlyReaders(0, surroundings); far++) {
                Pattern.Node near = pattern.nodes().get(1 - far);
                Optional<List<Clause>> grouped = new Walk(
                                match.withWhere(Expressions.both(
                                        Expressions.and(steps.others()), steps.atNode(near.variable()))),
                                pattern,
                                steps.asLinks(surroundings),
                                near,
                                pattern.nodes().get(far),
                                surroundings)
                        .aggregated(lets, aggregate);
                if (grouped.isPresent()) {
                    return Rule.splice(clauses, index, end + 1, grouped.get());
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isWalk(Pattern pattern, Clause.Match match, Surroundings surroundings) {
        Pattern.Hop hop = pattern.hops().size() == 1 ? pattern.hops().get(0) : null;
        return hop != null
                && hop.direction() == Pattern.Direction.BOTH
                && hop.length() != null
                && hop.length().min() <= 1
                && hop.length().max() == Pattern.Length.UNBOUNDED
                && typesOf(hop.types()) != null
                && surroundings.isBoundOnce(hop.variable())
                && match.patterns().stream()
                        .noneMatch(other -> other != pattern
                                && other.scope() == pattern.scope()
                                && !other.hops().isEmpty());
    }

    /** As {@link Clause.Components} takes them, or null for a test that is no list of names. */
    private static @Nullable Expression typesOf(LabelTest types) {
        List<LabelTest> any = types instanceof LabelTest.Any choice ? choice.operands() : List.of(types);
        return types.equals(LabelTest.NONE)
                ? Expression.NULL
                : any.stream().allMatch(LabelTest.Name.class::isInstance)
                        ? new Literal(any.stream()
                                .map(name -> ((LabelTest.Name) name).name())
                                .toList())
                        : null;
    }

    private record Walk(
            Clause.Match match,
            Pattern pattern,
            Clause.@Nullable Links links,
            Pattern.Node near,
            Pattern.Node far,
            Surroundings surroundings) {
        Optional<List<Clause>> aggregated(List<Clause.Let> lets, Clause.Aggregate aggregate) {
            Variable member = far.variable();
            Expression apart = Expressions.conjuncts(match.where()).stream()
                    .filter(this::partsEnds)
                    .findFirst()
                    .orElse(null);
            Map<Boolean, List<Expression>> ofMember = Stream.concat(
                            Expressions.conjuncts(match.where()).stream().filter(test -> !test.equals(apart)),
                            Stream.ofNullable(apart)
                                    .flatMap(test -> Expressions.children(test).stream())
                                    .filter(Property.class::isInstance)
                                    .map(side -> new Operate(Operation.IS_NOT_NULL, side)))
                    .collect(Collectors.partitioningBy(
                            test -> Expressions.variables(test).contains(member)));
            List<Expression> onMembers = Objects.requireNonNull(ofMember.get(true));
            Predicate<Expression> readsMemberAlone =
                    value -> Expressions.variables(value).equals(Set.of(member))
                            && Safety.isSafe(value)
                            && EarlyTests.isMovable(value);
            boolean isKeyed = aggregate.keys().contains(near.variable());
            boolean applies = (apart == null
                            ? Objects.requireNonNull(pattern.hops().get(0).length())
                                            .min()
                                    == 0
                            : isKeyed
                                    && aggregate.aggregations().size() == 1
                                    && counts(aggregate.aggregations().get(0), member))
                    && surroundings.isBoundOnce(member)
                    && near.variable().type().equals(Type.NODE)
                    && !aggregate.keys().contains(member)
                    && !isPinned(ofMember.getOrDefault(false, List.of()))
                    && match.patterns().stream()
                                    .flatMap(other -> other.nodes().stream())
                                    .filter(node -> node.variable().equals(member))
                                    .count()
                            == 1
                    && onMembers.stream().allMatch(readsMemberAlone.and(Safety::isSafePredicate))
                    && lets.stream()
                            .noneMatch(let -> Expressions.variables(let.value()).contains(member))
                    && aggregate.aggregations().stream()
                            .allMatch(call -> call.arguments().stream().allMatch(readsMemberAlone)
                                    && (isKeyed || addsUp(call, member)));
            if (!applies) {
                return Optional.empty();
            }
            Variable component = surroundings.variables().fresh("component", Type.NODE);
            List<Clause.Aggregation> each = aggregate.aggregations().stream()
                    .map(call -> isKeyed && apart == null
                            ? call
                            : new Clause.Aggregation(
                                    surroundings.fresh(call.result().type()),
                                    call.function(),
                                    call.distinct(),
                                    call.arguments()))
                    .toList();
            List<Clause> rewritten = new ArrayList<>(List.of(
                    new Clause.Match(
                            false,
                            match.patterns().stream()
                                    .map(other -> other == pattern ? Pattern.of(near) : other)
                                    .toList(),
                            Expressions.and(ofMember.getOrDefault(false, List.of())),
                            match.position()),
                    components(near.variable(), component)));
            rewritten.addAll(lets);
            rewritten.add(new Clause.Aggregate(
                    Stream.concat(aggregate.keys().stream(), Stream.of(component))
                            .toList(),
                    List.of()));
            Variable alike = surroundings.fresh(Type.INTEGER);
            if (apart != null) {
                rewritten.add(new Clause.Let(alike, countAlike(apart, onMembers, component)));
            }
            rewritten.add(new Clause.Call(
                    false,
                    List.of(
                            components(member, component),
                            new Clause.Match(
                                    false, List.of(Pattern.of(far)), Expressions.and(onMembers), match.position()),
                            new Clause.Aggregate(List.of(component), each)),
                    each.stream().map(Clause.Aggregation::result).toList()));
            if (apart != null) {
                Variable others = aggregate.aggregations().get(0).result();
                rewritten.add(new Clause.Let(
                        others,
                        new Operate(Operation.SUBTRACT, new Read(each.get(0).result()), new Read(alike))));
                rewritten.add(new Clause.Filter(new Operate(Operation.GREATER, new Read(others), new Literal(0L))));
            } else if (!isKeyed) {
                rewritten.add(new Clause.Aggregate(
                        aggregate.keys(),
                        IntStream.range(0, each.size())
                                .mapToObj(i -> new Clause.Aggregation(
                                        aggregate.aggregations().get(i).result(),
                                        each.get(i).function() == AggregateFunction.COUNT
                                                ? AggregateFunction.SUM
                                                : each.get(i).function(),
                                        false,
                                        List.of(new Read(each.get(i).result()))))
                                .toList()));
            }
            return Optional.of(rewritten);
        }

        /** Whether a test is {@code a <> b}, or the same of one property. */
        private boolean partsEnds(Expression test) {
            return test instanceof Operate e
                    && e.operation() == Operation.NOT_EQUAL
                    && Expressions.variables(e).equals(ImmutableSet.of(near.variable(), far.variable()))
                    && Expressions.variables(e).size() == 2
                    && (e.operands().stream().allMatch(Read.class::isInstance)
                            || UnequalValues.of(e)
                                    .filter(values -> values.partsNodes()
                                            && UnequalValues.isSimple(surroundings.typeOf(values.one())))
                                    .isPresent());
        }

        /** The members of the near node's component that fail such a test. */
        private Expression countAlike(Expression apart, List<Expression> onMembers, Variable component) {
            Variable same = surroundings.fresh(Type.NODE);
            List<Clause> members = List.of(
                    new Clause.Match(
                            false,
                            List.of(Pattern.of(far)),
                            Expressions.both(
                                    Expressions.and(onMembers),
                                    new Operate(Operation.EQUAL, Expressions.children(apart))),
                            match.position()),
                    components(far.variable(), component));
            return new Subquery(
                    Expression.SubqueryKind.COUNT,
                    Clauses.substitute(members, Map.of(far.variable(), new Read(same))),
                    Expression.TRUE,
                    null);
        }

        /** From one chosen node, a search costs less than all components do. */
        private boolean isPinned(List<Expression> conditions) {
            Expression id = new Property(new Read(near.variable()), "id");
            return conditions.stream()
                    .anyMatch(test -> test instanceof Operate e
                            && e.operation() == Operation.EQUAL
                            && e.operands().contains(id));
        }

        private Clause components(Variable node, Variable component) {
            return new Clause.Components(
                    Objects.requireNonNull(typesOf(pattern.hops().get(0).types())),
                    links,
                    node,
                    component,
                    match.position());
        }

        private static boolean addsUp(Clause.Aggregation call, Variable member) {
            return call.function() == AggregateFunction.MIN
                    || call.function() == AggregateFunction.MAX
                    || counts(call, member);
        }

        private static boolean counts(Clause.Aggregation call, Variable member) {
            return call.function() == AggregateFunction.COUNT
                    && call.arguments().equals(List.of(new Read(member)));
        }
    }
}
