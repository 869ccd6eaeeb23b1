package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.flinkcypher.jobs.source.mapping.Change;

/** The bare row that Debezium's transformation {@code ExtractNewRecordState} leaves of a change event. */
final class Flattened {
    static final String DELETED = "__deleted";

    private Flattened() {}

    /**
     * @param row the record's values, from which the mark of a delete is taken out
     * @param unavailable the columns that keep their stored values
     */
    static Decoded decode(JsonNode record, Map<String, Object> row, List<String> unavailable, long time) {
        row.remove(DELETED);
        String op = record.path("__op").asText();
        if (op.equals("t")) {
            return Decoded.truncate(time);
        }
        return op.equals("d") || record.path(DELETED).asBoolean()
                ? Decoded.delete(row, time)
                : new Decoded(row, new Change(Change.Kind.WRITE, unavailable, time));
    }
}
