package org.flinkcypher.state.index;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.state.page.RowBuffer;

/**
 * Finds the recent changes of a key, newest first, through a hash table and a chain. It takes versions in only once a
 * reader needs them, and leaves out those that have been spilled.
 */
final class ChangeLookup {
    static final int NONE = -1;
    private static final int SEEN_WORDS = 1 << 10;

    private final boolean withFirstColumn;
    private LongIntHashMap newest = new LongIntHashMap();

    /** A bit for some bits of each hash key. Most keys have no change, which this tells from the processor's cache. */
    private long[] seen = {};

    // For each entry: the one before it under the same hash key, and its batch.
    private final IntArrayList previous = new IntArrayList();
    private final IntArrayList batchOf = new IntArrayList();

    private final List<Source> batches = new ArrayList<>();
    private long takenThrough = Long.MIN_VALUE;

    private record Source(long time, long[] keys, Batch rows, int firstEntry) {}

    ChangeLookup(boolean withFirstColumn) {
        this.withFirstColumn = withFirstColumn;
    }

    void takeThrough(long time, NavigableMap<Long, RowBuffer> versions) {
        if (time <= takenThrough) {
            return;
        }
        versions.subMap(takenThrough, false, time, true).forEach((version, rows) -> {
            if (rows.spilled() == null) {
                rows.forEach((keys, batch) -> take(new Source(version, keys, batch, previous.size())));
            }
        });
        takenThrough = time;
    }

    /** Starts afresh once most entries are stale, so that each is taken in about twice. */
    void forgetThrough(long time) {
        if (!previous.isEmpty() && timeOf(previous.size() / 2) <= time) {
            newest = new LongIntHashMap(newest.size());
            previous.elementsCount = 0;
            batchOf.elementsCount = 0;
            batches.clear();
            Arrays.fill(seen, 0);
            takenThrough = Long.MIN_VALUE;
        }
    }

    /** The newest entry that may be of this key and first column. */
    int newest(long key, long firstColumn) {
        long hash = hashKey(key, firstColumn);
        return seen.length == 0 || (seen[wordOf(hash)] & 1L << hash) == 0 ? NONE : newest.getOrDefault(hash, NONE);
    }

    int previous(int entry) {
        return previous.buffer[entry];
    }

    boolean isOf(int entry, long key, long firstColumn) {
        return !withFirstColumn
                || (source(entry).keys()[row(entry)] == key
                        && rows(entry).column(0).bits(row(entry)) == firstColumn);
    }

    long timeOf(int entry) {
        return source(entry).time();
    }

    Batch rows(int entry) {
        return source(entry).rows();
    }

    int row(int entry) {
        return entry - source(entry).firstEntry();
    }

    private Source source(int entry) {
        return batches.get(batchOf.buffer[entry]);
    }

    private void take(Source source) {
        seen = seen.length == 0 ? new long[SEEN_WORDS] : seen;
        long[] firstColumn = withFirstColumn ? source.rows().column(0).bits() : source.keys();
        for (int row = 0; row < source.rows().size(); row++) {
            long key = hashKey(source.keys()[row], firstColumn[row]);
            seen[wordOf(key)] |= 1L << key;
            int slot = newest.indexOf(key);
            if (newest.indexExists(slot)) {
                previous.add(newest.indexReplace(slot, previous.size()));
            } else {
                newest.indexInsert(slot, key, previous.size());
                previous.add(NONE);
            }
            batchOf.add(batches.size());
        }
        batches.add(source);
    }

    private long hashKey(long key, long firstColumn) {
        return withFirstColumn ? Hashes.combine(key, firstColumn) : key;
    }

    private static int wordOf(long hash) {
        return (int) (hash >>> 6) & (SEEN_WORDS - 1);
    }
}
