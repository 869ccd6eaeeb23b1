package org.flinkcypher.cluster;

import java.util.stream.Stream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;

/** Where Flink puts a key. */
public final class KeyGroups {
    private KeyGroups() {}

    public static int groupOf(Object key, int groups) {
        return KeyGroupRangeAssignment.assignToKeyGroup(key, groups);
    }

    public static int subtaskOf(Object key, int groups, int subtasks) {
        return KeyGroupRangeAssignment.assignKeyToParallelOperator(key, groups, subtasks);
    }

    /** The keys of this subtask that have a value in the state of this name. The caller closes the stream. */
    public static <K> Stream<K> keysIn(KeyedStateBackend<K> backend, String state) {
        return backend.getKeys(state, VoidNamespace.INSTANCE);
    }
}
