package org.flinkcypher.jobs.kafka.format;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a record into the tree that a {@link Decoder} reads. Several threads may use it at once. */
public final class RecordParser implements Serializable {
    public static final RecordParser JSON = new RecordParser(null);

    private static final long serialVersionUID = 1L;

    /** A zero, and then the schema's id. */
    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    private static final int MOST_SCHEMAS = 1000;

    /** Null for JSON. */
    private final @Nullable WriterSchemas schemas;

    private final transient Cache<Integer, AvroReader> readers =
            CacheBuilder.newBuilder().maximumSize(MOST_SCHEMAS).build();

    /** So that a run of records with one wrong id costs one question, and an id that is given out later is still found. */
    private final transient Cache<Integer, BadDataException> unknown = CacheBuilder.newBuilder()
            .maximumSize(MOST_SCHEMAS)
            .expireAfterWrite(Duration.ofSeconds(1))
            .build();

    private RecordParser(@Nullable WriterSchemas schemas) {
        this.schemas = schemas;
    }

    /** For Avro in the wire format of Confluent's schema registry. */
    public static RecordParser avro(WriterSchemas schemas) {
        return new RecordParser(schemas);
    }

    ConnectJson value(byte[] bytes) {
        if (schemas == null) {
            return ConnectJson.parse(bytes);
        }
        if (!isAvro(bytes)) {
            throw new BadDataException("The record is not Avro that was written through a schema registry");
        }
        ConnectJson value = key(bytes);
        if (!value.value().isObject()) {
            throw new BadDataException("The record's Avro schema is neither a record nor a map");
        }
        return value;
    }

    /** Beside values in Avro, keys are often JSON. */
    ConnectJson key(byte[] bytes) {
        if (!isAvro(bytes)) {
            return ConnectJson.parse(bytes);
        }
        return ConnectJson.of(reader(ByteBuffer.wrap(bytes).getInt(1)).read(bytes, HEADER_BYTES));
    }

    boolean isAvro(byte[] bytes) {
        return schemas != null && bytes.length >= HEADER_BYTES && bytes[0] == 0;
    }

    private AvroReader reader(int id) {
        BadDataException recent = unknown.getIfPresent(id);
        if (recent != null) {
            throw recent;
        }
        try {
            return readers.get(
                    id, () -> new AvroReader(Objects.requireNonNull(schemas).byId(id)));
        } catch (ExecutionException | UncheckedExecutionException failed) {
            if (failed.getCause() instanceof BadDataException bad) {
                unknown.put(id, bad);
            }
            Throwables.throwIfUnchecked(Objects.requireNonNull(failed.getCause()));
            throw new IllegalStateException(failed);
        }
    }

    private Object readResolve() {
        return new RecordParser(schemas);
    }
}
