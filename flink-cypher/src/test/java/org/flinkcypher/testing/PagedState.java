package org.flinkcypher.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.value.ValueCodec;

/** Keyed state that is kept as bytes, as in RocksDB, and that refuses a subtask the shards of another. */
public final class PagedState {
    public static final Shards SHARDS = new Shards(6);

    /** The budget with which it acts as the heap backend does. */
    public static final long ON_HEAP = 1L << 40;

    private final long budgetBytes;
    private final Map<String, List<StoredPage>> pages = new HashMap<>();
    private final List<Map<String, long[]>> headers = Stream.<Map<String, long[]>>generate(HashMap::new)
            .limit(SHARDS.count())
            .toList();
    private CacheBudget budget;

    public PagedState(long budgetBytes) {
        this.budgetBytes = budgetBytes;
        budget = new CacheBudget(budgetBytes);
    }

    /** The state of each subtask, as it was last flushed. */
    public List<StateSpace> open(int parallelism) {
        budget = new CacheBudget(budgetBytes);
        return IntStream.range(0, parallelism)
                .<StateSpace>mapToObj(
                        subtask -> new StateSpace(new Store(subtask, parallelism), ValueCodec.INSTANCE, budget) {})
                .toList();
    }

    /** The heap that the open subtasks account for. */
    public long heapBytes() {
        return budget.used();
    }

    public int pageCount() {
        return pages.size();
    }

    private final class Store implements PageStore {
        private final int subtask;
        private final int parallelism;

        Store(int subtask, int parallelism) {
            this.subtask = subtask;
            this.parallelism = parallelism;
        }

        @Override
        public Shards shards() {
            return SHARDS;
        }

        @Override
        public boolean keepsObjects() {
            return budgetBytes == ON_HEAP;
        }

        @Override
        public void writePage(int shard, String key, StoredPage base) {
            pages.put(name(shard, key), new ArrayList<>());
            appendDelta(shard, key, base);
        }

        @Override
        public void appendDelta(int shard, String key, StoredPage delta) {
            pages.get(name(shard, key)).add(new StoredPage.Bytes(delta.bytes()));
        }

        @Override
        public List<StoredPage> readPage(int shard, String key) {
            return List.copyOf(pages.get(name(shard, key)));
        }

        @Override
        public void deletePage(int shard, String key) {
            pages.remove(name(shard, key));
        }

        @Override
        public void writeHeader(int shard, String key, long[] header) {
            headers.get(owned(shard)).put(key, header);
        }

        @Override
        public void deleteHeader(int shard, String key) {
            headers.get(owned(shard)).remove(key);
        }

        @Override
        public Map<String, long[]> readHeaders(int shard) {
            return ownerOf(shard) == subtask ? headers.get(shard) : Map.of();
        }

        private String name(int shard, String key) {
            return owned(shard) + " " + key;
        }

        private int owned(int shard) {
            assertThat(ownerOf(shard)).as("the owner of the shard").isEqualTo(subtask);
            return shard;
        }

        private int ownerOf(int shard) {
            return SHARDS.subtask(SHARDS.keyIn(shard), parallelism);
        }
    }
}
