package org.flinkcypher.jobs.kafka.format;

import java.util.Optional;
import java.util.function.Function;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * What one record from a database says. A record with a bad row still has its stamp, and counts towards its transaction.
 *
 * @param stamp null if not even that can be read
 * @param decoded null if it is bad, or says nothing about the graph
 */
public record DatabaseRecord(
        @Nullable Stamp stamp,
        @Nullable Decoded decoded,
        @Nullable BadDataException fault) {
    static DatabaseRecord of(
            RecordParser parser,
            byte[] value,
            Function<ConnectJson, Stamp> stamper,
            Function<ConnectJson, Optional<Decoded>> decoder) {
        Stamp stamp = null;
        try {
            ConnectJson event = parser.value(value);
            stamp = stamper.apply(event);
            return new DatabaseRecord(stamp, decoder.apply(event).orElse(null), null);
        } catch (BadDataException bad) {
            return new DatabaseRecord(stamp, null, bad);
        }
    }
}
