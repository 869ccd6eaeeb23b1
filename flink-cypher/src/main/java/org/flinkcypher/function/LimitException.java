package org.flinkcypher.function;

import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;

/** An expression that passed one of the {@link Limits}, perhaps after much work. */
public final class LimitException extends EvaluationException {
    private static final long serialVersionUID = 1L;

    public LimitException(String message) {
        super(ErrorCode.LIMIT_EXCEEDED, message);
    }
}
