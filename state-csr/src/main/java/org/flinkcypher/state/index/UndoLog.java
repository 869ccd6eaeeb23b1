package org.flinkcypher.state.index;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What the entries of {@link UniqueRows} held before their recent changes, which are numbered from 1. */
final class UndoLog {
    /** The two words of an entry, for each change from {@link #first} on. */
    private final LongArrayList words = new LongArrayList();

    private final NavigableMap<Long, Integer> firstByTime = new TreeMap<>();
    private int first = 1;

    /** The number that the next change will get. */
    int next() {
        return first + words.size() / 2;
    }

    /** Returns the number of this time's first change. */
    int begin(long time) {
        return firstByTime.computeIfAbsent(time, unused -> next());
    }

    int add(long weight, long place) {
        words.add(weight, place);
        return next() - 1;
    }

    /** Changes from this number on are too new for a reader of this time. */
    int firstAfter(long time) {
        Map.Entry<Long, Integer> later = firstByTime.higherEntry(time);
        return later == null ? next() : later.getValue();
    }

    long weightBefore(int change) {
        return words.get(2 * (change - first));
    }

    long placeBefore(int change) {
        return words.get(2 * (change - first) + 1);
    }

    void forgetThrough(long time) {
        int needed = firstAfter(time);
        firstByTime.headMap(time, true).clear();
        if (needed - first >= next() - needed) {
            int stale = 2 * (needed - first);
            System.arraycopy(words.buffer, stale, words.buffer, 0, words.size() - stale);
            words.elementsCount -= stale;
            first = needed;
        }
    }

    long retainedBytes() {
        return (long) Long.BYTES * words.buffer.length;
    }
}
