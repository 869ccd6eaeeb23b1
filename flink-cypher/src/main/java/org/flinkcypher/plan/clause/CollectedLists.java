package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flinkcypher.function.ValueTypes;
import org.flinkcypher.ir.AggregateFunction;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.logical.UnequalValues;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Facts;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Where the lists that {@code collect} has made came from. One new item replays every row that carries a list, so such rows
 * are told apart by the list's group, and {@code IN} and {@code UNWIND} become joins with the rows that were collected.
 */
final class CollectedLists {
    private final Map<Variable, Source> sources = new HashMap<>();

    /**
     * @param keys the group, all of them ids
     * @param item in {@code rows}, the id of a node or else the value that was collected
     */
    record Source(Rows rows, List<Variable> keys, Variable item, boolean ofNodes, boolean distinct) {}

    /** Records the lists that an aggregate is about to make of the rows, and gives their variables. */
    List<Variable> note(Rows rows, Clause.Aggregate clause, List<Node.Aggregation> lowered, List<Variable> keys) {
        List<Variable> lists = new ArrayList<>();
        for (int i = 0; i < lowered.size() && clause.keys().stream().allMatch(rows.catalog()::isId); i++) {
            Clause.Aggregation call = clause.aggregations().get(i);
            if (call.function() == AggregateFunction.COLLECT && call.limit() == Long.MAX_VALUE) {
                Variable node = nodeId(rows, call.arguments().get(0));
                sources.put(
                        call.result(),
                        new Source(
                                rows,
                                keys,
                                node != null ? node : lowered.get(i).arguments().get(0),
                                node != null,
                                call.distinct()));
                lists.add(call.result());
            }
        }
        return lists;
    }

    /** The group of a collected list, if the rows still have it. */
    Optional<List<Variable>> groupOf(Rows rows, Variable list) {
        return of(rows, list).map(Source::keys);
    }

    /** Whether a conjunct looks for something in a collected list. */
    boolean isSearchedBy(Rows rows, Expression conjunct) {
        return searched(rows, conjunct).isPresent()
                || operands(conjunct).stream().anyMatch(operand -> isSearchedBy(rows, operand));
    }

    private Optional<Source> searched(Rows rows, Expression expression) {
        return rows.target().fast()
                        && expression instanceof Operate in
                        && in.operation() == Operation.IN
                        && in.operands().get(1) instanceof Read list
                ? of(rows, list.variable())
                : Optional.empty();
    }

    /** Only these are evaluated once for each row. */
    private static List<Expression> operands(Expression expression) {
        return expression instanceof Operate
                        || expression instanceof Expression.Case
                        || expression instanceof Expression.Call
                ? Expressions.children(expression)
                : List.of();
    }

    /**
     * Plans each {@code x IN list} in an expression.
     *
     * @param isFilter whether null does as well as false
     */
    Lowered withSemiJoins(Rows input, Expression expression, boolean isFilter) {
        if (!isSearchedBy(input, expression)) {
            return new Lowered(input, expression);
        }
        Source source = searched(input, expression).orElse(null);
        if (source != null) {
            return semiJoin(input, source, (Operate) expression, isFilter);
        }
        boolean isLogic =
                expression instanceof Operate e && (e.operation() == Operation.AND || e.operation() == Operation.OR);
        Rows rows = input;
        Map<Expression, Expression> planned = new HashMap<>();
        for (Expression operand : operands(expression)) {
            // A false operand could hide the error of another, or cause one to be evaluated.
            Lowered lowered = withSemiJoins(rows, operand, isFilter && isLogic && Safety.isSafe(expression));
            rows = lowered.rows();
            planned.put(operand, lowered.value());
        }
        return new Lowered(
                rows, Expressions.mapChildren(expression, operand -> planned.getOrDefault(operand, operand)));
    }

    private static Lowered semiJoin(Rows rows, Source source, Operate in, boolean isFilter) {
        Expression value = in.operands().get(0);
        Expression list = in.operands().get(1);
        Variable node = nodeId(rows, value);
        if (!Safety.isSafePredicate(in)
                || !EarlyTests.isMovable(in)
                || (source.ofNodes() && (node == null || !rows.facts().isNonNull(node)))) {
            return new Lowered(rows, in);
        }
        return isFilter || source.ofNodes()
                ? contains(rows, source, value, list)
                : containsOrUnknown(rows, source, value, list);
    }

    /** Where a list came from, if the rows still have its group. */
    Optional<Source> of(Rows rows, Variable list) {
        return Optional.ofNullable(sources.get(list))
                .filter(found ->
                        rows.facts().isNonNull(list) && found.keys().stream().allMatch(rows::has));
    }

    private static Lowered contains(Rows rows, Source source, Expression value, Expression list) {
        Expression item = new Read(source.item());
        Rows.Named held = Rows.of(rows.catalog(), source.rows().plan(), Facts.NONE)
                .name(source.ofNodes() ? item : new Operate(Operation.JOIN_KEY, item), "");
        Rows.Named sought = source.ofNodes()
                ? rows.name(value, "")
                : Entities.lower(rows, new Operate(Operation.JOIN_KEY, value)).named("");
        Variable found = rows.catalog().fresh("found", Type.BOOLEAN);
        Joining joining = new Joining(Node.Role.JOIN, "in " + ExpressionText.of(list))
                .on(sought.before(source.keys()), held.before(source.keys()), source.ofNodes())
                .exists(found);
        return new Lowered(sought.rows().join(joining, held.rows().withoutNull(held.variable())), new Read(found));
    }

    /** Only null, lists and maps can make {@code IN} null. Those meet the items that are lists or maps, and one number for all others. */
    private static Lowered containsOrUnknown(Rows input, Source source, Expression value, Expression list) {
        Rows.Named sought = Entities.lower(input, value).named("");
        Expression read = new Read(sought.variable());
        Expression isOpen =
                new Operate(Operation.HAS_TYPE, read, new Expression.Literal(List.of(ValueTypes.NULL, "LIST", "MAP")));
        Rows rows = sought.rows();
        Lowered certain =
                contains(rows.with(rows.plan().filter(new Operate(Operation.NOT, isOpen), 1)), source, read, list);
        Expression each = new Read(source.item());
        Variable item = rows.catalog().fresh("", Type.ANY);
        Variable items = rows.catalog().fresh("items", Type.listOf(Type.ANY));
        Plan few = source.rows()
                .withoutNull(source.item())
                .plan()
                .let(
                        item,
                        new Expression.Case(
                                List.of(UnequalValues.isNested(each)), List.of(each), new Expression.Literal(0L)))
                .aggregate(new Node.Aggregate(
                        source.keys(),
                        List.of(),
                        List.of(new Node.Aggregation(
                                items, AggregateFunction.COLLECT, true, List.of(item), List.of()))));
        Plan open = new Joining(Node.Role.JOIN, "unknown in " + ExpressionText.of(list))
                .on(source.keys(), source.keys(), false)
                .outerIf(true)
                .adding(items::equals)
                .of(rows.plan().filter(isOpen, 0), few);
        Expression amongFew = new Operate(
                Operation.IN,
                read,
                new Expression.Call("coalesce", new Read(items), new Expression.Literal(List.of())));
        Variable found = rows.catalog().fresh("found", Type.BOOLEAN);
        return new Lowered(
                rows.with(Plan.union(
                        List.of(certain.as(found).plan(), open.let(found, amongFew)),
                        Stream.concat(rows.plan().outputs().stream(), Stream.of(found))
                                .toList())),
                new Read(found));
    }

    private static @Nullable Variable nodeId(Rows rows, Expression expression) {
        return expression instanceof Read read
                        && read.variable().type().kind() == Type.Kind.NODE
                        && rows.catalog().isId(read.variable())
                ? read.variable()
                : null;
    }
}
