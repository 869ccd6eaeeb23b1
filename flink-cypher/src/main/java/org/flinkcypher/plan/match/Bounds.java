package org.flinkcypher.plan.match;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.value.DurationValue;

/**
 * How far apart the properties of a match can lie, such as the times of its hops. From {@code a < b}, {@code b < c} and
 * {@code c - a < d} it follows that {@code b} is at most {@code d} above {@code a}, which limits the first two hops too.
 *
 * <p>Bounds hold among {@link Magnitudes}, and are never negative, which keeps them true for values of any kind.
 */
final class Bounds {
    private static final int MOST_PROPERTIES = 32;
    private static final double HOUR = 3_600_000;
    /** A zone's offset moves by less than this. */
    private static final double OFFSET_CHANGE = 26 * HOUR;

    /** For two properties, how far the first can lie above the second. */
    private final Table<Expression, Expression, Double> above =
            Tables.newCustomTable(new LinkedHashMap<>(), LinkedHashMap::new);

    private Bounds() {}

    /** For each two properties of neighbouring elements that must lie in a window, a test of both its sides. */
    static List<Expression> windows(List<Condition> conditions, PatternGraph graph) {
        Bounds bounds = new Bounds();
        conditions.stream().filter(Condition::isMovable).forEach(condition -> bounds.add(condition.test()));
        bounds.close();
        List<Expression> tests = new ArrayList<>();
        bounds.above
                .rowMap()
                .forEach((upper, row) -> row.forEach((lower, distance) -> {
                    Double back = bounds.above.get(lower, upper);
                    if (back != null && distance + back > 0 && areNeighbours(owner(upper), owner(lower), graph)) {
                        tests.add(new Operate(Operation.AT_MOST_ABOVE, upper, lower, new Literal(distance)));
                    }
                }));
        return tests;
    }

    /** An element of the earlier rows counts as next to all. */
    private static boolean areNeighbours(Variable one, Variable other, PatternGraph graph) {
        Set<Variable> these = nodesOf(one, graph);
        Set<Variable> those = nodesOf(other, graph);
        return !one.equals(other) && (these.isEmpty() || those.isEmpty() || !Collections.disjoint(these, those));
    }

    private static Set<Variable> nodesOf(Variable element, PatternGraph graph) {
        return graph.hops().stream()
                .filter(hop -> hop.variable().equals(element) || hop.touches(element))
                .flatMap(hop -> hop.ends().stream())
                .collect(Collectors.toSet());
    }

    private static Variable owner(Expression property) {
        return Expressions.variables(property).iterator().next();
    }

    private void add(Expression test) {
        if (!(test instanceof Operate e)) {
            return;
        }
        List<Expression> sides = e.operands();
        switch (e.operation()) {
            case TRY -> Expressions.conjuncts(sides.get(0)).forEach(this::add);
            case LESS, LESS_OR_EQUAL -> addAtMost(sides.get(0), sides.get(1));
            case GREATER, GREATER_OR_EQUAL -> addAtMost(sides.get(1), sides.get(0));
            case EQUAL -> addSameQuotient(sides.get(0), sides.get(1));
            default -> {}
        }
    }

    /** As in {@code a.at / 3600000 = b.at / 3600000}. Integers are rounded towards 0, so those of the quotient 0 lie furthest apart. */
    private void addSameQuotient(Expression one, Expression other) {
        if (one instanceof Operate a
                && other instanceof Operate b
                && a.operation() == Operation.DIVIDE
                && b.operation() == Operation.DIVIDE
                && a.operands().get(1).equals(b.operands().get(1))
                && numberIn(a.operands().get(1)) > 0) {
            Expression difference = new Operate(
                    Operation.SUBTRACT, a.operands().get(0), b.operands().get(0));
            addAtMost(
                    new Expression.Call("abs", difference),
                    new Literal(2 * numberIn(a.operands().get(1))));
        }
    }

    private void addAtMost(Expression lower, Expression upper) {
        if (lower instanceof Expression.Call abs
                && abs.function().equals("abs")
                && abs.arguments().get(0) instanceof Operate difference
                && difference.operation() == Operation.SUBTRACT) {
            addAtMost(difference, upper);
            addAtMost(new Operate(Operation.SUBTRACT, Lists.reverse(difference.operands())), upper);
            return;
        }
        if (lower instanceof Operate quotient
                && quotient.operation() == Operation.DIVIDE
                && numberIn(quotient.operands().get(1)) > 0
                && numberIn(upper) >= 0) {
            // A division of integers rounds down.
            addAtMost(
                    quotient.operands().get(0),
                    new Literal(
                            (numberIn(upper) + 1) * numberIn(quotient.operands().get(1))));
            return;
        }
        Sum sum = new Sum();
        if (sum.add(upper, 1)
                && sum.add(lower, -1)
                && sum.added.size() == 1
                && sum.subtracted.size() == 1
                && above.size() < MOST_PROPERTIES) {
            tighten(sum.subtracted.get(0), sum.added.get(0), sum.constant);
        }
    }

    /** NaN for any other expression. */
    private static double numberIn(Expression constant) {
        return constant instanceof Literal literal && literal.value() instanceof Number number
                ? number.doubleValue()
                : Double.NaN;
    }

    /** Floyd and Warshall's closure. */
    private void close() {
        Set<Expression> properties = ImmutableSet.copyOf(Sets.union(above.rowKeySet(), above.columnKeySet()));
        for (Expression middle : properties) {
            Map<Expression, Double> lower = ImmutableMap.copyOf(above.row(middle));
            ImmutableMap.copyOf(above.column(middle))
                    .forEach((upper, first) -> lower.forEach((below, second) -> tighten(upper, below, first + second)));
        }
    }

    private void tighten(Expression upper, Expression lower, double distance) {
        if (!upper.equals(lower) && Double.isFinite(distance)) {
            above.row(upper).merge(lower, distance, Math::min);
        }
    }

    /** Properties that are added and subtracted, and the most that its constants can add. */
    private static final class Sum {
        final List<Expression> added = new ArrayList<>();
        final List<Expression> subtracted = new ArrayList<>();
        double constant;

        /** False for any other expression. */
        boolean add(Expression term, int sign) {
            if (term instanceof Operate e && (e.operation() == Operation.ADD || e.operation() == Operation.SUBTRACT)) {
                return add(e.operands().get(0), sign)
                        && add(e.operands().get(1), e.operation() == Operation.ADD ? sign : -sign);
            } else if (term instanceof Expression.Call call
                    && call.function().equals("datetime")
                    && call.arguments().size() == 1
                    && call.arguments().get(0) instanceof Operate map
                    && map.operation() == Operation.MAP
                    && map.operands().size() == 2
                    && map.operands().get(0).equals(new Literal("epochMillis"))) {
                return add(map.operands().get(1), sign);
            } else if (term instanceof Property property
                    && property.target() instanceof Read read
                    && read.variable().type().isEntity()) {
                return (sign > 0 ? added : subtracted).add(term);
            } else if (term instanceof Literal literal && literal.value() instanceof Number number) {
                constant += Math.max(0, sign * number.doubleValue());
                return true;
            } else if (term instanceof Literal literal && literal.value() instanceof DurationValue duration) {
                double days = 31.0 * Math.max(0, sign * duration.months()) + Math.max(0, sign * duration.days());
                constant += days * 24 * HOUR
                        + (days > 0 ? OFFSET_CHANGE : 0)
                        + Math.max(0, sign * (duration.seconds() * 1000.0 + duration.nanos() / 1e6));
                return true;
            }
            return false;
        }
    }
}
