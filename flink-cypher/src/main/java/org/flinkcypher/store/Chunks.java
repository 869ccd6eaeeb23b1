package org.flinkcypher.store;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchCodec;
import org.flinkcypher.value.ValueCodec;

/**
 * Named batches on the shelf. A chunk has a part in each shard that owns some of its rows, so that rescaling moves rows
 * along with the elements that they are about.
 */
final class Chunks {
    /** The id column of rows that belong to no shard. */
    static final int NO_ID = -1;

    private static final BatchCodec CODEC = new BatchCodec(ValueCodec.INSTANCE);

    record Key(long time, long serial) {}

    private final Storage storage;
    private final Shelf shelf;
    private final String prefix;
    private final int idColumn;
    private final NavigableSet<Key> keys =
            new TreeSet<>(Comparator.comparingLong(Key::time).thenComparingLong(Key::serial));
    private long nextSerial;

    Chunks(Storage storage, String name, int idColumn) {
        this.storage = storage;
        this.idColumn = idColumn;
        shelf = storage.shelf();
        prefix = name.length() + ":" + name + ":";
        for (String label : shelf.restoredLabels()) {
            if (label.startsWith(prefix)) {
                String[] parts = label.substring(prefix.length()).split(":");
                Key key = new Key(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
                keys.add(key);
                nextSerial = Math.max(nextSerial, key.serial() + 1);
            }
        }
    }

    /** In order of time, and then of writing. */
    NavigableSet<Key> keys() {
        return keys;
    }

    Key newKey(long time) {
        Key key = new Key(time, nextSerial++);
        keys.add(key);
        return key;
    }

    void put(long time, Batch rows) {
        Key key = newKey(time);
        if (idColumn == NO_ID) {
            putPart(key, (int) (key.serial() % shelf.shardCount()), rows);
            return;
        }
        Batch[] parts = byShard(rows);
        for (int part = 0; part < parts.length; part++) {
            putPart(key, part, parts[part]);
        }
    }

    /** One batch for each shard of this subtask. */
    Batch[] byShard(Batch rows) {
        long[] ids = rows.column(idColumn).bits();
        int first = shelf.firstShard();
        int[] shardOfRow = new int[rows.size()];
        for (int row = 0; row < shardOfRow.length; row++) {
            shardOfRow[row] = storage.shards().of(ids[row]) - first;
        }
        return rows.split(shardOfRow, shelf.shardCount());
    }

    void putPart(Key key, int part, Batch rows) {
        if (rows.isEmpty()) {
            return;
        }
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        try {
            CODEC.write(rows, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        shelf.put(shelf.firstShard() + part, label(key), out.toByteArray());
    }

    void readPart(Key key, int part, boolean remove, Consumer<Batch> out) {
        int shard = shelf.firstShard() + part;
        byte[] bytes = remove ? shelf.remove(shard, label(key)) : shelf.get(shard, label(key));
        if (bytes == null) {
            return;
        }
        try {
            out.accept(CODEC.read(ByteStreams.newDataInput(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Batch read(Key key, boolean remove) {
        List<Batch> parts = new ArrayList<>();
        for (int part = 0; part < shelf.shardCount(); part++) {
            readPart(key, part, remove, parts::add);
        }
        if (remove) {
            keys.remove(key);
        }
        return Batch.concat(parts);
    }

    void clear() {
        while (!keys.isEmpty()) {
            read(keys.first(), true);
        }
    }

    private String label(Key key) {
        return prefix + key.time() + ":" + key.serial();
    }
}
