package org.flinkcypher.graph.change;

import java.util.List;
import java.util.Map;

/** An order to a running job. It ends whatever was asked under the same name before. Its parameters are Cypher's values. */
public record QueryRequest(Kind kind, String name, String text, Map<String, Object> parameters) {
    public enum Kind {
        FOLLOW,

        ONCE,

        DROP
    }

    /** As one of Cypher's values, in which form it travels and is stored. */
    public List<Object> toValue() {
        return List.of(kind.name(), name, text, parameters);
    }

    @SuppressWarnings("unchecked")
    public static QueryRequest of(Object value) {
        List<Object> parts = (List<Object>) value;
        return new QueryRequest(
                Kind.valueOf((String) parts.get(0)), (String) parts.get(1), (String) parts.get(2), (Map<String, Object>)
                        parts.get(3));
    }
}
