package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the starts that a changed edge can affect. Outdated footprints are left until they are met or outnumber the rest. */
final class FootprintIndex {
    private static final int TOLERATED_OUTDATED = 1024;

    private final LongObjectHashMap<List<SearchFootprint>> bySource = new LongObjectHashMap<>();
    private final LongObjectHashMap<List<SearchFootprint>> byTarget = new LongObjectHashMap<>();
    private long current;
    private long outdated;

    void add(SearchFootprint footprint) {
        footprint.start().setFootprint(footprint);
        current += footprint.size();
        link(bySource, footprint.sources(), footprint);
        link(byTarget, footprint.targets(), footprint);
    }

    void remove(SearchFootprint footprint) {
        footprint.start().setFootprint(null);
        current -= footprint.size();
        outdated += footprint.size();
    }

    /** The consumer may remove the footprint that it is given. */
    void forEachAffected(long from, long to, Consumer<SearchFootprint> consumer) {
        visit(bySource.get(from), from, to, true, consumer);
        visit(byTarget.get(to), to, from, false, consumer);
    }

    void compactIfWorthwhile(Collection<Start> starts) {
        if (outdated > current + starts.size() + TOLERATED_OUTDATED) {
            bySource.release();
            byTarget.release();
            current = 0;
            outdated = 0;
            for (Start start : starts) {
                SearchFootprint footprint = start.footprint();
                if (footprint != null) {
                    add(footprint);
                }
            }
        }
    }

    private static void visit(
            @Nullable List<SearchFootprint> readers,
            long read,
            long other,
            boolean outgoing,
            Consumer<SearchFootprint> consumer) {
        if (readers != null) {
            readers.removeIf(footprint -> !footprint.isCurrent());
            for (SearchFootprint footprint : readers) {
                if (footprint.dependsOn(read, other, outgoing)) {
                    consumer.accept(footprint);
                }
            }
        }
    }

    private static void link(LongObjectHashMap<List<SearchFootprint>> index, long[] nodes, SearchFootprint footprint) {
        for (long node : nodes) {
            List<SearchFootprint> readers = index.get(node);
            if (readers == null) {
                readers = new ArrayList<>(2);
                index.put(node, readers);
            }
            readers.add(footprint);
        }
    }
}
