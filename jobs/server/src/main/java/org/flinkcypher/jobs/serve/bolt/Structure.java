package org.flinkcypher.jobs.serve.bolt;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PackStream's tagged record, of which messages and all values but the simplest are made. */
record Structure(int tag, List<@Nullable Object> fields) {
    static Structure of(int tag, @Nullable Object... fields) {
        return new Structure(tag, Arrays.asList(fields));
    }

    /** @throws ProtocolException if it is missing or of another type */
    <T> T field(int index, Class<T> type) throws ProtocolException {
        Object value = index < fields.size() ? fields.get(index) : null;
        if (!type.isInstance(value)) {
            throw new ProtocolException("Field " + index + " of the structure " + Integer.toHexString(tag)
                    + " is not a " + type.getSimpleName());
        }
        return type.cast(value);
    }

    long integer(int index) throws ProtocolException {
        return field(index, Long.class);
    }

    @SuppressWarnings("unchecked")
    Map<String, Object> map(int index) throws ProtocolException {
        return field(index, Map.class);
    }

    <T> List<T> list(int index, Class<T> itemType) throws ProtocolException {
        List<?> items = field(index, List.class);
        if (!items.stream().allMatch(itemType::isInstance)) {
            throw new ProtocolException(
                    "A list in the structure " + Integer.toHexString(tag) + " holds other things than it should");
        }
        return items.stream().map(itemType::cast).toList();
    }
}
