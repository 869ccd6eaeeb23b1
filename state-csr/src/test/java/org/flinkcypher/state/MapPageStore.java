package org.flinkcypher.state;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.flinkcypher.state.cache.CacheBudget;
import org.flinkcypher.state.cache.PageStore;
import org.flinkcypher.state.cache.StoredPage;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.page.StateSpace;

/** A store that keeps bytes, as RocksDB does, and counts its traffic. */
public final class MapPageStore implements PageStore {
    public final Map<String, List<StoredPage>> pages = new TreeMap<>();
    /** Every base as it was handed over, which is how the heap's store keeps it. */
    public final List<StoredPage> given = new ArrayList<>();

    public long bytesWritten;
    public long pagesRead;

    private final Map<Integer, Map<String, long[]>> headers = new HashMap<>();
    private final Shards shards;

    private final boolean keepsObjects;

    public MapPageStore(int shards) {
        this(shards, false);
    }

    /** With {@code keepsObjects} it passes for the heap's store. */
    public MapPageStore(int shards, boolean keepsObjects) {
        this.keepsObjects = keepsObjects;
        this.shards = new Shards(shards);
    }

    /** A space that goes on from what was last flushed. */
    public StateSpace open(CacheBudget budget) {
        return new StateSpace(this, TestValues.CODEC, budget) {};
    }

    public long bytesHeld() {
        return pages.values().stream()
                .flatMap(List::stream)
                .mapToLong(page -> page.bytes().length)
                .sum();
    }

    @Override
    public Shards shards() {
        return shards;
    }

    @Override
    public boolean keepsObjects() {
        return keepsObjects;
    }

    @Override
    public void writePage(int shard, String key, StoredPage base) {
        pages.put(shard + " " + key, new ArrayList<>());
        appendDelta(shard, key, base);
        if (keepsObjects) {
            given.add(base);
        }
    }

    @Override
    public void appendDelta(int shard, String key, StoredPage delta) {
        byte[] bytes = delta.bytes();
        bytesWritten += bytes.length;
        pages.get(shard + " " + key).add(new StoredPage.Bytes(bytes));
    }

    @Override
    public List<StoredPage> readPage(int shard, String key) {
        pagesRead++;
        return List.copyOf(pages.get(shard + " " + key));
    }

    @Override
    public void deletePage(int shard, String key) {
        Objects.requireNonNull(pages.remove(shard + " " + key));
    }

    @Override
    public void writeHeader(int shard, String key, long[] header) {
        bytesWritten += 8L * header.length;
        readHeaders(shard).put(key, header);
    }

    @Override
    public void deleteHeader(int shard, String key) {
        Objects.requireNonNull(readHeaders(shard).remove(key));
    }

    @Override
    public Map<String, long[]> readHeaders(int shard) {
        return headers.computeIfAbsent(shard, unused -> new HashMap<>());
    }
}
