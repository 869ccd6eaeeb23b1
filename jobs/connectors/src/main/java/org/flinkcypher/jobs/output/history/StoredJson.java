package org.flinkcypher.jobs.output.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.flinkcypher.jobs.output.UsageException;

/** Records as they are kept with an output or in a checkpoint. The names of their components are part of the format. */
public final class StoredJson {
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Versioned(int version, Object content) {}

    private StoredJson() {}

    public static byte[] write(Record content) throws IOException {
        return JSON.writeValueAsBytes(new Versioned(VERSION, content));
    }

    /** @param place where the bytes were found, for a message */
    public static <T extends Record> T read(byte[] bytes, Class<T> type, String place) throws IOException {
        try {
            JsonNode stored = JSON.readTree(bytes);
            if (stored.path("version").asInt() > VERSION) {
                throw new UsageException(place + " was written by a later release. Use that release.");
            }
            return JSON.treeToValue(stored.required("content"), type);
        } catch (JsonProcessingException | IllegalArgumentException damaged) {
            throw new UsageException(
                    place + " is not the record of an output. Remove it, and start afresh with --reconcile.");
        }
    }
}
