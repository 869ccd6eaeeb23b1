package org.flinkcypher.jobs.kafka.format;

import java.io.Serializable;
import java.util.Optional;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/** One format of records. Both methods throw {@link BadDataException} for a record that is not of this format. */
public interface Decoder extends Serializable {

    /** Reads a record that has a value. The result is empty if it says nothing about the graph. */
    Optional<Decoded> decode(byte @Nullable [] key, byte[] value, long timestamp);

    /** The same for a record without a value, which deletes. */
    Optional<Decoded> tombstone(byte[] key, long timestamp);
}
