package org.flinkcypher.store;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.value.ValueCodec;

/** Stands in for a keyed backend: bytes by shard, which any number of subtasks can divide among them. */
final class ShardedState {
    private final Shards shards;
    private final boolean onDisk;
    private final Table<Integer, String, List<StoredPage>> pages = HashBasedTable.create();
    private final Table<Integer, String, long[]> headers = HashBasedTable.create();
    private final Table<Integer, String, byte[]> chunks = HashBasedTable.create();

    ShardedState(Shards shards, boolean onDisk) {
        this.shards = shards;
        this.onDisk = onDisk;
    }

    /** The parallelism must divide the number of shards. */
    Storage open(int subtask, int parallelism, long budget) {
        int each = shards.count() / parallelism;
        Share share = new Share(subtask * each, each);
        StateSpace tables = new StateSpace(share, ValueCodec.INSTANCE, new CacheBudget(budget)) {};
        return new Storage(shards, tables, share, budget);
    }

    private final class Share implements PageStore, BlobStore {
        private final int first;
        private final int count;

        Share(int first, int count) {
            this.first = first;
            this.count = count;
        }

        @Override
        public Shards shards() {
            return shards;
        }

        @Override
        public boolean keepsObjects() {
            return !onDisk;
        }

        @Override
        public void writePage(int shard, String key, StoredPage base) {
            pages.put(own(shard), key, new ArrayList<>());
            appendDelta(shard, key, base);
        }

        @Override
        public void appendDelta(int shard, String key, StoredPage delta) {
            pages.get(own(shard), key).add(new StoredPage.Bytes(delta.bytes()));
        }

        @Override
        public List<StoredPage> readPage(int shard, String key) {
            return List.copyOf(pages.get(own(shard), key));
        }

        @Override
        public void deletePage(int shard, String key) {
            pages.remove(own(shard), key);
        }

        @Override
        public void writeHeader(int shard, String key, long[] header) {
            headers.put(own(shard), key, header);
        }

        @Override
        public void deleteHeader(int shard, String key) {
            headers.remove(own(shard), key);
        }

        @Override
        public Map<String, long[]> readHeaders(int shard) {
            return owns(shard) ? Map.copyOf(headers.row(shard)) : Map.of();
        }

        @Override
        public int firstShard() {
            return first;
        }

        @Override
        public int shardCount() {
            return count;
        }

        @Override
        public boolean isOnDisk() {
            return onDisk;
        }

        @Override
        public void put(int shard, String label, byte[] bytes) {
            chunks.put(own(shard), label, bytes);
        }

        @Override
        public byte[] get(int shard, String label) {
            return chunks.get(own(shard), label);
        }

        @Override
        public byte[] remove(int shard, String label) {
            return chunks.remove(own(shard), label);
        }

        @Override
        public Set<String> restoredLabels() {
            return chunks.cellSet().stream()
                    .filter(cell -> owns(cell.getRowKey()))
                    .map(Table.Cell::getColumnKey)
                    .collect(Collectors.toSet());
        }

        private boolean owns(int shard) {
            return shard >= first && shard < first + count;
        }

        private int own(int shard) {
            if (!owns(shard)) {
                throw new AssertionError("The shard " + shard + " is another subtask's");
            }
            return shard;
        }
    }
}
