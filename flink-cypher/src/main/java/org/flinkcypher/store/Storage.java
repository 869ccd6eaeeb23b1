package org.flinkcypher.store;

import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;

/**
 * Where one subtask of the store keeps things.
 *
 * @param budget how many bytes of waiting rows may stay on the heap
 */
public record Storage(Shards shards, StateSpace tables, Shelf shelf, long budget) {

    /** Takes the number of subtasks that may share this JVM. */
    public static Storage withShareOfHeap(Shards shards, StateSpace tables, Shelf shelf, int subtasks) {
        long share = Runtime.getRuntime().maxMemory() / (shelf.isOnDisk() ? 10 : 6);
        return new Storage(shards, tables, shelf, share / subtasks);
    }
}
