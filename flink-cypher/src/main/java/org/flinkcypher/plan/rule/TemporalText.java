package org.flinkcypher.plan.rule;

import com.google.common.collect.Sets;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.function.IsoText;
import org.flinkcypher.ir.Expression;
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
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * Reads a parameter that is ISO 8601 text as the temporal type that it meets. Values of different types have no order and are never
 * equal, so the comparison is simply made with each reading.
 *
 * <pre>
 * Before: x &lt; $t                                  x = $t
 * After:  coalesce(x &lt; date($t), ..., x &lt; $t)     x IN [date($t), ..., $t]
 * </pre>
 */
final class TemporalText {
    private static final int LARGEST_REPEATED = 24;

    private final Variables variables;

    /** The constants that are parameters or parts of them. Text that the query itself holds stays text. */
    private final Set<Expression> given = Sets.newIdentityHashSet();

    private final Set<Expression> moved = Sets.newIdentityHashSet();

    TemporalText(Variables variables) {
        this.variables = variables;
    }

    Expression note(Expression parameter) {
        given.add(parameter);
        return parameter;
    }

    /** Also works out the expression's value, if it is constant. */
    Expression readAsTemporal(Expression expression) {
        List<Expression> operands = Expressions.children(expression);
        if (expression instanceof Operate e && operands.size() == 2) {
            for (int side = 1; side >= 0; side--) {
                if (given.contains(operands.get(side))
                        && operands.get(side) instanceof Literal text
                        && text.value() != null) {
                    Expression read = read(e, side, text.value());
                    if (read != null) {
                        return Expressions.rewrite(read, Constants::folded);
                    }
                }
            }
        }
        boolean takesPart = (expression instanceof Property
                        || (expression instanceof Operate e && e.operation() == Operation.INDEX))
                && given.contains(operands.get(0));
        return takesPart ? note(Constants.folded(expression)) : Constants.folded(expression);
    }

    private @Nullable Expression read(Operate e, int side, Object value) {
        Expression other = e.operands().get(1 - side);
        List<?> items =
                e.operation() == Operation.IN && side == 1 && value instanceof List<?> list ? list : List.of(value);
        List<Object> readings = items.stream()
                .flatMap(item -> item instanceof String text
                        ? IsoText.readings(text).stream()
                        : moved.contains(e.operands().get(side))
                                ? IsoText.readings(ValueText.of(item)).stream()
                                : Stream.empty())
                .toList();
        if (readings.isEmpty()) {
            return null;
        }
        List<Object> all = Stream.concat(readings.stream(), items.stream()).toList();
        Expression among = new Operate(Operation.IN, other, new Literal(all));
        return switch (e.operation()) {
            case EQUAL -> among;
            case IN -> side == 1 ? among : null;
            case NOT_EQUAL -> new Operate(Operation.NOT, among);
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> withEach(e, side, all);
            case ADD, SUBTRACT ->
                readings.get(0) instanceof DurationValue && side == 1 && isInstant(other)
                        ? with(e, side, readings.get(0), other)
                        : moved(e, side, readings.get(0));
            default -> null;
        };
    }

    /** Text plus or minus a duration is of its likeliest type, and can still be read as another. */
    private @Nullable Expression moved(Operate sum, int side, Object reading) {
        Expression other = sum.operands().get(1 - side);
        return other instanceof Literal amount
                        && amount.value() instanceof DurationValue
                        && Constants.folded(with(sum, side, reading, other)) instanceof Literal result
                ? noteMoved(result)
                : null;
    }

    private Expression noteMoved(Expression result) {
        moved.add(result);
        return note(result);
    }

    private static boolean isInstant(Expression expression) {
        return Types.of(expression).equals(Type.TEMPORAL)
                || (expression instanceof Literal literal && literal.value() instanceof Temporal);
    }

    private Expression withEach(Operate comparison, int side, List<Object> readings) {
        Expression other = comparison.operands().get(1 - side);
        boolean repeats = Expressions.size(other) <= LARGEST_REPEATED
                && !Safety.isRandom(other)
                && !Expressions.contains(other, Subquery.class::isInstance);
        Variable held = variables.fresh("", Type.ANY);
        Expression first = new Expression.Call(
                "coalesce",
                readings.stream()
                        .map(reading -> with(comparison, side, reading, repeats ? other : new Read(held)))
                        .toList());
        return repeats ? first : new Quantified(Quantifier.ALL, held, new Operate(Operation.LIST, other), first);
    }

    private static Expression with(Operate e, int side, Object reading, Expression other) {
        return new Operate(
                e.operation(),
                side == 0 ? List.of(new Literal(reading), other) : List.of(other, new Literal(reading)),
                e.origin());
    }
}
