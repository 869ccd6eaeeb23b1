package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.jobs.source.cell.BadDataException;
import org.jspecify.annotations.Nullable;

/** Tells which fields of a topic's rows are decimals, or lists of them. */
public final class DecimalFields {
    private DecimalFields() {}

    public static Set<String> amongEncodings(Map<String, String> encodings) {
        return Maps.filterValues(encodings, type -> type.contains("Decimal")).keySet();
    }

    /** For a change event or a bare row. Empty for a tombstone or a bad record, and an empty set if it has no schema. */
    public static Optional<Set<String>> inSchemaOf(RecordParser parser, byte @Nullable [] value) {
        if (value == null) {
            return Optional.empty();
        }
        try {
            ConnectJson record = parser.value(value);
            ConnectJson row = (record.field("after").hasSchema()
                                    || record.value().path("after").isObject())
                            && record.value().has("op")
                    ? record.field("after")
                    : record;
            Set<String> names = new HashSet<>();
            for (JsonNode field : row.schema().path("fields")) {
                if (isDecimal(field)) {
                    names.add(field.path("field").asText());
                }
            }
            row.value().forEachEntry((name, field) -> {
                if (isDecimal(
                        ConnectJson.of(field.isArray() ? field.path(0) : field).schema())) {
                    names.add(name);
                }
            });
            return Optional.of(names);
        } catch (BadDataException bad) {
            return Optional.empty();
        }
    }

    private static boolean isDecimal(JsonNode schema) {
        SemanticType type = SemanticType.named(schema.path("name").asText());
        return type == SemanticType.DECIMAL
                || type == SemanticType.VARIABLE_SCALE_DECIMAL
                || (schema.has("items") && isDecimal(schema.path("items")));
    }
}
