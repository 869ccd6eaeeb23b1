package org.flinkcypher.error;

import org.jspecify.annotations.Nullable;

/** A refusal of a query, or an error while it runs. */
public abstract class CypherException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final QueryError error;

    CypherException(QueryError error, boolean hasStackTrace) {
        super(error.message(), null, hasStackTrace, hasStackTrace);
        this.error = error;
    }

    public final QueryError error() {
        return error;
    }

    public final ErrorCode code() {
        return error.code();
    }

    public final @Nullable Position position() {
        return error.position();
    }
}
