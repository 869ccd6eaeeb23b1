package org.flinkcypher.function;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.value.NodeValue;
import org.flinkcypher.value.PathValue;
import org.flinkcypher.value.RelationshipValue;
import org.flinkcypher.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Builds nodes, relationships and paths from the columns that plans keep them in. */
final class EntityValues {
    private EntityValues() {}

    /** Within a snapshot, a row may hold an id whose node has just gone. That row is retracted before it is shown. */
    static @Nullable Object node(@Nullable Object[] parts) {
        List<String> labels = listOf(String.class, parts[1], "a label");
        return parts[0] instanceof Long id && labels != null ? new NodeValue(id, labels, properties(parts[2])) : null;
    }

    static @Nullable Object relationship(@Nullable Object[] parts) {
        if (!(parts[0] instanceof Long id)) {
            return null;
        }
        return new RelationshipValue(
                id,
                (String) Objects.requireNonNull(parts[1]),
                (Long) Objects.requireNonNull(parts[2]),
                (Long) Objects.requireNonNull(parts[3]),
                properties(parts[4]));
    }

    static @Nullable Object path(@Nullable Object nodeList, @Nullable Object relationshipList) {
        List<NodeValue> nodes = listOf(NodeValue.class, nodeList, "a node");
        List<RelationshipValue> relationships = listOf(RelationshipValue.class, relationshipList, "a relationship");
        return nodes == null || relationships == null ? null : new PathValue(nodes, relationships);
    }

    static NodeValue asNode(Object value) {
        return as(NodeValue.class, value, "a node");
    }

    static RelationshipValue asRelationship(Object value) {
        return as(RelationshipValue.class, value, "a relationship");
    }

    private static <T> T as(Class<T> type, Object value, String description) {
        if (!type.isInstance(value)) {
            throw new EvaluationException(
                    ErrorCode.TYPE_MISMATCH, "Expected " + description + ", but got " + ValueText.describe(value));
        }
        return type.cast(value);
    }

    /** Null where the list or an item is. */
    private static <T> @Nullable List<T> listOf(Class<T> type, @Nullable Object list, String description) {
        if (list == null) {
            return null;
        }
        List<?> items = Containers.items(list);
        List<T> typed = new ArrayList<>(items.size());
        for (Object item : items) {
            if (item == null) {
                return null;
            }
            typed.add(as(type, item, description));
        }
        return typed;
    }

    private static Map<String, Object> properties(@Nullable Object map) {
        if (map == null || ((Map<?, ?>) map).isEmpty()) {
            return Map.of();
        }
        Map<String, Object> properties = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
            if (entry.getValue() != null) {
                properties.put((String) entry.getKey(), entry.getValue());
            }
        }
        return properties;
    }
}
