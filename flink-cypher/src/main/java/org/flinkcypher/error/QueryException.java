package org.flinkcypher.error;

import org.jspecify.annotations.Nullable;

/** A query that is wrong, unsupported or past a limit. It is raised before any job starts. */
public final class QueryException extends CypherException {
    private static final long serialVersionUID = 1L;

    public QueryException(ErrorCode code, String message, @Nullable Position position) {
        this(new QueryError(code, message, position));
    }

    private QueryException(QueryError error) {
        super(error, true);
    }

    /** As {@link QueryError#locatedIn}. */
    public QueryException locatedIn(String queryName, String text) {
        return new QueryException(error().locatedIn(queryName, text));
    }
}
