package org.flinkcypher.state.csr;

import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/**
 * Brings what a group of keys will need into the processor's cache. One seek is a chain of misses, each waiting for the
 * last. Taking one step for all keys before the next lets the misses of different keys overlap. It changes no state.
 */
final class Prefetcher {
    static final int GROUP = 32;

    /** Fewer rows than this stay in the cache by themselves. */
    static final int MIN_ROWS = 1 << 14;

    private static final int LONGS_PER_LINE = 8;

    private final Pages pages;
    private final long[] positions = new long[GROUP];
    private final @Nullable Segment[] segments = new Segment[GROUP];
    private final @Nullable Overlay[] overlays = new Overlay[GROUP];
    private final int[] guesses = new int[GROUP];

    /** The sum of all that was read, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    Prefetcher(Pages pages) {
        this.pages = pages;
    }

    void forReading(long[] keys, int from, int length) {
        int count = findPages(keys, from, length);
        for (int i = 0; i < count; i++) {
            Segment segment = segments[i];
            guesses[i] = segment == null ? 0 : segment.keyNear(positions[i]);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Segment segment = segments[i];
            if (segment != null) {
                sum += segment.positions[guesses[i]];
                guesses[i] = segment.firstRow(guesses[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            Segment segment = segments[i];
            if (segment != null) {
                int further = Math.min(guesses[i] + LONGS_PER_LINE, segment.size - 1);
                for (Column column : segment.columns) {
                    sum += column.bits(guesses[i]) + column.bits(further);
                }
            }
        }
        touched += sum + touchOverlays(count);
    }

    void forWriting(long[] keys, int from, int length) {
        int count = findPages(keys, from, length);
        long sum = touchOverlays(count);
        for (int i = 0; i < count; i++) {
            Overlay overlay = overlays[i];
            sum += overlay == null ? 0 : overlay.touchEnds();
        }
        touched += sum;
    }

    /** Takes each run of equal keys once, and gives the number of runs. */
    private int findPages(long[] keys, int from, int length) {
        int count = 0;
        for (int i = from; i < from + length; i++) {
            if (i == from || keys[i] != keys[i - 1]) {
                long position = Shards.position(keys[i]);
                PageList list = pages.list(pages.shards.at(position));
                positions[count] = position;
                guesses[count++] = list == null ? -1 : list.firstWith(position);
            }
        }
        for (int i = 0; i < count; i++) {
            PageList list = pages.list(pages.shards.at(positions[i]));
            Page page = list == null ? null : list.get(guesses[i]);
            segments[i] = page == null ? null : page.segment;
            overlays[i] = page == null ? null : page.overlay;
        }
        for (int i = 0; i < count; i++) {
            Segment segment = segments[i];
            segments[i] = segment != null && segment.size > 0 ? segment : null;
        }
        return count;
    }

    private long touchOverlays(int count) {
        for (int i = 0; i < count; i++) {
            Overlay overlay = overlays[i];
            guesses[i] = overlay == null ? 0 : overlay.entryNear(positions[i]);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Overlay overlay = overlays[i];
            sum += overlay == null ? 0 : overlay.touch(guesses[i]);
        }
        return sum;
    }
}
