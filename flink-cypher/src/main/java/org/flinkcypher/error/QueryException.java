package org.flinkcypher.error;

import org.jspecify.annotations.Nullable;

/** A query that is wrong, unsupported or past a limit. It is raised before any job starts. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable Position position;

    public QueryException(String message, @Nullable Position position) {
        super(message);
        this.position = position;
    }

    public @Nullable Position position() {
        return position;
    }
}
