package org.flinkcypher.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * How far the initial snapshot, or a replay, had come at a checkpoint.
 *
 * @param sealed whether the initial snapshot takes no more rows
 * @param sealedAnywhere the end of a batch job's input may have reached only some subtasks
 * @param loading whether some subtask had yet to announce its end
 * @param unsent by table, the shards that have not gone out whole, each with the number of its chunks that have
 */
record LoadMetadata(
        boolean sealed, boolean sealedAnywhere, boolean loading, Map<String, Map<Integer, Integer>> unsent) {
    static final LoadMetadata FRESH = new LoadMetadata(false, false, true, Map.of());
    static final LoadMetadata DONE = new LoadMetadata(true, true, false, Map.of());

    Map<Integer, Integer> unsent(String table) {
        return unsent.getOrDefault(table, Map.of());
    }

    LoadMetadata and(LoadMetadata other) {
        Map<String, Map<Integer, Integer>> all = new HashMap<>();
        for (LoadMetadata metadata : new LoadMetadata[] {this, other}) {
            metadata.unsent.forEach((table, shards) ->
                    all.computeIfAbsent(table, name -> new HashMap<>()).putAll(shards));
        }
        return new LoadMetadata(
                sealed && other.sealed, sealedAnywhere || other.sealedAnywhere, loading || other.loading, all);
    }

    void write(DataOutput out) throws IOException {
        out.writeBoolean(sealed);
        out.writeBoolean(loading);
        out.writeInt(unsent.size());
        for (Map.Entry<String, Map<Integer, Integer>> table : unsent.entrySet()) {
            out.writeUTF(table.getKey());
            out.writeInt(table.getValue().size());
            for (Map.Entry<Integer, Integer> shard : table.getValue().entrySet()) {
                out.writeInt(shard.getKey());
                out.writeInt(shard.getValue());
            }
        }
    }

    static LoadMetadata read(DataInput in, int format) throws IOException {
        boolean sealed = in.readBoolean();
        if (format == 1) {
            return sealed ? DONE : FRESH;
        }
        boolean loading = in.readBoolean();
        Map<String, Map<Integer, Integer>> unsent = new HashMap<>();
        for (int tables = in.readInt(); tables > 0; tables--) {
            Map<Integer, Integer> shards = new HashMap<>();
            unsent.put(in.readUTF(), shards);
            for (int left = in.readInt(); left > 0; left--) {
                shards.put(in.readInt(), in.readInt());
            }
        }
        return new LoadMetadata(sealed, sealed, loading, unsent);
    }
}
