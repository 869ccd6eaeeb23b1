package org.flinkcypher.state.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.LongPrimitiveArraySerializer;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.RunnableWithException;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Shards;

/**
 * Keeps headers in a map state, and each page in a list state with the page's key as its namespace. RocksDB appends to a
 * list without reading it, and gives all of it back in one lookup. The backend's current key is left as it was found.
 */
final class KeyedPageStore implements PageStore {
    private final KeyedStateBackend<Integer> backend;
    private final Shards shards;
    private final ShardKeys keys;
    private final KeyGroupRange owned;
    private final ListStateDescriptor<StoredPage> pages;
    private final MapState<String, long[]> headers;

    KeyedPageStore(KeyedStateBackend<Integer> backend, String name) {
        if (!(backend instanceof AbstractKeyedStateBackend<Integer> grouped)) {
            throw new IllegalArgumentException(
                    "The state backend " + backend.getClass().getSimpleName()
                            + " is not supported: use 'hashmap' or 'rocksdb', without the state changelog");
        }
        this.backend = backend;
        shards = new Shards(grouped.getNumberOfKeyGroups());
        keys = new ShardKeys(shards.count());
        owned = grouped.getKeyGroupRange();
        pages = new ListStateDescriptor<>(name + "-pages", new StoredPageSerializer());
        try {
            // Registered now, so that a restored state has its serializer before the next checkpoint.
            parts("");
            headers = backend.getPartitionedState(
                    VoidNamespace.INSTANCE,
                    VoidNamespaceSerializer.INSTANCE,
                    new MapStateDescriptor<>(
                            name + "-headers", StringSerializer.INSTANCE, LongPrimitiveArraySerializer.INSTANCE));
        } catch (Exception e) {
            throw new FlinkRuntimeException("Could not open the state " + name, e);
        }
    }

    @Override
    public Shards shards() {
        return shards;
    }

    @Override
    public boolean keepsObjects() {
        return backend instanceof HeapKeyedStateBackend;
    }

    @Override
    public void writePage(int shard, String key, StoredPage base) {
        change(shard, () -> parts(key).update(List.of(base)));
    }

    @Override
    public void appendDelta(int shard, String key, StoredPage delta) {
        change(shard, () -> parts(key).add(delta));
    }

    @Override
    public List<StoredPage> readPage(int shard, String key) {
        return inShard(shard, () -> {
            List<StoredPage> parts = new ArrayList<>();
            Objects.requireNonNull(parts(key).get(), () -> "The page " + key + " is missing")
                    .forEach(parts::add);
            return parts;
        });
    }

    @Override
    public void deletePage(int shard, String key) {
        change(shard, () -> parts(key).clear());
    }

    @Override
    public void writeHeader(int shard, String key, long[] header) {
        change(shard, () -> headers.put(key, header));
    }

    @Override
    public void deleteHeader(int shard, String key) {
        change(shard, () -> headers.remove(key));
    }

    @Override
    public Map<String, long[]> readHeaders(int shard) {
        Map<String, long[]> found = new HashMap<>();
        if (owned.contains(shard)) {
            change(shard, () -> headers.entries().forEach(entry -> found.put(entry.getKey(), entry.getValue())));
        }
        return found;
    }

    private void change(int shard, RunnableWithException action) {
        inShard(shard, () -> {
            action.run();
            return true;
        });
    }

    private <T> T inShard(int shard, Callable<T> action) {
        Integer before = backend.getCurrentKey();
        try {
            backend.setCurrentKey(keys.keyOf(shard));
            return action.call();
        } catch (Exception e) {
            throw new FlinkRuntimeException("Could not reach the state of shard " + shard, e);
        } finally {
            if (before != null) {
                backend.setCurrentKey(before);
            }
        }
    }

    private ListState<StoredPage> parts(String key) throws Exception {
        return backend.getPartitionedState(key, StringSerializer.INSTANCE, pages);
    }
}
