package org.flinkcypher.expression;

import org.flinkcypher.error.EvaluationException;

/** Hears of the rows of a batch on which an expression fails, once each and in order. */
public interface FailureListener {
    void at(int row, EvaluationException error);
}
