package org.flinkcypher.jobs.kafka.format;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A format whose records come from a database's log. Several threads may use it at once. */
public interface DatabaseDecoder extends Decoder {
    /** Reads a record that has a value. */
    DatabaseRecord read(byte @Nullable [] key, byte[] value, long timestamp);

    @Override
    default Optional<Decoded> decode(byte @Nullable [] key, byte[] value, long timestamp) {
        DatabaseRecord record = read(key, value, timestamp);
        if (record.fault() != null) {
            throw record.fault();
        }
        return Optional.ofNullable(record.decoded());
    }
}
