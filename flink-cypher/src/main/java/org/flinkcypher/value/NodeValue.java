package org.flinkcypher.value;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** A node, with its sorted labels and those of its properties that the query may read. */
public record NodeValue(long id, List<String> labels, Map<String, Object> properties) implements Entity, Serializable {
    /** Spelled out because a record's own hash may differ between JVMs. */
    @Override
    public int hashCode() {
        return (Long.hashCode(id) * 31 + labels.hashCode()) * 31 + properties.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof NodeValue node
                && id == node.id
                && labels.equals(node.labels)
                && properties.equals(node.properties);
    }
}
