package org.flinkcypher.jobs.source.mapping;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import org.flinkcypher.graph.change.Rejected;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/** What becomes of a record that cannot be read. */
public enum BadRecords {
    FAIL,
    /** It is reported to the dead letters, and reading goes on. */
    SET_ASIDE;

    /** Even with every byte escaped, the report then fits into a record of Kafka's default size. */
    public static final int MOST_BYTES = 64 << 10;

    /** @param place such as a file and line */
    public void reject(
            String place,
            BadDataException fault,
            byte @Nullable [] key,
            byte @Nullable [] value,
            Consumer<SourceMessage> out) {
        if (this == FAIL) {
            throw fault.at(place);
        }
        ObjectNode report =
                JsonNodeFactory.instance.objectNode().put("place", place).put("reason", fault.getMessage());
        put(report, "key", key);
        put(report, "value", value);
        out.accept(new Rejected(report.toString()));
    }

    private static void put(ObjectNode report, String name, byte @Nullable [] bytes) {
        if (bytes == null) {
            return;
        }
        if (bytes.length > MOST_BYTES) {
            report.put(name + "Start", new String(Arrays.copyOf(bytes, MOST_BYTES), StandardCharsets.UTF_8));
        } else if (Utf8.isWellFormed(bytes)) {
            report.put(name, new String(bytes, StandardCharsets.UTF_8));
        } else {
            report.put(name + "Base64", bytes);
        }
    }
}
