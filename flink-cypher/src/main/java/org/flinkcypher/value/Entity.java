package org.flinkcypher.value;

import java.util.Map;

/** A node or a relationship. */
public sealed interface Entity permits NodeValue, RelationshipValue {
    long id();

    Map<String, Object> properties();
}
