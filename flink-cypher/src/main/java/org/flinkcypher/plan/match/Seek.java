package org.flinkcypher.plan.match;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.value.Equality;
import org.jspecify.annotations.Nullable;

/**
 * A way to find a node by a property, from a condition that equates the two.
 *
 * @param values what the property may equal
 * @param settled the condition, if finding the node this way fully meets it
 */
record Seek(
        Variable node,
        String key,
        List<Expression> values,
        @Nullable Condition settled) {
    /** The seeks for a part that is one node, from the rows of another. Constants are sought only in a resident graph. */
    static List<Seek> all(Matching matching, Part rows, Part nodes) {
        Variable node = nodes.covered().size() == 1 ? Iterables.getOnlyElement(nodes.covered()) : null;
        if (node == null || !matching.graph().nodes().contains(node)) {
            return List.of();
        }
        return find(
                        node,
                        rows.pending(),
                        value -> Expressions.variables(value).stream().allMatch(rows::has)
                                && matching.catalog().columnsRead(value).stream()
                                        .allMatch(column -> matching.offers(rows, column)))
                .filter(seek -> !seek.isConstant() || (matching.target().resident() && nodes.isBare()))
                .toList();
    }

    /** Finds {@code n.k = x}, {@code n.k IN [constants]}, or an {@code OR} of such, where the values are known. */
    static Stream<Seek> find(Variable node, Collection<Condition> conditions, Predicate<Expression> isKnown) {
        return conditions.stream()
                .filter(condition -> condition.variables().contains(node))
                .flatMap(condition -> find(
                        node,
                        condition.test(),
                        condition,
                        value -> EarlyTests.isMovable(value) && isKnown.test(value)));
    }

    private static Stream<Seek> find(
            Variable node, Expression test, @Nullable Condition whole, Predicate<Expression> isKnown) {
        if (!(test instanceof Operate e) || e.operands().size() < 2) {
            return Stream.empty();
        }
        Expression left = e.operands().get(0);
        Expression right = e.operands().get(1);
        if (e.operation() == Operation.EQUAL) {
            return Stream.concat(
                    of(node, left, List.of(right), whole, isKnown), of(node, right, List.of(left), whole, isKnown));
        } else if (e.operation() == Operation.IN
                && right instanceof Literal list
                && list.value() instanceof List<?> items) {
            return of(node, left, items.stream().<Expression>map(Literal::new).toList(), whole, isKnown);
        }
        return e.operation() == Operation.OR ? inEveryAlternative(node, e.operands(), isKnown) : Stream.empty();
    }

    private static Stream<Seek> of(
            Variable node,
            Expression property,
            List<Expression> values,
            @Nullable Condition whole,
            Predicate<Expression> isKnown) {
        return property instanceof Property p
                        && p.target().equals(new Read(node))
                        && values.stream().allMatch(isKnown)
                ? Stream.of(new Seek(node, p.key(), values, whole != null && whole.failure() == null ? whole : null))
                : Stream.empty();
    }

    private static Stream<Seek> inEveryAlternative(
            Variable node, List<Expression> alternatives, Predicate<Expression> isKnown) {
        Map<String, List<Expression>> values = new LinkedHashMap<>();
        for (int i = 0; i < alternatives.size(); i++) {
            Map<String, List<Expression>> offered = new LinkedHashMap<>();
            Expressions.conjuncts(alternatives.get(i)).stream()
                    .flatMap(test -> find(node, test, null, isKnown))
                    .forEach(seek -> offered.putIfAbsent(seek.key(), seek.values()));
            if (i == 0) {
                offered.keySet().forEach(key -> values.put(key, new ArrayList<>()));
            }
            values.keySet().retainAll(offered.keySet());
            values.forEach((key, all) -> all.addAll(offered.getOrDefault(key, List.of())));
        }
        return values.entrySet().stream().map(entry -> new Seek(node, entry.getKey(), entry.getValue(), null));
    }

    private boolean isConstant() {
        return values.stream().allMatch(value -> Expressions.variables(value).isEmpty());
    }

    /**
     * Joins each row with the nodes that it names. A row whose value cannot be computed meets every node, so that the
     * condition raises its error if, and only if, the rest of the pattern matches.
     */
    Part join(Matching matching, Part rows, Part nodes) {
        if (values.stream().allMatch(Safety::isSafe)) {
            return joinByKey(matching, rows, nodes);
        }
        Lowered attempt = Entities.lower(rows.rows(), new Operate(Operation.LIST, values));
        Rows.Named failure = attempt.rows().name(EarlyTests.failureOf(attempt.value(), List.of()), "");
        Part sound = rows.with(failure.rows()
                .with(failure.rows().plan().filter(new Operate(Operation.IS_NULL, new Read(failure.variable())), 1)));
        Part failed = rows.with(failure.rows()
                .with(failure.rows()
                        .plan()
                        .filter(new Operate(Operation.IS_NOT_NULL, new Read(failure.variable())), 0)));
        Seek tolerant = new Seek(
                node,
                key,
                values.stream()
                        .map(value -> Safety.isSafe(value) ? value : new Operate(Operation.TRY, value, Expression.NULL))
                        .toList(),
                null);
        return Part.union(List.of(
                tolerant.joinByKey(matching, sound, nodes),
                Joins.join(
                        failed,
                        new Joining(Node.Role.JOIN, "rows whose key fails")
                                .sharedIf(nodes.isBare() && matching.target().resident()),
                        nodes)));
    }

    private Part joinByKey(Matching matching, Part rows, Part nodes) {
        Rows.Named found = Joins.joinKey(nodes, new Property(new Read(node), key));
        Rows.Named wanted = values.size() == 1 ? Joins.joinKey(rows, values.get(0)) : eachValueOnce(rows);
        return Joins.join(
                rows.having(settled == null ? List.of() : List.of(settled), wanted.rows()),
                new Joining(Node.Role.NODE_SEEK, matching.graph().describe(node) + " by " + key)
                        .on(List.of(wanted.variable()), List.of(found.variable()), false)
                        .sharedIf(nodes.isBare() && matching.target().resident()),
                nodes.with(found.rows().withoutNull(found.variable())));
    }

    /** Gives each row once for each different value, so that no node is found twice. */
    private Rows.Named eachValueOnce(Part part) {
        Set<Object> constants = new LinkedHashSet<>();
        values.stream()
                .filter(Literal.class::isInstance)
                .forEach(value -> constants.add(Equality.joinKey(((Literal) value).value())));
        Expression fixed = new Literal(new ArrayList<>(constants));
        List<Expression> earlier = new ArrayList<>();
        List<Expression> fresh = new ArrayList<>();
        Part rows = part;
        for (Expression value : values) {
            if (!(value instanceof Literal)) {
                Rows.Named named = Joins.joinKey(rows, value);
                Expression wanted = new Read(named.variable());
                Expression seen = new Operate(Operation.ADD, fixed, new Operate(Operation.LIST, List.copyOf(earlier)));
                fresh.add(new Case(List.of(new Operate(Operation.IN, wanted, seen)), List.of(Expression.NULL), wanted));
                earlier.add(wanted);
                rows = rows.with(named.rows());
            }
        }
        Rows.Named list = rows.rows()
                .name(
                        fresh.isEmpty() ? fixed : new Operate(Operation.ADD, fixed, new Operate(Operation.LIST, fresh)),
                        "keys");
        Catalog catalog = list.rows().catalog();
        Variable item = catalog.fresh("key", Type.ANY);
        return new Rows.Named(
                list.rows().with(list.rows().plan().unwind(list.variable(), item, catalog.fresh("", Type.INTEGER))),
                item);
    }
}
