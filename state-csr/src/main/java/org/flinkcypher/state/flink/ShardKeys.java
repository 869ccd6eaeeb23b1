package org.flinkcypher.state.flink;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** For each shard, the least integer that Flink hashes to the key group of the same number. */
public final class ShardKeys implements Serializable {
    private static final long serialVersionUID = 1;

    private final int[] keys;

    public ShardKeys(int maxParallelism) {
        keys = new int[maxParallelism];
        Arrays.fill(keys, -1);
        for (int key = 0, found = 0; found < maxParallelism; key++) {
            int group = KeyGroupRangeAssignment.assignToKeyGroup(key, maxParallelism);
            if (keys[group] < 0) {
                keys[group] = key;
                found++;
            }
        }
    }

    public int keyOf(int shard) {
        return keys[shard];
    }
}
