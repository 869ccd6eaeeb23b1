package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.source.cell.BadDataException;

/**
 * The record with which Debezium's transaction topic ends a transaction.
 *
 * @param time of its commit, or {@link Snapshots#INITIAL} where the connector does not say
 * @param changes how many it made, by table
 */
public record TransactionEnd(String transaction, long time, Map<String, Long> changes) {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    /**
     * Empty for the record that begins a transaction.
     *
     * @throws BadDataException if it is neither
     */
    public static Optional<TransactionEnd> parse(RecordParser parser, byte[] value) {
        JsonNode record = parser.value(value).value();
        String status = record.path("status").asText();
        if (!record.hasNonNull("id") || !(status.equals("BEGIN") || status.equals("END"))) {
            throw new BadDataException("The record neither begins nor ends a transaction");
        }
        if (status.equals("BEGIN")) {
            return Optional.empty();
        }
        Map<String, Long> changes = new HashMap<>();
        for (JsonNode table : record.path("data_collections")) {
            changes.merge(
                    table.path("data_collection").asText(),
                    table.path("event_count").asLong(),
                    Long::sum);
        }
        JsonNode time = record.path("ts_ms");
        return Optional.of(new TransactionEnd(
                idOf(record.path("id").asText()),
                time.isIntegralNumber() ? time.asLong() : Snapshots.INITIAL,
                changes));
    }

    /** On PostgreSQL each record adds its own position to the transaction's id. */
    static String idOf(String written) {
        int colon = written.indexOf(':');
        boolean isTwoNumbers =
                colon > 0 && colon < written.length() - 1 && DIGIT.countIn(written) == written.length() - 1;
        return isTwoNumbers ? written.substring(0, colon) : written;
    }
}
