package org.flinkcypher.operator;

import org.flinkcypher.error.EvaluationException;

/** Arithmetic on the number of copies of a row. */
public final class Weights {
    private Weights() {}

    public static long times(long left, long right) {
        try {
            return Math.multiplyExact(left, right);
        } catch (ArithmeticException e) {
            throw new EvaluationException("The pattern has more matches than a 64-bit integer can count");
        }
    }
}
