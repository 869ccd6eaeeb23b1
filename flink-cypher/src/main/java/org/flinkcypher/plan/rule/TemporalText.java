package org.flinkcypher.plan.rule;

import java.time.temporal.Temporal;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.flinkcypher.function.Containers;
import org.flinkcypher.function.IsoText;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Case;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expression.Subquery;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.logical.Variables;
import org.flinkcypher.semantics.Types;
import org.flinkcypher.value.DurationValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads a parameter that is ISO 8601 text as the temporal type that it meets. Values of different types have no order and are never
 * equal, so the comparison is simply made with each reading.
 *
 * <pre>
 * Before: x &lt; $t                                  x = $t
 * After:  coalesce(x &lt; date($t), ..., x &lt; $t)     x IN [date($t), ..., $t]
 * </pre>
 *
 * The readings of a parameter from bindings are worked out as the job runs, and so only where the types allow that text meets a
 * temporal value.
 */
final class TemporalText {
    private static final int LARGEST_REPEATED = 24;

    private final Variables variables;
    private final Function<Expression, @Nullable Type> propertyTypes;
    /** The parameters and their parts, each with its readings, the likeliest first. Text that the query itself holds stays text. */
    private final IdentityHashMap<Expression, List<Expression>> given = new IdentityHashMap<>();

    TemporalText(Variables variables, Function<Expression, @Nullable Type> propertyTypes) {
        this.variables = variables;
        this.propertyTypes = propertyTypes;
    }

    /** @param parameter a constant, or else what a binding gives, which may be text */
    Expression note(Expression parameter) {
        given.put(
                parameter,
                parameter instanceof Literal literal
                        ? itemsOf(literal).stream()
                                .flatMap(item ->
                                        item instanceof String text ? IsoText.readings(text).stream() : Stream.empty())
                                .<Expression>map(Literal::new)
                                .toList()
                        : LongStream.range(0, IsoText.MOST_READINGS)
                                .<Expression>mapToObj(
                                        rank -> new Operate(Operation.READING, parameter, new Literal(rank)))
                                .toList());
        return parameter;
    }

    /** Also works out the expression's value, if it is constant. */
    Expression readAsTemporal(Expression expression) {
        List<Expression> operands = Expressions.children(expression);
        if (expression instanceof Operate e && operands.size() == 2) {
            for (int side = 1; side >= 0; side--) {
                List<Expression> readings = given.getOrDefault(operands.get(side), List.of());
                Expression read = readings.isEmpty() ? null : read(e, side, readings);
                if (read != null) {
                    return read;
                }
            }
        }
        boolean takesPart = (expression instanceof Property
                        || (expression instanceof Operate e && e.operation() == Operation.INDEX))
                && given.containsKey(operands.get(0));
        return takesPart ? note(Constants.folded(expression)) : Constants.folded(expression);
    }

    private @Nullable Expression read(Operate e, int side, List<Expression> readings) {
        Expression parameter = e.operands().get(side);
        Expression other = e.operands().get(1 - side);
        boolean isList = e.operation() == Operation.IN && side == 1;
        if (parameter instanceof Literal literal ? literal.value() instanceof List && !isList : !mayBeTemporal(other)) {
            return null;
        }
        List<Expression> all =
                Stream.concat(readings.stream(), Stream.of(parameter)).toList();
        return switch (e.operation()) {
            case EQUAL -> among(other, Operation.EQUAL, all);
            case IN -> isList ? among(other, Operation.IN, all) : null;
            case NOT_EQUAL -> Constants.folded(new Operate(Operation.NOT, among(other, Operation.EQUAL, all)));
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                repeating(
                        other,
                        value -> Constants.folded(new Expression.Call(
                                "coalesce",
                                all.stream()
                                        .map(reading -> with(e, side, reading, value))
                                        .toList())));
            case ADD, SUBTRACT -> sum(e, side, readings);
            default -> null;
        };
    }

    /** @param all the readings, and then the parameter */
    private Expression among(Expression other, Operation test, List<Expression> all) {
        if (all.stream().allMatch(Literal.class::isInstance)) {
            List<Object> values = all.stream()
                    .<Object>flatMap(one -> itemsOf((Literal) one).stream())
                    .toList();
            return Constants.folded(new Operate(Operation.IN, other, new Literal(values)));
        }
        Expression parameter = all.get(all.size() - 1);
        return repeating(other, value -> {
            Expression any = new Operate(
                    Operation.OR,
                    all.stream()
                            .<Expression>map(one -> new Operate(test, value, one))
                            .toList());
            // This equality follows from the others. Unlike them, it lets rows meet their bindings in a hash join.
            return test == Operation.EQUAL && Safety.isSafe(value)
                    ? Expressions.both(
                            new Operate(
                                    Operation.EQUAL,
                                    new Operate(Operation.READING_KEY, value),
                                    new Operate(Operation.READING_KEY, parameter)),
                            any)
                    : any;
        });
    }

    /** Text that is added to a point in time may be a duration. Text plus a duration is of its likeliest type, or any other. */
    private @Nullable Expression sum(Operate sum, int side, List<Expression> readings) {
        Expression other = sum.operands().get(1 - side);
        if (other instanceof Literal amount && amount.value() instanceof DurationValue) {
            List<Expression> moved = readings.stream()
                    .map(reading -> with(sum, side, reading, other))
                    .toList();
            given.put(moved.get(0), moved.subList(1, moved.size()));
            return moved.get(0);
        } else if (side == 0 || !isInstant(other)) {
            return null;
        }
        Expression isDuration =
                Constants.folded(new Operate(Operation.HAS_TYPE, readings.get(0), new Literal(List.of("DURATION"))));
        return with(
                sum,
                side,
                Constants.folded(new Case(
                        List.of(isDuration),
                        readings.subList(0, 1),
                        sum.operands().get(side))),
                other);
    }

    private boolean isInstant(Expression expression) {
        return Types.of(expression, propertyTypes).equals(Type.TEMPORAL)
                || (expression instanceof Literal literal && literal.value() instanceof Temporal);
    }

    private boolean mayBeTemporal(Expression expression) {
        return Set.of(Type.TEMPORAL, Type.STORED, Type.ANY).contains(Types.of(expression, propertyTypes));
    }

    /** A condition that reads a value several times, which is computed once if it is large or random. */
    private Expression repeating(Expression value, UnaryOperator<Expression> condition) {
        if (Expressions.size(value) <= LARGEST_REPEATED
                && !Safety.isRandom(value)
                && !Expressions.contains(value, Subquery.class::isInstance)) {
            return condition.apply(value);
        }
        Variable held = variables.fresh("", Type.ANY);
        return new Quantified(
                Quantifier.ALL, held, new Operate(Operation.LIST, value), condition.apply(new Read(held)));
    }

    private static List<?> itemsOf(Literal literal) {
        return literal.value() == null ? List.of() : Containers.items(literal.value());
    }

    private static Expression with(Operate e, int side, Expression reading, Expression other) {
        return Constants.folded(
                new Operate(e.operation(), side == 0 ? List.of(reading, other) : List.of(other, reading), e.origin()));
    }
}
