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

    /** The same fault, with a message that names the query, the line and the column, and points at the place. */
    public QueryException locatedIn(String queryName, String text) {
        if (position == null) {
            return new QueryException(queryName + ": " + getMessage(), null);
        }
        return new QueryException(
                "%s, line %d, column %d: %s\n%s"
                        .formatted(
                                queryName,
                                position.line(),
                                position.column(),
                                getMessage(),
                                SourceExcerpt.of(text, position)),
                position);
    }
}
