package org.flinkcypher.value;

import java.io.Serializable;
import java.util.List;

/** A path: relationship {@code i} lies between nodes {@code i} and {@code i + 1}, in either direction. */
public record PathValue(List<NodeValue> nodes, List<RelationshipValue> relationships) implements Serializable {
    /** Spelled out because a record's own hash may differ between JVMs. */
    @Override
    public int hashCode() {
        return nodes.hashCode() * 31 + relationships.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PathValue path && nodes.equals(path.nodes) && relationships.equals(path.relationships);
    }
}
