package org.flinkcypher.state.cache;

import java.util.List;
import java.util.Map;
import org.flinkcypher.state.column.Shards;

/** Lasting storage, by shard and key, for pages and for the small headers that list them. */
public interface PageStore {
    Shards shards();

    /** Whether pages stay on the heap as the objects that were written, so that evicting them would free nothing. */
    boolean keepsObjects();

    /** Replaces a page and all its deltas. */
    void writePage(int shard, String key, StoredPage base);

    /** Adds a delta to a page without reading it. */
    void appendDelta(int shard, String key, StoredPage delta);

    /** The base, and then the deltas, of a page that is known to exist. */
    List<StoredPage> readPage(int shard, String key);

    void deletePage(int shard, String key);

    void writeHeader(int shard, String key, long[] header);

    void deleteHeader(int shard, String key);

    /** All headers of a shard: none if it belongs to another subtask. */
    Map<String, long[]> readHeaders(int shard);
}
