package org.flinkcypher.state.index;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import org.flinkcypher.state.cache.KeyFilter;

/**
 * A filter on the keys that a small index has held at any time since the filter was made. Most changes of a large table miss
 * the rows that a selective query keeps, and this tells so for a fraction of the cost of a seek.
 */
final class HeldKeys {
    private static final int LEAST_ROOM = 1 << 10;

    private final KeyFilter filter;
    private int room;

    /** Has room for as many keys again. */
    HeldKeys(LongHashSet keys) {
        room = LEAST_ROOM + 2 * keys.size();
        filter = new KeyFilter(room);
        add(keys.toArray(), keys.size());
    }

    /** False once it is so full that it should be made anew. */
    boolean add(long[] keys, int count) {
        for (int i = 0; i < count; i++) {
            room -= filter.mayContain(keys[i]) ? 0 : 1;
            filter.add(keys[i]);
        }
        return room >= 0;
    }

    /** The numbers of the keys that it may have. */
    int[] candidates(long[] keys, int count) {
        int[] kept = new int[count];
        int size = 0;
        for (int i = 0; i < count; i++) {
            kept[size] = i;
            size += filter.mayContain(keys[i]) ? 1 : 0;
        }
        return Arrays.copyOf(kept, size);
    }
}
