package org.flinkcypher.state.flink;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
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

/** Keeps pages and headers in two map states. It leaves the backend's current key as it found it. */
final class KeyedPageStore implements PageStore {
    private final KeyedStateBackend<Integer> backend;
    private final Shards shards;
    private final ShardKeys keys;
    private final KeyGroupRange owned;
    private final MapState<String, StoredPage> pages;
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
        pages = mapState(backend, name + "-pages", new StoredPageSerializer());
        headers = mapState(backend, name + "-headers", LongPrimitiveArraySerializer.INSTANCE);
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
    public void writePage(int shard, String key, StoredPage page) {
        change(shard, () -> pages.put(key, page));
    }

    @Override
    public StoredPage readPage(int shard, String key) {
        return inShard(shard, () -> {
            StoredPage page = pages.get(key);
            if (page == null) {
                throw new IllegalStateException("The page " + key + " is missing");
            }
            return page;
        });
    }

    @Override
    public void deletePage(int shard, String key) {
        change(shard, () -> pages.remove(key));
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

    private static <V> MapState<String, V> mapState(
            KeyedStateBackend<Integer> backend, String name, TypeSerializer<V> values) {
        try {
            return backend.getPartitionedState(
                    VoidNamespace.INSTANCE,
                    VoidNamespaceSerializer.INSTANCE,
                    new MapStateDescriptor<>(name, StringSerializer.INSTANCE, values));
        } catch (Exception e) {
            throw new FlinkRuntimeException("Could not open the state " + name, e);
        }
    }
}
