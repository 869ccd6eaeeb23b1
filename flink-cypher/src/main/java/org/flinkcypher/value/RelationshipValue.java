package org.flinkcypher.value;

import java.io.Serializable;
import java.util.Map;

/** A relationship, with the ids of its end nodes and those of its properties that the query may read. */
public record RelationshipValue(long id, String type, long start, long end, Map<String, Object> properties)
        implements Entity, Serializable {
    /** Spelled out because a record's own hash may differ between JVMs. */
    @Override
    public int hashCode() {
        return Long.hashCode((id * 31 + start) * 31 + end) * 31 + properties.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RelationshipValue relationship
                && id == relationship.id
                && start == relationship.start
                && end == relationship.end
                && type.equals(relationship.type)
                && properties.equals(relationship.properties);
    }
}
