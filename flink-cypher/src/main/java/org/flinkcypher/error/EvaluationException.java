package org.flinkcypher.error;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression that fails on the values of some row, such as a division by zero. */
public class EvaluationException extends CypherException {
    private static final long serialVersionUID = 1L;

    private transient @Nullable Object site;
    private transient List<Long> culprits = List.of();

    public EvaluationException(ErrorCode code, String message) {
        this(new QueryError(code, message, null));
    }

    /** Carries no stack trace: operators catch it once a row, and the fault is not in our code. */
    public EvaluationException(QueryError error) {
        super(error, false);
    }

    /** Notes the expression or aggregate that has failed, unless one inside it has been noted. Returns this. */
    public final EvaluationException at(Object part) {
        if (site == null) {
            site = part;
        }
        return this;
    }

    public final @Nullable Object site() {
        return site;
    }

    /** Notes the ids of nodes behind the error that its row no longer has. Returns this. */
    public final EvaluationException blaming(List<Long> nodes) {
        culprits = nodes;
        return this;
    }

    public final List<Long> culprits() {
        return culprits;
    }
}
