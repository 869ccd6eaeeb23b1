package org.flinkcypher.state.column;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object that knows about how much heap it takes, so that caches can count it. */
public interface Footprint {
    long retainedBytes();

    /** An estimate for any object in a column or cell. */
    static long of(@Nullable Object value) {
        if (value instanceof String text) {
            return 44L + text.length();
        }
        if (value instanceof Footprint known) {
            return known.retainedBytes();
        }
        if (value instanceof List<?> list) {
            long bytes = 40;
            for (Object element : list) {
                bytes += 4 + of(element);
            }
            return bytes;
        }
        if (value instanceof Map<?, ?> map) {
            long bytes = 64;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                bytes += 40 + of(entry.getKey()) + of(entry.getValue());
            }
            return bytes;
        }
        return value == null ? 0 : value instanceof Long || value instanceof Double ? 24 : 96;
    }
}
