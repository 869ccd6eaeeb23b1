package org.flinkcypher.operator;

import java.util.Arrays;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.state.column.Batch;

/** Arithmetic on the number of copies of a row. */
public final class Weights {
    private Weights() {}

    public static long times(long left, long right) {
        try {
            return Math.multiplyExact(left, right);
        } catch (ArithmeticException e) {
            throw tooMany();
        }
    }

    public static long plus(long left, long right) {
        try {
            return Math.addExact(left, right);
        } catch (ArithmeticException e) {
            throw tooMany();
        }
    }

    private static EvaluationException tooMany() {
        return new EvaluationException(
                ErrorCode.VALUE_OUT_OF_RANGE, "The pattern has more matches than a 64-bit integer can count");
    }

    public static long[] ones(int size) {
        long[] weights = new long[size];
        Arrays.fill(weights, 1);
        return weights;
    }

    public static boolean anyNegative(Batch batch) {
        long[] weights = batch.weights();
        long signs = 0;
        for (int row = 0; row < batch.size(); row++) {
            signs |= weights[row];
        }
        return signs < 0;
    }
}
