package org.flinkcypher.plan.clause;

import java.util.Optional;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.value.DurationValue;

/**
 * A comparison with the running clock. It flips when the clock passes {@code operand + offset}.
 *
 * @param operand the side, or the part of one, that varies with the row
 */
record ClockComparison(Operate comparison, Expression operand, long offset) {

    private static final Expression TIMESTAMP = new Operate(Operation.NOW);
    private static final Expression DATETIME =
            new Expression.Call("datetime", new Operate(Operation.MAP, new Literal("epochMillis"), TIMESTAMP));

    /** Recognises {@code x < clock}, {@code x < clock - constant} and {@code timestamp() - x < constant}, either way round. */
    static Optional<ClockComparison> of(Expression expression) {
        if (!(expression instanceof Operate e && e.operation().isComparison())) {
            return Optional.empty();
        }
        Expression left = e.operands().get(0);
        Expression right = e.operands().get(1);
        return of(e, left, right).or(() -> of(e, right, left)).filter(found -> !readsClock(found.operand()));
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
    Lowered plan(Rows rows, Expression hoistedOperand) {
        Rows.Named value = Entities.lower(rows, hoistedOperand).named("");
        Expression read = new Read(value.variable());
        return watching(value.rows(), new Operate(Operation.CEILING_MILLIS, read), read);
    }

    /** The same, where only the comparison raises the operand's errors. */
    Lowered planFailingInPlace(Rows rows, Expression hoistedOperand) {
        Lowered due = Entities.lower(
                rows,
                new Operate(Operation.TRY, new Operate(Operation.CEILING_MILLIS, hoistedOperand), Expression.NULL));
        return watching(due.rows(), due.value(), hoistedOperand);
    }

    private Lowered watching(Rows rows, Expression due, Expression value) {
        Rows.Named deadline = rows.name(due, "deadline");
        Variable reading = rows.catalog().fresh("now", Type.INTEGER);
        Plan watched = deadline.rows()
                .plan()
                .clock(new Node.Clock(deadline.variable(), offset, rows.target().every(), reading));
        return new Lowered(deadline.rows().with(watched), withReading(comparison, value, new Read(reading)));
    }

    private Expression withReading(Expression expression, Expression value, Expression reading) {
        if (expression == operand) {
            return value;
        }
        return GraphAccess.isClock(expression)
                ? reading
                : Expressions.mapChildren(expression, part -> withReading(part, value, reading));
    }
}
