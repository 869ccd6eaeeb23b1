package org.flinkcypher.flink;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.runtime.state.internal.InternalValueState;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.flink.ShardKeys;
import org.flinkcypher.store.BlobStore;
import org.jspecify.annotations.Nullable;

/** A blob store in a keyed backend. Labels are namespaces: a map state on the heap would be copied whole during checkpoints. */
final class KeyedBlobStore implements BlobStore {
    private static final String NAME = "shelf";

    private final KeyedStateBackend<Integer> backend;
    private final KeyGroupRange range;
    private final ShardKeys keys;
    private final InternalValueState<Integer, String, byte[]> state;
    private final Set<String> restoredLabels = new HashSet<>();
    private final AtomicLong size = new AtomicLong();

    @SuppressWarnings("unchecked")
    KeyedBlobStore(KeyedStateBackend<Integer> backend, Shards shards) throws Exception {
        this.backend = backend;
        range = ((CheckpointableKeyedStateBackend<Integer>) backend).getKeyGroupRange();
        keys = new ShardKeys(shards.count());
        state = (InternalValueState<Integer, String, byte[]>) backend.getOrCreateKeyedState(
                StringSerializer.INSTANCE, new ValueStateDescriptor<>(NAME, BytePrimitiveArraySerializer.INSTANCE));
        try (Stream<Tuple2<Integer, String>> entries = backend.getKeysAndNamespaces(NAME)) {
            for (Tuple2<Integer, String> entry : entries.toList()) {
                restoredLabels.add(entry.f1);
                backend.setCurrentKey(entry.f0);
                state.setCurrentNamespace(entry.f1);
                size.addAndGet(state.value().length);
            }
        }
    }

    long sizeInBytes() {
        return size.get();
    }

    @Override
    public int firstShard() {
        return range.getStartKeyGroup();
    }

    @Override
    public int shardCount() {
        return range.getNumberOfKeyGroups();
    }

    @Override
    public boolean isOnDisk() {
        return !(backend instanceof HeapKeyedStateBackend);
    }

    @Override
    public void put(int shard, String label, byte[] bytes) {
        try {
            at(shard, label).update(bytes);
            size.addAndGet(bytes.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public byte @Nullable [] get(int shard, String label) {
        try {
            return at(shard, label).value();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public byte @Nullable [] remove(int shard, String label) {
        byte[] bytes = get(shard, label);
        if (bytes != null) {
            state.clear();
            size.addAndGet(-bytes.length);
        }
        return bytes;
    }

    @Override
    public Set<String> restoredLabels() {
        return restoredLabels;
    }

    private InternalValueState<Integer, String, byte[]> at(int shard, String label) {
        backend.setCurrentKey(keys.keyOf(shard));
        state.setCurrentNamespace(label);
        return state;
    }
}
