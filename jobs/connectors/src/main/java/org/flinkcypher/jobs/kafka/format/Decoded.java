package org.flinkcypher.jobs.kafka.format;

import java.util.Map;
import org.flinkcypher.jobs.source.mapping.Change;

/**
 * What one record says.
 *
 * @param fields a table's row, or an object of an element log
 */
public record Decoded(Map<String, Object> fields, Change change, Kind kind) {

    public enum Kind {
        CHANGE,
        /** Deletes every older row. */
        TRUNCATE
    }

    Decoded(Map<String, Object> fields, Change change) {
        this(fields, change, Kind.CHANGE);
    }

    public boolean deletesRow() {
        return kind == Kind.CHANGE && change.kind() == Change.Kind.DELETE;
    }

    static Decoded write(Map<String, Object> fields, long time) {
        return new Decoded(fields, Change.write(time));
    }

    static Decoded delete(Map<String, Object> fields, long time) {
        return new Decoded(fields, Change.delete(time));
    }

    static Decoded truncate(long time) {
        return new Decoded(Map.of(), Change.delete(time), Kind.TRUNCATE);
    }
}
