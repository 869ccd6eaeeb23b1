package org.flinkcypher.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Byte strings in keyed state, by shard and label. They are written once, and later read and removed whole. */
public interface BlobStore {
    /** The shards of this subtask. */
    int firstShard();

    int shardCount();

    /** Whether what is put here leaves the heap. */
    boolean isOnDisk();

    void put(int shard, String label, byte[] bytes);

    byte @Nullable [] get(int shard, String label);

    /** Returns what was there. */
    byte @Nullable [] remove(int shard, String label);

    /** The labels in use when the job was restored. */
    Set<String> restoredLabels();
}
