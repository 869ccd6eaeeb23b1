package org.flinkcypher.plan.rows;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.value.DurationValue;

/**
 * A comparison with the running clock. It flips when the clock passes {@code operand + offset}.
 *
 * @param operand the side, or the part of one, that varies with the row
 */
public record ClockComparison(Operate comparison, Expression operand, long offset) {

    private static final Expression TIMESTAMP = new Operate(Operation.NOW);
    private static final Expression DATETIME = GraphAccess.datetimeAt(TIMESTAMP);

    /** Recognises {@code x < clock}, {@code x < clock - constant} and {@code timestamp() - x < constant}, either way round. */
    public static Optional<ClockComparison> of(Expression expression) {
        if (!(expression instanceof Operate e && e.operation().isComparison())) {
            return Optional.empty();
        }
        Expression left = e.operands().get(0);
        Expression right = e.operands().get(1);
        return of(e, left, right).or(() -> of(e, right, left)).filter(found -> !readsClock(found.operand()));
    }

    /** The test with readings in place of the clock, if it takes operators only for comparisons that each read one of some elements. */
    public static Optional<Expression> overReadings(
            Expression test, Predicate<Variable> isElement, BiFunction<ClockComparison, Variable, Expression> reading) {
        return Optional.of(test)
                .filter(ClockComparison::readsClock)
                .map(timed -> withReadings(timed, isElement, reading))
                .filter(EarlyTests::isMovable);
    }

    private static Expression withReadings(
            Expression test, Predicate<Variable> isElement, BiFunction<ClockComparison, Variable, Expression> reading) {
        ClockComparison found = of(test).orElse(null);
        if (found == null) {
            return Expressions.mapChildren(test, part -> withReadings(part, isElement, reading));
        }
        List<Variable> read = List.copyOf(Expressions.variables(found.operand));
        return read.size() == 1 && isElement.test(read.get(0))
                ? found.over(found.operand, reading.apply(found, read.get(0)))
                : test;
    }

    private static Optional<ClockComparison> of(Operate comparison, Expression clock, Expression other) {
        if (clock.equals(TIMESTAMP) || clock.equals(DATETIME)) {
            return Optional.of(new ClockComparison(comparison, other, 0));
        }
        if (!(clock instanceof Operate sum
                && (sum.operation() == Operation.ADD || sum.operation() == Operation.SUBTRACT))) {
            return Optional.empty();
        }
        Expression base = sum.operands().get(0);
        Expression amount = sum.operands().get(1);
        boolean subtracts = sum.operation() == Operation.SUBTRACT;
        Optional<ClockComparison> shifted = millis(base, amount)
                .map(millis -> new ClockComparison(comparison, other, subtracts ? millis : -millis));
        return shifted.isPresent() || !subtracts || !base.equals(TIMESTAMP)
                ? shifted
                : millis(base, other).map(millis -> new ClockComparison(comparison, amount, millis));
    }

    /** A month has no fixed length, so a duration with months cannot move to the other side. */
    private static Optional<Long> millis(Expression base, Expression amount) {
        Object value = amount instanceof Literal literal ? literal.value() : null;
        if (base.equals(TIMESTAMP) && value instanceof Number number) {
            return Optional.of(number.longValue());
        } else if (base.equals(DATETIME) && value instanceof DurationValue duration && duration.months() == 0) {
            long seconds = duration.days() * DurationValue.SECONDS_PER_DAY + duration.seconds();
            return Optional.of(seconds * 1000 + duration.nanos() / 1_000_000);
        }
        return Optional.empty();
    }

    private static boolean readsClock(Expression expression) {
        return Expressions.contains(expression, GraphAccess::isClock);
    }

    /** Adds the operator that watches the deadline, and gives the comparison over its reading of the clock. */
    public Lowered plan(Rows rows, Expression hoistedOperand) {
        Rows.Named value = Entities.lower(rows, hoistedOperand).named("");
        Expression read = new Read(value.variable());
        Variable reading = rows.catalog().fresh("now", Type.INTEGER);
        return new Lowered(
                watching(value.rows(), new Operate(Operation.CEILING_MILLIS, read), reading),
                over(read, new Read(reading)));
    }

    /** The same, where only the comparison raises the operand's errors. */
    public Lowered planFailingInPlace(Rows rows, Expression hoistedOperand) {
        Variable reading = rows.catalog().fresh("now", Type.INTEGER);
        return new Lowered(withReading(rows, hoistedOperand, reading), over(hoistedOperand, new Read(reading)));
    }

    Rows withReading(Rows rows, Expression value, Variable reading) {
        Lowered due = Entities.lower(
                rows, new Operate(Operation.TRY, new Operate(Operation.CEILING_MILLIS, value), Expression.NULL));
        return watching(due.rows(), due.value(), reading);
    }

    private Rows watching(Rows rows, Expression due, Variable reading) {
        Rows.Named deadline = rows.name(due, "deadline");
        return deadline.rows()
                .with(deadline.rows()
                        .plan()
                        .clock(new Node.Clock(
                                deadline.variable(), offset, rows.target().every(), reading)));
    }

    private Expression over(Expression value, Expression reading) {
        return over(comparison, value, reading);
    }

    private Expression over(Expression expression, Expression value, Expression reading) {
        if (expression == operand) {
            return value;
        }
        return GraphAccess.isClock(expression)
                ? reading
                : Expressions.mapChildren(expression, part -> over(part, value, reading));
    }
}
