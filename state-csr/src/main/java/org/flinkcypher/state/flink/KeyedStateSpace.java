package org.flinkcypher.state.flink;

import org.apache.flink.runtime.state.KeyedStateBackend;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.page.StateSpace;

/**
 * A state space in an operator's keyed backend. Make it in {@code initializeState}, flush it in {@code snapshotState} and
 * close it with the operator. It must be given only routing keys whose shards are key groups of its subtask.
 */
public final class KeyedStateSpace extends StateSpace implements AutoCloseable {
    private boolean closed;

    /** A space that shares {@linkplain CacheBudget#shared the JVM's cache budget}. */
    public KeyedStateSpace(KeyedStateBackend<Integer> backend, String name, ObjectCodec values) {
        this(backend, name, values, CacheBudget.shared());
    }

    public KeyedStateSpace(KeyedStateBackend<Integer> backend, String name, ObjectCodec values, CacheBudget budget) {
        super(new KeyedPageStore(backend, name), values, budget);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            releaseCache();
        }
    }
}
