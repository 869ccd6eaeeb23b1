package org.flinkcypher.store;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/** Fills in, from the stored element, what a change leaves as it is. */
final class PartialChanges {
    interface Stored {
        @Nullable
        Object value(int column);
    }

    private PartialChanges() {}

    /** The whole change, as columns of one row. */
    static Column[] complete(Batch changes, int row, List<Field> slots, Stored stored) {
        List<?> names = (List<?>)
                Objects.requireNonNull(changes.column(ChangeBatch.NAMES).get(row));
        boolean isPatch = changes.weight(row) == ChangeBatch.PATCH;
        Predicate<Object> isKept = name -> names.contains(name) != isPatch;
        Column[] whole = new Column[changes.width()];
        for (int column = 0; column < whole.length; column++) {
            Object value = changes.column(column).get(row);
            if (column >= ChangeBatch.FIRST_VALUE && column < ChangeBatch.FIRST_VALUE + slots.size()) {
                value = merge(slots.get(column - ChangeBatch.FIRST_VALUE), value, stored.value(column), isKept);
            }
            whole[column] = Column.constant(value, 1);
        }
        return whole;
    }

    private static @Nullable Object merge(
            Field field, @Nullable Object given, @Nullable Object stored, Predicate<Object> isKept) {
        return switch (field.kind()) {
            case PROPERTY -> isKept.test(field.property()) ? stored : given;
            case PROPERTIES -> {
                Map<Object, Object> properties = new LinkedHashMap<>();
                copy(stored, isKept, properties);
                copy(given, isKept.negate(), properties);
                yield Collections.unmodifiableMap(properties);
            }
            default -> given == null ? stored : given;
        };
    }

    private static void copy(@Nullable Object properties, Predicate<Object> wanted, Map<Object, Object> target) {
        if (properties instanceof Map<?, ?> map) {
            map.forEach((name, value) -> {
                if (value != null && wanted.test(name)) {
                    target.put(name, value);
                }
            });
        }
    }
}
