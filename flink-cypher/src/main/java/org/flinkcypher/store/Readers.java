package org.flinkcypher.store;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.change.TableLoaded;
import org.flinkcypher.store.StoreMessage.Mark;
import org.flinkcypher.store.StoreMessage.Reader;

/** What the marks of the sources' readers have said since the job started or was restored. */
final class Readers {
    private final Map<Reader, Long> sequences = new HashMap<>();
    private final Map<Integer, Integer> counts = new HashMap<>();
    private final Set<Reader> ended = new HashSet<>();
    private final SetMultimap<Integer, Reader> loaded = HashMultimap.create();

    void note(Mark mark) {
        sequences.put(mark.reader(), mark.sequence());
        counts.put(mark.reader().source(), mark.reader().count());
        if (mark.ended()) {
            ended.add(mark.reader());
        }
        if (mark.news() instanceof TableLoaded news) {
            loaded.put(news.table(), mark.reader());
        }
    }

    boolean haveReached(Map<Reader, Long> marks) {
        return marks.entrySet().stream().allMatch(mark -> sequences.getOrDefault(mark.getKey(), 0L) >= mark.getValue());
    }

    boolean haveEnded(int source) {
        return allOf(source, Set.of());
    }

    boolean haveLoaded(int source, int table) {
        return allOf(source, loaded.get(table));
    }

    private boolean allOf(int source, Set<Reader> done) {
        int count = counts.getOrDefault(source, 0);
        for (int index = 0; index < count; index++) {
            Reader reader = new Reader(source, index, count);
            if (!ended.contains(reader) && !done.contains(reader)) {
                return false;
            }
        }
        return count > 0;
    }
}
