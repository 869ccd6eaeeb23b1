package org.flinkcypher.jobs.kafka.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** What Debezium writes for a large value that did not change, and which must not overwrite the stored one. */
public final class Placeholder implements Serializable {
    public static final String USUAL = "__debezium_unavailable_value";

    private static final long serialVersionUID = 1L;

    private final Set<JsonNode> spellings;

    public Placeholder(String text) {
        spellings = spellings(text);
    }

    boolean is(JsonNode value) {
        if (value.path(0).isPojo()) {
            ArrayNode plain = JsonNodeFactory.instance.arrayNode();
            value.forEach(item -> plain.add(ConnectJson.of(item).value()));
            return spellings.contains(plain);
        }
        return !value.isNumber() && !value.isPojo() && spellings.contains(value);
    }

    /** The placeholder as it stands in a column of text, bytes, key-value pairs, or an array of some type. */
    private static Set<JsonNode> spellings(String placeholder) {
        JsonNodeFactory json = JsonNodeFactory.instance;
        byte[] bytes = placeholder.getBytes(StandardCharsets.UTF_8);
        String base64 = Base64.getEncoder().encodeToString(bytes);
        ArrayNode numbers = json.arrayNode();
        for (byte b : bytes) {
            numbers.add((int) b);
        }
        ObjectNode pairs = json.objectNode().put(placeholder, placeholder);
        return Set.copyOf(List.of(
                json.textNode(placeholder),
                json.textNode(base64),
                json.textNode(pairs.toString()),
                pairs,
                numbers,
                json.arrayNode().add(placeholder),
                json.arrayNode().add(base64),
                json.arrayNode().add(UUID.nameUUIDFromBytes(bytes).toString())));
    }
}
