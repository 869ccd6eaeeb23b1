package org.flinkcypher.graph.change;

import java.util.List;
import java.util.Map;

/** An order to a running job. It ends whatever was asked under the same name before. */
public record QueryRequest(Kind kind, String name, String text, Map<String, Object> parameters) {
    public enum Kind {
        /** Keeps the answer current. Where it replaces a query with the same columns, only the difference is emitted. */
        FOLLOW,

        /** Answers as of the last snapshot that has closed. */
        ONCE,

        DROP
    }

    public static QueryRequest follow(String name, String text, Map<String, Object> parameters) {
        return new QueryRequest(Kind.FOLLOW, name, text, parameters);
    }

    public static QueryRequest once(String name, String text, Map<String, Object> parameters) {
        return new QueryRequest(Kind.ONCE, name, text, parameters);
    }

    public static QueryRequest drop(String name) {
        return new QueryRequest(Kind.DROP, name, "", Map.of());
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
