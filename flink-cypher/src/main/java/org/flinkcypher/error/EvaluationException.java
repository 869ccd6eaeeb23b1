package org.flinkcypher.error;

/** An expression that fails on the values of some row, such as a division by zero. */
public class EvaluationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Carries no stack trace: operators catch it once a row, and the fault is not in our code. */
    public EvaluationException(String message) {
        super(message, null, false, false);
    }
}
