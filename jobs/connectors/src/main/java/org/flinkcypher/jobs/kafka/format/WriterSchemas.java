package org.flinkcypher.jobs.kafka.format;

import java.io.Serializable;
import org.apache.avro.Schema;

/** Where the Avro schemas are kept whose ids lead a topic's records. */
public interface WriterSchemas extends Serializable {
    /**
     * Waits for the answer. Not getting one says nothing about a record, and so is never a {@link BadDataException}.
     *
     * @throws BadDataException if there is no Avro schema with this id
     */
    Schema byId(int id);
}
