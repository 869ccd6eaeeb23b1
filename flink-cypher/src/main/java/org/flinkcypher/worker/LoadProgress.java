package org.flinkcypher.worker;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** What a checkpoint must know of a plan besides its rows: how far the initial snapshot has got, and which steps halted. */
public final class LoadProgress {
    private final BitSet finished = new BitSet();
    private final BitSet halted = new BitSet();

    /** For each step that is under way, the shards that it has done. */
    private final Map<Integer, BitSet> shards = new TreeMap<>();

    /** Merges the records of all workers, so that any number of them can go on. None are a fresh start. */
    public static LoadProgress of(List<LoadProgress> workers) {
        LoadProgress all = new LoadProgress();
        workers.stream().findFirst().ifPresent(first -> all.finished.or(first.finished));
        for (LoadProgress worker : workers) {
            all.finished.and(worker.finished);
            all.halted.or(worker.halted);
            worker.shards.forEach((step, done) -> all.shardsOf(step).or(done));
        }
        return all;
    }

    public static LoadProgress read(DataInput in) throws IOException {
        LoadProgress progress = new LoadProgress();
        progress.finished.or(readBits(in));
        progress.halted.or(readBits(in));
        for (int left = in.readInt(); left > 0; left--) {
            progress.shards.put(in.readInt(), readBits(in));
        }
        return progress;
    }

    public void write(DataOutput out) throws IOException {
        writeBits(finished, out);
        writeBits(halted, out);
        out.writeInt(shards.size());
        for (Map.Entry<Integer, BitSet> step : shards.entrySet()) {
            out.writeInt(step.getKey());
            writeBits(step.getValue(), out);
        }
    }

    boolean isFinished(int step) {
        return finished.get(step);
    }

    void finish(int step) {
        finished.set(step);
    }

    boolean isHalted(int step) {
        return halted.get(step);
    }

    void halt(int step) {
        halted.set(step);
    }

    /** Takes the first of this worker's shards that the step has not done, or gives -1. */
    int nextShard(int step, int count, IntPredicate isOwn) {
        BitSet done = shardsOf(step);
        for (int shard = done.nextClearBit(0); shard < count; shard = done.nextClearBit(shard + 1)) {
            if (isOwn.test(shard)) {
                done.set(shard);
                return shard;
            }
        }
        return -1;
    }

    /** Once every worker has finished every step. */
    void forgetShards() {
        shards.clear();
    }

    private BitSet shardsOf(int step) {
        return shards.computeIfAbsent(step, unused -> new BitSet());
    }

    private static void writeBits(BitSet bits, DataOutput out) throws IOException {
        byte[] bytes = bits.toByteArray();
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static BitSet readBits(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return BitSet.valueOf(bytes);
    }
}
