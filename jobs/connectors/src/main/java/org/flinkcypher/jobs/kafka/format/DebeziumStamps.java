package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.jobs.source.cell.BadDataException;

/** Reads a change's {@link Stamp} from what Debezium's connectors say of its source. */
final class DebeziumStamps {
    private static final int MOST_DIGITS = 18;
    private static final Pattern SQL_SERVER_LSN =
            Pattern.compile("([0-7]\\p{XDigit}{7}):(\\p{XDigit}{8}):(\\p{XDigit}{4})");
    private static final int ROW_BITS = 24;
    private static final List<String> ADDED_PREFIXES = List.of("__source_", "__");

    private DebeziumStamps() {}

    static Stamp ofEnvelope(JsonNode event) {
        JsonNode source = event.path("source");
        JsonNode time = source.path("ts_ms");
        if (!time.isIntegralNumber() || !time.canConvertToLong()) {
            throw new BadDataException("The event has no commit time in 'source.ts_ms'");
        }
        return stamp(event.path("op").asText(), time.longValue(), source, event.path("transaction"));
    }

    /** A flattened row has only the fields that its transformation was told to add, with two underscores before them. */
    static Stamp ofFlattened(JsonNode row, long timestamp) {
        ObjectNode source = JsonNodeFactory.instance.objectNode();
        ObjectNode transaction = JsonNodeFactory.instance.objectNode();
        row.forEachEntry((name, value) -> {
            if (name.startsWith("__transaction_")) {
                transaction.set(name.substring("__transaction_".length()), value);
            } else {
                ADDED_PREFIXES.stream()
                        .filter(name::startsWith)
                        .findFirst()
                        .ifPresent(prefix -> source.set(name.substring(prefix.length()), value));
            }
        });
        long time = row.path("__source_ts_ms").asLong(timestamp);
        return stamp(row.path("__op").asText(), time, source, transaction);
    }

    private static Stamp stamp(String op, long time, JsonNode source, JsonNode transaction) {
        String database = source.path("name").asText("");
        String table = table(source);
        String snapshot = source.path("snapshot").asText();
        if (op.equals("m") || snapshot.equals("incremental")) {
            return Stamp.alone(database, time);
        }
        Stamp.Phase phase = switch (snapshot) {
            case "true" -> Stamp.Phase.READ_MORE;
            case "first" -> Stamp.Phase.READ_FIRST;
            case "first_in_data_collection" -> Stamp.Phase.READ_FIRST_OF_TABLE;
            case "last_in_data_collection" -> Stamp.Phase.READ_LAST_OF_TABLE;
            case "last" -> Stamp.Phase.READ_LAST;
            default -> op.equals("r") ? Stamp.Phase.READ : Stamp.Phase.STREAMED;
        };
        if (phase != Stamp.Phase.STREAMED) {
            return Stamp.ofInitialRead(database, table, time, phase);
        }
        LogPosition committed = positionInCommitOrder(source);
        LogPosition position = !committed.isKnown() && source.path("lsn").isIntegralNumber()
                ? new LogPosition(0, source.path("lsn").asLong())
                : committed;
        boolean hasMetadata = transaction.hasNonNull("id");
        int number = transaction
                .path("data_collection_order")
                .asInt(transaction.path("total_order").asInt());
        return new Stamp(
                database,
                table,
                time,
                position,
                committed.isKnown(),
                hasMetadata ? TransactionEnd.idOf(transaction.path("id").asText()) : transactionOf(source, time),
                hasMetadata ? number : 0,
                phase);
    }

    private static String table(JsonNode source) {
        String space = source.path("schema").asText("");
        space = space.isEmpty() ? source.path("db").asText("") : space;
        String table = source.path("table").asText("");
        return space.isEmpty() || table.isEmpty() ? table : space + "." + table;
    }

    private static String transactionOf(JsonNode source, long time) {
        for (String field : new String[] {"txId", "gtid", "commit_lsn"}) {
            String id = source.path(field).asText("");
            if (!id.isEmpty()) {
                return id;
            }
        }
        return "at " + time;
    }

    /** PostgreSQL: the position of the commit before, if any, and that of the change, as in {@code [null,"24"]}. */
    private static LogPosition ofSequence(String sequence) {
        int comma = sequence.indexOf(',');
        long change = comma < 0 ? -1 : digits(sequence, comma, sequence.length());
        return change < 0 ? LogPosition.NONE : new LogPosition(Math.max(0, digits(sequence, 0, comma)), change);
    }

    /** The number that the digits in part of a text spell, or -1 if they are none or too many. */
    private static long digits(String text, int from, int to) {
        long number = 0;
        int count = 0;
        for (int at = from; at < to; at++) {
            int digit = text.charAt(at) - '0';
            if (digit >= 0 && digit <= 9) {
                number = number * 10 + digit;
                count++;
            }
        }
        return count == 0 || count > MOST_DIGITS ? -1 : number;
    }

    private static LogPosition positionInCommitOrder(JsonNode source) {
        LogPosition sequence = ofSequence(source.path("sequence").asText(""));
        if (sequence.isKnown()) {
            return sequence;
        }
        // MySQL and MariaDB: a numbered file, the event's place in it, and the row's place in the event.
        String file = source.path("file").asText("");
        Long fileNumber = Longs.tryParse(file.substring(file.lastIndexOf('.') + 1));
        if (fileNumber != null && source.path("pos").isIntegralNumber()) {
            return new LogPosition(
                    fileNumber,
                    source.path("pos").asLong() << ROW_BITS | source.path("row").asLong());
        }
        // SQL Server and Oracle: the position of the commit. A transaction's own changes keep the order of their
        // offsets.
        Matcher lsn = SQL_SERVER_LSN.matcher(source.path("commit_lsn").asText(""));
        if (lsn.matches()) {
            return new LogPosition(Long.parseLong(lsn.group(1) + lsn.group(2), 16), Long.parseLong(lsn.group(3), 16));
        }
        Long scn = Longs.tryParse(source.path("commit_scn").asText(""));
        return scn == null ? LogPosition.NONE : new LogPosition(scn, 0);
    }
}
