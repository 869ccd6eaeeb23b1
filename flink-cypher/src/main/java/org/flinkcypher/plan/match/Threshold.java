package org.flinkcypher.plan.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.join.KeyRange;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/**
 * A comparison of a value of a join's right rows with one that changes on the left. Sorted by the former, only the right rows
 * between the old and the new threshold are met.
 *
 * @param side the place of the right rows' operand
 */
public record Threshold(Operate comparison, int side) {
    public static Optional<Threshold> of(
            Expression test, Predicate<Expression> isOfLeft, Predicate<Expression> isOfRight) {
        return test instanceof Operate e && e.operation().isInequality() && EarlyTests.isMovable(e)
                ? IntStream.range(0, 2)
                        .mapToObj(side -> new Threshold(e, side))
                        .filter(found -> Safety.isSafe(found.value())
                                && isOfRight.test(found.value())
                                && isOfLeft.test(found.limit()))
                        .findFirst()
                : Optional.empty();
    }

    public Expression value() {
        return comparison.operands().get(side);
    }

    private Expression limit() {
        return comparison.operands().get(1 - side);
    }

    /**
     * The pairs that pass, and those whose limit cannot be computed.
     *
     * @param right with the {@link Operation#SORT_KEY} of the value
     * @param failure holds the limit's failure, if it can have one
     */
    public Rows join(Rows left, Rows.Named right, Joining joining, @Nullable Variable failure) {
        Variable threshold = left.catalog().fresh("threshold", Type.ANY);
        Rows thresholds = Entities.let(
                left, threshold, failure == null ? limit() : new Operate(Operation.TRY, limit(), Expression.NULL));
        List<Expression> operands = new ArrayList<>(comparison.operands());
        operands.set(1 - side, new Read(threshold));
        Expression test = new Operate(comparison.operation(), operands);
        if (failure != null) {
            thresholds = Matching.withFailure(thresholds, failure, limit());
            test = new Operate(Operation.OR, test, new Operate(Operation.IS_NOT_NULL, new Read(failure)));
        }
        boolean isLowerBound = (side == 0) == comparison.operation().isGreater();
        Lowered lowered = Entities.lowerForPairs(thresholds, right.rows(), test);
        return lowered.rows()
                .join(
                        joining.within(new Node.Range(
                                        new KeyRange.Threshold(isLowerBound), threshold, right.variable()))
                                .where(lowered.value())
                                .removableIf(false),
                        right.rows());
    }
}
