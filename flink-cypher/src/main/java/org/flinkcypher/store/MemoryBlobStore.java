package org.flinkcypher.store;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A blob store that no checkpoint holds. */
final class MemoryBlobStore implements BlobStore {
    private final int firstShard;
    private final int shardCount;
    private final Table<String, Integer, byte[]> contents = HashBasedTable.create();

    MemoryBlobStore(int firstShard, int shardCount) {
        this.firstShard = firstShard;
        this.shardCount = shardCount;
    }

    @Override
    public int firstShard() {
        return firstShard;
    }

    @Override
    public int shardCount() {
        return shardCount;
    }

    @Override
    public boolean isOnDisk() {
        return false;
    }

    @Override
    public void put(int shard, String label, byte[] bytes) {
        contents.put(label, shard, bytes);
    }

    @Override
    public byte @Nullable [] get(int shard, String label) {
        return contents.get(label, shard);
    }

    @Override
    public byte @Nullable [] remove(int shard, String label) {
        return contents.remove(label, shard);
    }

    @Override
    public Set<String> restoredLabels() {
        return Set.copyOf(contents.rowKeySet());
    }
}
