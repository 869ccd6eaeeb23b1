package org.flinkcypher.state.csr;

import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a group of keys. One seek is a chain of cache misses, each waiting for the last. Taking one step for
 * all keys before the next lets the misses of different keys overlap. Equal keys in a row are found once.
 */
final class Probes {
    static final int GROUP = 32;

    private static final Column NO_ROWS = Column.constant(0L, 1);

    private final Pages pages;

    // For each probe: what it seeks, and which of the lists below holds that, or -1 if it must seek by itself.
    private final long[] keys = new long[GROUP];
    private final long[] bits = new long[GROUP];
    private final int[] listOf = new int[GROUP];
    private int size;
    private boolean narrowed;

    // For each list, the rows of one key in one page.
    private final long[] positions = new long[GROUP];
    private final Segment[] segments = new Segment[GROUP];
    private final @Nullable Overlay[] overlays = new Overlay[GROUP];
    private final int[] starts = new int[GROUP];
    private final int[] ends = new int[GROUP];
    private final long[] runs = new long[GROUP];
    private int lists;

    // For each narrowed probe, the state of its binary search.
    private final Column[] searched = new Column[GROUP];
    private final int[] lows = new int[GROUP];
    private final int[] spans = new int[GROUP];

    /** The sum of all that was read ahead, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    Probes(Pages pages) {
        this.pages = pages;
    }

    /** Finds a range of keys, and with {@code firstColumn} the place of each probe's bits among its key's rows. */
    void locate(long[] allKeys, long @Nullable [] firstColumn, int from, int count) {
        System.arraycopy(allKeys, from, keys, 0, count);
        size = count;
        narrowed = firstColumn != null;
        if (firstColumn != null) {
            System.arraycopy(firstColumn, from, bits, 0, count);
        }
        findPages(count);
        touchKeys();
        findLists();
        if (narrowed) {
            searchLists(count);
        } else {
            touchRows();
        }
    }

    /** The list that holds all rows of the key, or -1. */
    int listOf(int probe, long key) {
        return probe < size && keys[probe] == key && !narrowed ? listOf[probe] : -1;
    }

    /** The list that holds those rows of the key whose first column has these bits, or -1. */
    int listOf(int probe, long key, long wanted) {
        return probe < size && keys[probe] == key && (!narrowed || bits[probe] == wanted) ? listOf[probe] : -1;
    }

    Segment segment(int list) {
        return segments[list];
    }

    @Nullable
    Overlay overlay(int list) {
        return overlays[list];
    }

    int start(int list) {
        return starts[list];
    }

    int end(int list) {
        return ends[list];
    }

    long run(int list) {
        return runs[list];
    }

    /** The first row of the probe's list whose first column is not below these bits. */
    int firstRowWith(int probe, long wanted) {
        int list = listOf[probe];
        if (starts[list] == ends[list]) {
            return starts[list];
        } else if (!narrowed) {
            return RowOrder.lowerBound(segments[list].columns[0], starts[list], ends[list], wanted);
        }
        return searched[probe].bits(lows[probe]) < wanted ? lows[probe] + 1 : lows[probe];
    }

    private void findPages(int count) {
        lists = 0;
        boolean inOnePage = false;
        for (int probe = 0; probe < count; probe++) {
            if (inOnePage && keys[probe] == keys[probe - 1]) {
                listOf[probe] = listOf[probe - 1];
            } else {
                inOnePage = findPage(probe);
            }
        }
    }

    /** Tells whether all of the key's rows are in one page. */
    private boolean findPage(int probe) {
        listOf[probe] = -1;
        long position = Shards.position(keys[probe]);
        PageList list = pages.list(pages.shards.at(position));
        if (list == null) {
            return true;
        }
        int number = list.firstWith(position);
        boolean inOnePage = !list.continuesAfter(number, position);
        if (!inOnePage) {
            number = narrowed ? list.firstWith(position, bits[probe]) : number;
            if (!narrowed || list.continuesAfter(number, position, bits[probe])) {
                return false;
            }
        }
        Page page = list.get(number);
        if (page.segment != null) {
            positions[lists] = position;
            segments[lists] = pages.segment(page);
            overlays[lists] = page.overlay;
            listOf[probe] = lists++;
        }
        return inOnePage;
    }

    private void touchKeys() {
        long sum = 0;
        for (int list = 0; list < lists; list++) {
            starts[list] = segments[list].keyNear(positions[list]);
            Overlay overlay = overlays[list];
            sum += overlay == null ? 0 : overlay.touch(positions[list]);
        }
        for (int list = 0; list < lists; list++) {
            sum += segments[list].touchKey(starts[list]);
        }
        touched += sum;
    }

    private void findLists() {
        long sum = 0;
        for (int list = 0; list < lists; list++) {
            Segment segment = segments[list];
            int key = segment.find(positions[list]);
            starts[list] = key < 0 ? 0 : segment.firstRow(key);
            ends[list] = key < 0 ? 0 : segment.firstRow(key + 1);
            Overlay overlay = overlays[list];
            runs[list] = overlay == null ? Overlay.NO_RUN : overlay.run(positions[list]);
        }
        for (int list = 0; list < lists; list++) {
            Overlay overlay = overlays[list];
            sum += overlay == null ? 0 : overlay.firstBits(Overlay.start(runs[list]));
        }
        touched += sum;
    }

    private void touchRows() {
        long sum = 0;
        for (int list = 0; list < lists; list++) {
            if (starts[list] < ends[list]) {
                sum += touchRow(segments[list].columns, starts[list]) + segments[list].weight(starts[list]);
            }
        }
        for (int list = 0; list < lists; list++) {
            Overlay overlay = overlays[list];
            if (overlay != null) {
                int row = overlay.row(Overlay.start(runs[list]));
                sum += touchRow(overlay.columns, row) + overlay.weight(row);
            }
        }
        touched += sum;
    }

    private static long touchRow(Column[] columns, int row) {
        long sum = 0;
        for (Column column : columns) {
            sum += column.bits(row);
        }
        return sum;
    }

    /** All binary searches halve their spans together. */
    private void searchLists(int count) {
        int longest = 0;
        for (int probe = 0; probe < count; probe++) {
            int list = listOf[probe];
            boolean hasRows = list >= 0 && starts[list] < ends[list];
            searched[probe] = hasRows ? segments[list].columns[0] : NO_ROWS;
            lows[probe] = hasRows ? starts[list] : 0;
            spans[probe] = hasRows ? ends[list] - starts[list] : 1;
            longest = Math.max(longest, spans[probe]);
        }
        for (; longest > 1; longest -= longest >>> 1) {
            for (int probe = 0; probe < count; probe++) {
                int half = spans[probe] >>> 1;
                int low = lows[probe];
                lows[probe] = searched[probe].bits(low + half) < bits[probe] ? low + half : low;
                spans[probe] -= half;
            }
        }
    }
}
