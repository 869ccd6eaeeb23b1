package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.state.column.Batch;

/**
 * Gathers the rows of the first snapshot and gives them back shard by shard. A table larger than the cache is then
 * written in one pass, where rows in their own order would each touch another page. A table on the heap takes rows in any
 * order, so there they pass straight through.
 */
final class LoadBuffer implements Spillable {
    /** So many rows are split at once, to keep the parts from being tiny. */
    private static final int SPLIT_ROWS = 8 * Batch.MAX_ROWS;

    private final Storage storage;
    private final SpilledBatches chunks;
    private final Consumer<Batch> out;
    private final boolean isOnDisk;
    private final int firstShard;
    private final List<Batch> unsplit = new ArrayList<>();
    private final List<List<Batch>> parts = new ArrayList<>();
    private int unsplitRows;
    private long bytesOnHeap;

    LoadBuffer(Storage storage, String name, Consumer<Batch> out) {
        this.storage = storage;
        this.out = out;
        storage.register(this);
        firstShard = storage.blobs().firstShard();
        isOnDisk = storage.blobs().isOnDisk();
        chunks = new SpilledBatches(storage, name, ChangeBatch.ID);
        for (int part = 0; part < storage.blobs().shardCount(); part++) {
            parts.add(new ArrayList<>());
        }
    }

    void add(Batch rows) {
        if (!isOnDisk) {
            out.accept(rows);
            return;
        }
        unsplit.add(rows);
        unsplitRows += rows.size();
        charge(Batches.footprint(rows));
        if (unsplitRows >= SPLIT_ROWS) {
            split();
        }
        storage.relieve();
    }

    /** Gives up the rows of a shard. Those of one id come in the order in which they were added. */
    void drain(int shard) {
        split();
        // Whoever takes the rows may make this buffer spill.
        List<Batch> newest = parts.set(shard - firstShard, new ArrayList<>());
        newest.forEach(rows -> charge(-Batches.footprint(rows)));
        for (SpilledBatches.Key key : List.copyOf(chunks.keys())) {
            chunks.readPart(key, shard, true, out);
        }
        newest.forEach(out);
    }

    /** Replaces all rows, a chunk at a time, keeping their order. */
    void rewrite(UnaryOperator<Batch> rewrite) {
        spill();
        chunks.rewrite(rewrite);
    }

    @Override
    public long bytesOnHeap() {
        return bytesOnHeap;
    }

    @Override
    public void spill() {
        if (bytesOnHeap == 0) {
            return;
        }
        split();
        SpilledBatches.Key key = chunks.newKey(0, SpilledBatches.UNKNOWN, SpilledBatches.UNKNOWN);
        for (int part = 0; part < parts.size(); part++) {
            chunks.putPart(key, firstShard + part, Batch.concat(parts.set(part, new ArrayList<>())));
        }
        charge(-bytesOnHeap);
    }

    void clear() {
        unsplit.clear();
        unsplitRows = 0;
        parts.forEach(List::clear);
        chunks.clear();
        charge(-bytesOnHeap);
    }

    private void split() {
        if (unsplit.isEmpty()) {
            return;
        }
        Batch[] byShard = chunks.byShard(Batch.concat(unsplit));
        for (int part = 0; part < byShard.length; part++) {
            if (!byShard[part].isEmpty()) {
                parts.get(part).add(byShard[part]);
                charge(Batches.footprint(byShard[part]));
            }
        }
        unsplit.forEach(rows -> charge(-Batches.footprint(rows)));
        unsplit.clear();
        unsplitRows = 0;
    }

    private void charge(long bytes) {
        bytesOnHeap += bytes;
        storage.charge(bytes);
    }
}
