package org.flinkcypher.error;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a query.
 *
 * @param position null where no one place in the text is at fault
 */
public record QueryError(
        ErrorCode code, String message, @Nullable Position position) implements Serializable {
    /** The same error, with a message that names the query, the line and the column, and points at the place. */
    public QueryError locatedIn(String queryName, String text) {
        String located = position == null
                ? queryName + ": " + message
                : "%s, line %d, column %d: %s\n%s"
                        .formatted(
                                queryName,
                                position.line(),
                                position.column(),
                                message,
                                SourceExcerpt.of(text, position));
        return new QueryError(code, located, position);
    }

    /** The message, with the code at the end of its first line. */
    @Override
    public String toString() {
        return message.replaceFirst("(?m)$", " [" + code + "]");
    }

    /** As one of Cypher's values. */
    public List<Object> toValue() {
        return List.of(
                code.name(),
                message,
                position == null ? List.of() : List.of((long) position.line(), (long) position.column()));
    }

    public static QueryError of(Object value) {
        List<?> parts = (List<?>) value;
        List<?> place = (List<?>) parts.get(2);
        return new QueryError(
                ErrorCode.valueOf((String) parts.get(0)),
                (String) parts.get(1),
                place.isEmpty()
                        ? null
                        : new Position(((Long) place.get(0)).intValue(), ((Long) place.get(1)).intValue()));
    }
}
