package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/**
 * Kafka Connect writes {@code {"schema":S,"payload":P}}, where S is most of a record's bytes and the same in record
 * after record. This parses each S once.
 */
final class Envelopes {
    private static final byte[] START = "{\"schema\":".getBytes(StandardCharsets.UTF_8);
    private static final String MIDDLE = ",\"payload\":";
    private static final long MOST_SCHEMA_BYTES = 4 << 20;
    private static final Cache<SchemaText, JsonNode> SCHEMAS = CacheBuilder.newBuilder()
            .maximumWeight(MOST_SCHEMA_BYTES)
            .<SchemaText, JsonNode>weigher((text, schema) -> text.bytes.length)
            .build();

    private Envelopes() {}

    /** Null unless a record is well formed and spelt just so. Parsing it whole then tells what it is. */
    static @Nullable ConnectJson open(byte[] record) {
        int last = record.length - 1;
        if (last < START.length
                || record[last] != '}'
                || !Arrays.equals(record, 0, START.length, START, 0, START.length)) {
            return null;
        }
        int middle = new String(record, StandardCharsets.ISO_8859_1).indexOf(MIDDLE);
        if (middle < 0) {
            return null;
        }
        try {
            JsonNode schema = schema(new SchemaText(Arrays.copyOfRange(record, START.length, middle)));
            JsonNode payload = JsonTrees.parse(record, middle + MIDDLE.length(), last);
            return schema.has("type") && !payload.isMissingNode() ? new ConnectJson(payload, schema) : null;
        } catch (BadDataException notTwoValues) {
            return null;
        }
    }

    private static JsonNode schema(SchemaText text) {
        JsonNode schema = SCHEMAS.getIfPresent(text);
        if (schema == null) {
            schema = JsonTrees.parse(text.bytes, 0, text.bytes.length);
            if (schema.has("type")) {
                SCHEMAS.put(text, schema);
            }
        }
        return schema;
    }

    private static final class SchemaText {
        final byte[] bytes;

        SchemaText(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof SchemaText text && Arrays.equals(bytes, text.bytes);
        }

        /** Over kilobytes, the processor's checksum is many times quicker than {@link Arrays#hashCode}. */
        @Override
        public int hashCode() {
            CRC32C checksum = new CRC32C();
            checksum.update(bytes);
            return (int) checksum.getValue();
        }
    }
}
