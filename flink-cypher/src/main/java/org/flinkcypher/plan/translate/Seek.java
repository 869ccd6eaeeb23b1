package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.value.Equality;
import org.jspecify.annotations.Nullable;

/**
 * A way to find a node by a property, from a condition that equates the two.
 *
 * @param values what the property may equal; they read only bound variables
 * @param settled the condition, if finding the node this way fully meets it
 */
record Seek(
        Variable node,
        String key,
        List<Expression> values,
        @Nullable Expression settled) {

    /** Seeks for a node in the conditions: {@code n.k = x}, {@code n.k IN [constants]}, or an {@code OR} of such. */
    static List<Seek> find(Variable node, Conditions conditions, Frame frame) {
        return conditions.pending().stream()
                .flatMap(condition -> find(node, condition, frame).stream())
                .toList();
    }

    private static List<Seek> find(Variable node, Expression condition, Frame frame) {
        if (!(condition instanceof Operate e) || e.operands().size() < 2) {
            return List.of();
        }
        Expression left = e.operands().get(0);
        Expression right = e.operands().get(1);
        if (e.operation() == Operation.EQUAL) {
            return Stream.concat(of(node, left, List.of(right), e, frame), of(node, right, List.of(left), e, frame))
                    .toList();
        } else if (e.operation() == Operation.IN
                && right instanceof Literal list
                && list.value() instanceof List<?> items) {
            List<Expression> values =
                    items.stream().<Expression>map(Literal::new).toList();
            return of(node, left, values, e, frame).toList();
        }
        return e.operation() == Operation.OR ? inEveryAlternative(node, e.operands(), frame) : List.of();
    }

    private static Stream<Seek> of(
            Variable node, Expression property, List<Expression> values, Expression condition, Frame frame) {
        return property instanceof Property p
                        && p.target().equals(new Read(node))
                        && values.stream().allMatch(value -> isKnown(value, frame))
                ? Stream.of(new Seek(node, p.key(), values, condition))
                : Stream.empty();
    }

    private static boolean isKnown(Expression value, Frame frame) {
        return Expressions.variables(value).stream().allMatch(frame::has)
                && !Expressions.contains(
                        value,
                        part -> part instanceof Subquery || GraphAccess.isClock(part) || Safety.isRandomCall(part));
    }

    private static List<Seek> inEveryAlternative(Variable node, List<Expression> alternatives, Frame frame) {
        Map<String, List<Expression>> values = new LinkedHashMap<>();
        for (int i = 0; i < alternatives.size(); i++) {
            Map<String, List<Expression>> offered = new LinkedHashMap<>();
            find(node, new Conditions(Expressions.conjuncts(alternatives.get(i))), frame)
                    .forEach(seek -> offered.putIfAbsent(seek.key(), seek.values()));
            if (i == 0) {
                offered.keySet().forEach(key -> values.put(key, new ArrayList<>()));
            }
            values.keySet().retainAll(offered.keySet());
            values.forEach((key, all) -> all.addAll(offered.getOrDefault(key, List.of())));
        }
        return values.entrySet().stream()
                .map(entry -> new Seek(node, entry.getKey(), entry.getValue(), null))
                .toList();
    }

    boolean isConstant() {
        return values.stream().allMatch(value -> Expressions.variables(value).isEmpty());
    }

    /** A guess at how many nodes it finds. Nothing says which properties are unique, but one named id mostly is. */
    double rows(PatternGraph graph) {
        return values.size() * (key.equals("id") ? 1 : 1 + Math.sqrt(graph.rows(node)));
    }

    /** Joins each of the frame's rows with the nodes that it names. */
    void join(Frame frame, PatternGraph graph, Conditions conditions) {
        if (settled != null) {
            conditions.remove(settled);
        }
        boolean resident = frame.target().resident();
        Frame nodes = Scans.nodes(frame.catalog, node, graph.tables(node), graph.labels(node));
        if (!resident) {
            conditions.applyEarly(nodes);
        }
        Variable found = Lowering.column(nodes, new Operate(Operation.JOIN_KEY, new Property(new Read(node), key)));
        nodes.requireNonNull(found);
        Variable wanted = wanted(frame);
        frame.join(
                new Joining(Node.Role.NODE_SEEK, graph.describe(node) + " by " + key)
                        .on(List.of(wanted), List.of(found), false)
                        .sharedIf(resident),
                nodes);
        frame.singleRow = false;
        conditions.applyEarly(frame);
    }

    /** Gives each row once for each different value, so that no node is found twice. */
    private Variable wanted(Frame frame) {
        if (values.size() == 1) {
            return Lowering.column(frame, new Operate(Operation.JOIN_KEY, values.get(0)));
        }
        Set<Object> constants = new LinkedHashSet<>();
        List<Expression> earlier = new ArrayList<>();
        List<Expression> fresh = new ArrayList<>();
        for (Expression value : values) {
            if (value instanceof Literal literal) {
                constants.add(Equality.joinKey(literal.value()));
            }
        }
        Expression fixed = new Literal(new ArrayList<>(constants));
        for (Expression value : values) {
            if (!(value instanceof Literal)) {
                Expression key = new Read(Lowering.column(frame, new Operate(Operation.JOIN_KEY, value)));
                Expression seen = new Operate(Operation.ADD, fixed, new Operate(Operation.LIST, List.copyOf(earlier)));
                fresh.add(new Case(List.of(new Operate(Operation.IN, key, seen)), List.of(Expression.NULL), key));
                earlier.add(key);
            }
        }
        Variable list = frame.column(new Operate(Operation.ADD, fixed, new Operate(Operation.LIST, fresh)), "keys");
        Variable item = frame.catalog.fresh("key", Type.ANY);
        frame.plan = frame.plan.unwind(list, item, frame.catalog.fresh("", Type.INTEGER));
        return item;
    }
}
