package org.flinkcypher.expression;

import com.carrotsearch.hppc.LongHashSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.function.Containers;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.value.Equality;
import org.jspecify.annotations.Nullable;

/** {@code IN}, by hashing once the same list has come several times running. */
final class Membership {
    /** Hashing a list costs about as much as this many scans of it. */
    private static final int SCANS_BEFORE_HASHING = 4;

    private @Nullable Object lastList;
    private int scans;
    private @Nullable Hashed hashed;

    private static final class Hashed {
        final LongHashSet integers = new LongHashSet();
        final Set<Object> others = new HashSet<>();
        boolean holdsNull;
        boolean holdsOpenItem;

        Hashed(List<?> list) {
            for (Object item : list) {
                Object key = Equality.joinKey(item);
                if (key instanceof Long integer) {
                    integers.add(integer);
                } else if (key != null) {
                    others.add(key);
                }
                holdsNull |= item == null;
                holdsOpenItem |= key == null && item != null;
            }
        }

        @Nullable
        Boolean answer(boolean found) {
            return (!found && holdsNull) ? null : Boolean.valueOf(found);
        }
    }

    @Nullable
    Boolean test(Column values, int row, @Nullable Object list) {
        if (hashed != null && list == lastList && values.tag(row) == Column.INTEGER) {
            return hashed.answer(hashed.integers.contains(values.bits(row)));
        }
        return test(values.get(row), list);
    }

    @Nullable
    Boolean test(@Nullable Object value, @Nullable Object list) {
        if (list != lastList) {
            lastList = list;
            scans = 0;
            hashed = null;
        } else if (hashed == null && list instanceof List<?> items && ++scans >= SCANS_BEFORE_HASHING) {
            hashed = new Hashed(items);
        }
        Object key = hashed == null ? null : Equality.joinKey(value);
        // A null inside a list or map can leave a comparison open, which only a scan finds.
        if (hashed == null || key == null || (hashed.holdsOpenItem && (key instanceof List || key instanceof Map))) {
            return Containers.in(value, list);
        }
        return hashed.answer(
                key instanceof Long integer ? hashed.integers.contains(integer) : hashed.others.contains(key));
    }
}
