package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.HeapClaim;
import org.flinkcypher.state.page.StateSpace;

/**
 * Where one subtask of the store keeps things. Rows that wait on the heap count against the memory budget of its tables,
 * and move to the blob store when that runs short.
 */
public final class Storage {
    private final Shards shards;
    private final StateSpace tables;
    private final BlobStore blobs;
    private final long packAbove;
    private final HeapClaim claim;
    private final List<Spillable> buffers = new ArrayList<>();
    private long waitingBytes;

    /** @param packAbove so many bytes of waiting rows go to the blob store in any case, where they take a fraction of the room */
    public Storage(Shards shards, StateSpace tables, BlobStore blobs, long packAbove) {
        this.shards = shards;
        this.tables = tables;
        this.blobs = blobs;
        this.packAbove = packAbove;
        claim = new HeapClaim(tables, () -> "waiting changes");
    }

    /** Takes the number of subtasks that may share this JVM. */
    public static Storage withShareOfHeap(Shards shards, StateSpace tables, BlobStore blobs, int subtasks) {
        return new Storage(shards, tables, blobs, Runtime.getRuntime().maxMemory() / 6 / subtasks);
    }

    Shards shards() {
        return shards;
    }

    StateSpace tables() {
        return tables;
    }

    BlobStore blobs() {
        return blobs;
    }

    long waitingBytes() {
        return waitingBytes;
    }

    void register(Spillable buffer) {
        buffers.add(buffer);
    }

    /** Notes that a buffer has grown or shrunk. */
    void charge(long bytes) {
        waitingBytes += bytes;
        claim.add(bytes);
    }

    /** Spills the largest buffers until the rest fit. */
    void relieve() {
        while (waitingBytes > packAbove || claim.mustSpill()) {
            buffers.stream()
                    .max(Comparator.comparingLong(Spillable::bytesOnHeap))
                    .orElseThrow()
                    .spill();
        }
    }

    /** Puts everything into state, for a checkpoint. */
    void flush() {
        buffers.forEach(Spillable::spill);
        tables.flush();
    }
}
