package org.flinkcypher.store;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.packed.StoredBatches;
import org.flinkcypher.value.ValueCodec;

/**
 * Named batches in the blob store. A chunk has a part in each shard that owns some of its rows, so that rescaling moves rows
 * along with the elements that they are about.
 */
final class SpilledBatches {
    /** The id column of rows that belong to no shard. */
    static final int NO_ID = -1;

    /** The origin and offset of a chunk that is known by its time alone. */
    static final long UNKNOWN = Long.MIN_VALUE;

    /** Where a chunk's first row stands: its time, and in a queue of changes its origin and offset. */
    record Key(long time, long origin, long offset, long serial) {}

    private final StoredBatches codec = new StoredBatches(ValueCodec.INSTANCE);
    private final Storage storage;
    private final BlobStore blobs;
    private final String prefix;
    private final int idColumn;
    private final NavigableSet<Key> keys = new TreeSet<>(Comparator.comparingLong(Key::time)
            .thenComparingLong(Key::origin)
            .thenComparingLong(Key::offset)
            .thenComparingLong(Key::serial));
    private long nextSerial;

    SpilledBatches(Storage storage, String name, int idColumn) {
        this.storage = storage;
        this.idColumn = idColumn;
        blobs = storage.blobs();
        prefix = name.length() + ":" + name + ":";
        for (String label : blobs.restoredLabels()) {
            if (label.startsWith(prefix)) {
                long[] parts = Splitter.on(':')
                        .splitToStream(label.substring(prefix.length()))
                        .mapToLong(Long::parseLong)
                        .toArray();
                Key key = parts.length == 2
                        ? new Key(parts[0], UNKNOWN, UNKNOWN, parts[1])
                        : new Key(parts[0], parts[2], parts[3], parts[1]);
                keys.add(key);
                nextSerial = Math.max(nextSerial, key.serial() + 1);
            }
        }
    }

    /** In order of their first rows, and then of writing. */
    NavigableSet<Key> keys() {
        return keys;
    }

    Key newKey(long time, long origin, long offset) {
        Key key = new Key(time, origin, offset, nextSerial++);
        keys.add(key);
        return key;
    }

    void put(Key key, Batch rows) {
        if (idColumn == NO_ID) {
            putPart(key, blobs.firstShard() + (int) (key.serial() % blobs.shardCount()), rows);
            return;
        }
        Batch[] parts = byShard(rows);
        for (int part = 0; part < parts.length; part++) {
            putPart(key, blobs.firstShard() + part, parts[part]);
        }
    }

    /** One batch for each shard of this subtask. */
    Batch[] byShard(Batch rows) {
        long[] ids = rows.column(idColumn).bits();
        int first = blobs.firstShard();
        int[] shardOfRow = new int[rows.size()];
        for (int row = 0; row < shardOfRow.length; row++) {
            shardOfRow[row] = storage.shards().of(ids[row]) - first;
        }
        return rows.split(shardOfRow, blobs.shardCount());
    }

    void putPart(Key key, int shard, Batch rows) {
        if (!rows.isEmpty()) {
            blobs.put(shard, label(key), codec.encode(rows));
        }
    }

    void readPart(Key key, int shard, boolean remove, Consumer<Batch> out) {
        byte[] bytes = remove ? blobs.remove(shard, label(key)) : blobs.get(shard, label(key));
        if (bytes != null) {
            out.accept(codec.decode(bytes));
        }
    }

    Batch read(Key key, boolean remove) {
        List<Batch> parts = new ArrayList<>();
        for (int part = 0; part < blobs.shardCount(); part++) {
            readPart(key, blobs.firstShard() + part, remove, parts::add);
        }
        if (remove) {
            keys.remove(key);
        }
        return Batch.concat(parts);
    }

    /** Replaces the rows of each part where it is. */
    void rewrite(UnaryOperator<Batch> rewrite) {
        for (Key key : List.copyOf(keys)) {
            List<Batch> kept = new ArrayList<>();
            for (int part = 0; part < blobs.shardCount(); part++) {
                int shard = blobs.firstShard() + part;
                readPart(key, shard, true, rows -> {
                    Batch rewritten = rewrite.apply(rows);
                    putPart(key, shard, rewritten);
                    kept.add(rewritten);
                });
            }
            if (kept.stream().allMatch(Batch::isEmpty)) {
                keys.remove(key);
            }
        }
    }

    void clear() {
        for (Key key : keys) {
            for (int part = 0; part < blobs.shardCount(); part++) {
                blobs.remove(blobs.firstShard() + part, label(key));
            }
        }
        keys.clear();
    }

    private String label(Key key) {
        String label = prefix + key.time() + ":" + key.serial();
        return key.origin() == UNKNOWN ? label : label + ":" + key.origin() + ":" + key.offset();
    }
}
