package org.flinkcypher.plan.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.function.Limits;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Comprehension;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Reduce;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Safety;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates just what is read of a collected list, since each new item would otherwise rebuild all of it.
 *
 * <pre>
 * Before: collect(x) AS l ... size(l) ... [y IN l WHERE p(y) | f(y)] ... l[..3] ... reduce(s = 0, y IN l | s + y)
 * After:  count(x) AS n, collect(CASE WHEN p(x) THEN x END) AS k, the first 3 of collect(x) AS m, sum(x) AS t
 *         ... n ... [y IN k WHERE p(y) | f(y)] ... m[..3] ... 0 + t
 * </pre>
 *
 * <p>An item on which the condition fails is kept, so its error comes where it did before.
 */
final class ShrinkCollected implements Rule {
    private static final Map<String, AggregateFunction> EXTREMES = Map.of(
            "coll.min",
            AggregateFunction.MIN,
            "apoc.coll.min",
            AggregateFunction.MIN,
            "coll.max",
            AggregateFunction.MAX,
            "apoc.coll.max",
            AggregateFunction.MAX);

    @Override
    public Optional<List<Clause>> apply(List<Clause> clauses, int index, Surroundings surroundings) {
        if (!(clauses.get(index) instanceof Clause.Aggregate aggregate)) {
            return Optional.empty();
        }
        return aggregate.aggregations().stream()
                .filter(call -> call.function() == AggregateFunction.COLLECT && call.limit() == Long.MAX_VALUE)
                .flatMap(collect -> new Uses(aggregate, collect, surroundings).replace(clauses, index).stream())
                .findFirst();
    }

    /** How many of a list's first items an expression on it reads, or the negated number of its last, or 0. */
    static long itemsAtOneEnd(Expression use) {
        if (use instanceof Expression.Call call) {
            return call.function().equals("head") ? 1 : call.function().equals("last") ? -1 : 0;
        }
        List<Long> bounds = Expressions.children(use).stream()
                .skip(1)
                .flatMap(bound -> bound instanceof Literal literal && literal.value() instanceof Long at
                        ? Stream.of(at)
                        : Stream.empty())
                .toList();
        if (!(use instanceof Operate e && (e.operation() == Operation.INDEX || e.operation() == Operation.SLICE))
                || bounds.size() < e.operands().size() - 1) {
            return 0;
        }
        long first = bounds.get(0);
        long last = bounds.get(bounds.size() - 1);
        if (first < 0) {
            return first > Integer.MIN_VALUE && (last < 0 || last == Long.MAX_VALUE) ? first : 0;
        }
        return last >= 0 && last < Integer.MAX_VALUE ? last + 1 : 0;
    }

    private record Uses(
            Clause.Aggregate aggregate,
            Clause.Aggregation collect,
            Surroundings surroundings,
            List<Clause.Aggregation> smaller,
            List<Expression> replaced) {
        Uses(Clause.Aggregate aggregate, Clause.Aggregation collect, Surroundings surroundings) {
            this(aggregate, collect, surroundings, new ArrayList<>(), new ArrayList<>());
        }

        /** Only if the list itself is then read nowhere, and no later aggregate or limit would lack the new variables. */
        Optional<List<Clause>> replace(List<Clause> clauses, int index) {
            int end = index
                    + 1
                    + (int) clauses.stream()
                            .skip(index + 1L)
                            .takeWhile(clause -> !(clause instanceof Clause.Aggregate))
                            .count();
            end = Math.min(end + 1, clauses.size());
            List<Clause> rest = new ArrayList<>(Clauses.mapExpressions(clauses.subList(index + 1, end), this::replace));
            if (replaced.isEmpty() || replaced.size() < surroundings.reads(collect.result())) {
                return Optional.empty();
            }
            rest.add(
                    0,
                    new Clause.Aggregate(
                            aggregate.keys(),
                            Stream.concat(
                                            aggregate.aggregations().stream().filter(other -> other != collect),
                                            smaller.stream())
                                    .toList()));
            return Rule.splice(clauses, index, end, rest);
        }

        private Expression replace(Expression use) {
            Expression shrunk = shrink(use);
            if (shrunk == null) {
                return use instanceof Subquery ? use : Expressions.mapChildren(use, this::replace);
            }
            replaced.add(use);
            return shrunk;
        }

        /** Null unless it reads the list, and needs less than all of it. */
        private @Nullable Expression shrink(Expression use) {
            Expression item = collect.arguments().get(0);
            Expression list = new Read(collect.result());
            Expression first = Expressions.children(use).stream().findFirst().orElse(Expression.NULL);
            if (use instanceof Expression.Call call && call.function().equals("size")) {
                if (first.equals(list)) {
                    return add(AggregateFunction.COUNT, item, Long.MAX_VALUE);
                } else if (first instanceof Comprehension kept
                        && kept.list().equals(list)
                        && kept.result().equals(new Read(kept.item()))
                        && Safety.isSafePredicate(kept.filter())
                        && canTest(kept.item(), kept.filter(), true)) {
                    Expression counted = isEntity(item) ? new Expression.Call("id", item) : item;
                    return add(AggregateFunction.COUNT, onlyIf(kept.item(), kept.filter(), counted), Long.MAX_VALUE);
                }
            } else if (use instanceof Expression.Call call
                    && first.equals(list)
                    && EXTREMES.containsKey(call.function())) {
                return add(Objects.requireNonNull(EXTREMES.get(call.function())), item, Long.MAX_VALUE);
            } else if (first.equals(list) && itemsAtOneEnd(use) != 0) {
                Expression few = add(AggregateFunction.COLLECT, item, itemsAtOneEnd(use));
                return Expressions.mapChildren(use, operand -> operand.equals(list) ? few : operand);
            } else if (use instanceof Comprehension kept
                    && first.equals(list)
                    && !kept.filter().equals(Expression.TRUE)
                    && canTest(kept.item(), kept.filter(), false)) {
                Expression fewer = add(
                        AggregateFunction.COLLECT,
                        onlyIf(kept.item(), EarlyTests.mayHold(kept.filter()), item),
                        Limits.ITEMS + 1L);
                return new Comprehension(kept.item(), fewer, kept.filter(), kept.result());
            } else if (use instanceof Quantified test
                    && test.list().equals(list)
                    && test.quantifier() != Quantifier.SINGLE
                    && Safety.isSafePredicate(test.predicate())
                    && canTest(test.item(), test.predicate(), true)) {
                return onVerdicts(test);
            } else if (use instanceof Reduce fold && fold.list().equals(list)) {
                return sum(fold);
            }
            return null;
        }

        /** The items give at most three different verdicts. Each is collected in a list of its own, since it may be null. */
        private Expression onVerdicts(Quantified test) {
            Expression item = collect.arguments().get(0);
            Expression verdict =
                    new Operate(Operation.LIST, Expressions.substitute(test.predicate(), Map.of(test.item(), item)));
            Expression ofItem =
                    new Case(List.of(new Operate(Operation.IS_NOT_NULL, item)), List.of(verdict), Expression.NULL);
            Variable each = surroundings.fresh(Type.listOf(Type.BOOLEAN));
            Variable verdicts = surroundings.fresh(Type.listOf(each.type()));
            smaller.add(new Clause.Aggregation(verdicts, AggregateFunction.COLLECT, true, List.of(ofItem)));
            return new Quantified(
                    test.quantifier(),
                    each,
                    new Read(verdicts),
                    new Operate(Operation.INDEX, new Read(each), new Literal(0L)));
        }

        /** For a fold that adds up the items, or a property of each. Only with integers does the order of the list make no difference. */
        private @Nullable Expression sum(Reduce fold) {
            Expression item = collect.arguments().get(0);
            if (!(fold.initial() instanceof Literal initial
                    && initial.value() instanceof Long
                    && fold.step() instanceof Operate step
                    && step.operation() == Operation.ADD)) {
                return null;
            }
            int place = step.operands().indexOf(new Read(fold.accumulator()));
            Expression term = step.operands().get(place == 0 ? 1 : 0);
            boolean isItem = term.equals(new Read(fold.item()));
            boolean isProperty = term instanceof Expression.Property property
                    && property.target().equals(new Read(fold.item()))
                    && isEntity(item)
                    && !collect.distinct();
            Expression added = Expressions.substitute(term, Map.of(fold.item(), item));
            if (place < 0
                    || !(isItem || isProperty)
                    || surroundings.typeOf(added).kind() != Type.Kind.INTEGER
                    || Safety.isRandom(added)) {
                return null;
            }
            Expression total = new Operate(Operation.ADD, initial, add(AggregateFunction.SUM, added, Long.MAX_VALUE));
            if (isItem) {
                return total;
            }
            Expression hasNoNull = new Operate(
                    Operation.EQUAL,
                    add(AggregateFunction.COUNT, item, Long.MAX_VALUE),
                    add(AggregateFunction.COUNT, added, Long.MAX_VALUE));
            return new Case(List.of(hasNoNull), List.of(total), Expression.NULL);
        }

        private static boolean isEntity(Expression value) {
            return value instanceof Read read && read.variable().type().isEntity();
        }

        /** Equal entities are identical, so a test of each copy agrees with one of the list's own. */
        private boolean canTest(Variable item, Expression test, boolean counts) {
            Expression collected = collect.arguments().get(0);
            return (isEntity(collected)
                            || (!collect.distinct() && Safety.isSafe(collected) && EarlyTests.isMovable(collected)))
                    // A pattern can match only a variable.
                    && (collected instanceof Read || !Expressions.contains(test, Subquery.class::isInstance))
                    && (counts ? !Safety.isRandom(test) : EarlyTests.isMovable(test))
                    && Expressions.variables(test).stream()
                            .allMatch(read -> read.equals(item)
                                    || (read.type().isEntity()
                                            && (aggregate.keys().contains(read)
                                                    || (counts
                                                            && read.name().isEmpty()
                                                            && surroundings.reads(read) == 1))));
        }

        private Expression onlyIf(Variable item, Expression test, Expression value) {
            Expression collected = collect.arguments().get(0);
            return new Case(
                    List.of(Expressions.substitute(test, Map.of(item, collected))), List.of(value), Expression.NULL);
        }

        private Expression add(AggregateFunction function, Expression argument, long limit) {
            Variable result = function == AggregateFunction.COLLECT
                    ? surroundings
                            .variables()
                            .fresh(collect.result().name(), collect.result().type())
                    : surroundings.fresh(
                            EXTREMES.containsValue(function)
                                    ? collect.result().type().item()
                                    : Type.INTEGER);
            smaller.add(new Clause.Aggregation(result, function, collect.distinct(), List.of(argument), limit));
            return new Read(result);
        }
    }
}
