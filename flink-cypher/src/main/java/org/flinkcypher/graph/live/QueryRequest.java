package org.flinkcypher.graph.live;

import java.util.List;
import java.util.Map;

/**
 * An order to a running job. It ends whatever was asked under the same name before, unless it equals that.
 *
 * @param parameters as Cypher's values
 * @param revision tells apart requests to follow that are otherwise equal
 */
public record QueryRequest(
        Kind kind, String name, String text, Map<String, Object> parameters, long revision, OneOff terms) {
    public enum Kind {
        FOLLOW,
        ONCE,
        /** Keeps the present snapshot and all later ones readable, until it is dropped or the graph has changed too much. */
        HOLD,
        DROP
    }

    public static QueryRequest follow(String name, String text, Map<String, Object> parameters, long revision) {
        return new QueryRequest(Kind.FOLLOW, name, text, parameters, revision, OneOff.at(0));
    }

    public static QueryRequest once(String name, String text, Map<String, Object> parameters, OneOff terms) {
        return new QueryRequest(Kind.ONCE, name, text, parameters, 0, terms);
    }

    public static QueryRequest hold(String name) {
        return new QueryRequest(Kind.HOLD, name, "", Map.of(), 0, OneOff.at(0));
    }

    public static QueryRequest drop(String name) {
        return new QueryRequest(Kind.DROP, name, "", Map.of(), 0, OneOff.at(0));
    }

    public boolean hasQuery() {
        return kind == Kind.FOLLOW || kind == Kind.ONCE;
    }

    /** As one of Cypher's values, in which form it travels and is stored. */
    public List<Object> toValue() {
        return List.of(kind.name(), name, text, parameters, revision, terms.toValue());
    }

    @SuppressWarnings("unchecked")
    public static QueryRequest of(Object value) {
        List<Object> parts = (List<Object>) value;
        return new QueryRequest(
                Kind.valueOf((String) parts.get(0)),
                (String) parts.get(1),
                (String) parts.get(2),
                (Map<String, Object>) parts.get(3),
                (Long) parts.get(4),
                OneOff.of((List<Object>) parts.get(5)));
    }
}
