package org.flinkcypher.operator.aggregate;

import com.carrotsearch.hppc.LongArrayList;
import java.util.List;
import java.util.Objects;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.state.table.RowTable;
import org.jspecify.annotations.Nullable;

/**
 * Bags of weighted rows, each in order and addressed by position: B-trees whose inner pages know their children's total
 * weight. The caller keeps a bag's root, which is all there is of a small one. Every other page is a row of a table,
 * under the bag's routing key, so a change reads and dirties one path however large the bag is.
 *
 * <p>Weights may be negative for a while; positions mean something only when none is. A page goes when it is empty.
 */
final class SortedBags {
    static final int PAGE_ENTRIES = 64;

    /** Among the pages of a routing key, the row that holds the last id given and the number in use. */
    private static final long LEDGER = 0;

    private static final int PAGE = 0;
    private static final int LAST_ID = 0;
    private static final int IN_USE = 1;

    private final SortOrder order;
    private final RowTable pages;
    private final long[] probedId = new long[1];
    private final Column[] probe = {Column.ofLongs(probedId, 1)};
    private final LongArrayList pathPages = new LongArrayList();
    private final LongArrayList pathEntries = new LongArrayList();
    private long position;

    /** Receives the part of an entry's weight that lies in a range of positions. */
    interface Visitor {
        void visit(SortedPage leaf, int entry, long weight);
    }

    SortedBags(SortOrder order, StateSpace state, String name) {
        this.order = order;
        pages = state.table(name, 1, 2, SortedPage.CODEC);
    }

    SortedPage newBag() {
        return new SortedPage(order.width());
    }

    /** Adds to a row's weight and returns the sum. */
    long add(long key, SortedPage root, Column[] source, int row, long weight) {
        return add(key, root, source, row, weight, 0);
    }

    /** Also finds the row's {@link #position}, as far as the horizon. */
    long add(long key, SortedPage root, Column[] source, int row, long weight, long horizon) {
        position = 0;
        pathPages.elementsCount = 0;
        pathEntries.elementsCount = 0;
        SortedPage page = root;
        // Any other call on the table may evict the page, and so lose what is done to it afterwards.
        RowTable.Row stored = null;
        while (!page.isLeaf()) {
            int found = search(page, 1, source, row);
            int entry = found >= 0 ? found : -found - 2;
            advance(page, entry, horizon);
            page.addWeight(entry, weight);
            pathEntries.add(entry);
            pathPages.add(page.child(entry));
            stored = find(key, page.child(entry));
            page = (SortedPage) Objects.requireNonNull(stored.edit(PAGE));
        }
        int found = search(page, 0, source, row);
        advance(page, found >= 0 ? found : -found - 1, horizon);
        if (found < 0) {
            if (weight != 0) {
                int capacity = page.capacity();
                page.insert(-found - 1, source, row, weight);
                if (stored != null && page.capacity() > capacity) {
                    stored.grew((page.capacity() - capacity) * page.bytesOfEntry());
                }
                splitFullPages(key, root, page);
            }
            return weight;
        }
        long sum = page.addWeight(found, weight);
        if (sum == 0) {
            page.remove(found);
            dropEmptyPages(key, root, page);
        }
        return sum;
    }

    /** The weight of the rows before the one last added, or at least the horizon if it is that much. */
    long position() {
        return position;
    }

    /**
     * Adds a row to a bag that loses none, and keeps just the rows that reach into its first {@code count} positions.
     * Returns by how many entries the bag has grown.
     */
    int addAmongFirst(long count, long key, SortedPage root, Column[] source, int row, long weight) {
        if (root.total() >= count) {
            SortedPage last = lastLeaf(key, root);
            if (last.isEmpty() || order.compare(source, row, last, last.size() - 1) >= 0) {
                return 0;
            }
        }
        int growth = add(key, root, source, row, weight) == weight ? 1 : 0;
        return growth - trim(count, key, root, (leaf, entry, dropped) -> {});
    }

    /** Removes the rows that do not reach into the first {@code count} positions, and says how many they were. */
    int trim(long count, long key, SortedPage root, Visitor removed) {
        int entries = 0;
        for (; root.total() > count; entries++) {
            SortedPage last = lastLeaf(key, root);
            int entry = last.size() - 1;
            if (root.total() - last.weight(entry) < count) {
                break;
            }
            removed.visit(last, entry, last.weight(entry));
            if (last == root) {
                root.remove(entry);
            } else {
                add(key, root, last.row(entry), 0, -last.weight(entry));
            }
        }
        return entries;
    }

    /** Of a bag that is not empty, as columns of length one. */
    Column[] lastRow(long key, SortedPage root) {
        SortedPage last = lastLeaf(key, root);
        return last.row(last.size() - 1);
    }

    /** Visits, in order, the positions from {@code from} up to, but without, {@code to}. */
    void visit(long key, SortedPage page, long from, long to, Visitor visitor) {
        long start = 0;
        for (int entry = 0; entry < page.size() && start < to; entry++) {
            long end = start + page.weight(entry);
            long overlap = Math.min(end, to) - Math.max(start, from);
            if (overlap > 0 && page.isLeaf()) {
                visitor.visit(page, entry, overlap);
            } else if (overlap > 0) {
                visit(key, read(key, page.child(entry)), from - start, to - start, visitor);
            }
            start = end;
        }
    }

    /** One column of the row at a position, or null past the end. */
    @Nullable
    Object valueAt(long key, SortedPage root, long at, int column) {
        @Nullable Object[] found = new Object[1];
        visit(key, root, at, at + 1, (leaf, entry, weight) -> found[0] = leaf.value(entry, column));
        return found[0];
    }

    private SortedPage lastLeaf(long key, SortedPage root) {
        SortedPage page = root;
        while (!page.isLeaf()) {
            page = read(key, page.child(page.size() - 1));
        }
        return page;
    }

    /** As {@link java.util.Arrays#binarySearch(long[], long)}. */
    private int search(SortedPage page, int from, Column[] source, int row) {
        int low = from;
        int high = page.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int sign = order.compare(source, row, page, middle);
            if (sign == 0) {
                return middle;
            } else if (sign < 0) {
                high = middle - 1;
            } else {
                low = middle + 1;
            }
        }
        return -low - 1;
    }

    private void advance(SortedPage page, int entries, long horizon) {
        for (int entry = 0; entry < entries && position < horizon; entry++) {
            position += page.weight(entry);
        }
    }

    private void splitFullPages(long key, SortedPage root, SortedPage leaf) {
        SortedPage page = leaf;
        for (int level = pathPages.size() - 1; level >= 0 && page.size() > PAGE_ENTRIES; level--) {
            SortedPage upper = page.splitOff(page.size() / 2);
            Column[] lowerBound = upper.row(0);
            long weight = upper.total();
            long id = store(key, upper);
            int entry = (int) pathEntries.get(level);
            page = parent(key, root, level);
            page.addWeight(entry, -weight);
            page.insertChild(entry + 1, lowerBound, id, weight);
        }
        if (root.size() > PAGE_ENTRIES) {
            SortedPage upper = root.splitOff(root.size() / 2);
            SortedPage lower = root.splitOff(0);
            root.makeInner();
            for (SortedPage half : List.of(lower, upper)) {
                root.insertChild(root.size(), half.row(0), store(key, half), half.total());
            }
        }
    }

    private void dropEmptyPages(long key, SortedPage root, SortedPage leaf) {
        SortedPage page = leaf;
        for (int level = pathPages.size() - 1; level >= 0 && page.isEmpty(); level--) {
            find(key, pathPages.get(level)).remove();
            RowTable.Row ledger = find(key, LEDGER);
            if (ledger.addLong(IN_USE, -1) == 0) {
                ledger.remove();
            }
            page = parent(key, root, level);
            page.remove((int) pathEntries.get(level));
        }
    }

    private SortedPage parent(long key, SortedPage root, int level) {
        return level == 0 ? root : edit(key, pathPages.get(level - 1));
    }

    private long store(long key, SortedPage page) {
        RowTable.Row ledger = insert(key, LEDGER);
        ledger.addLong(IN_USE, 1);
        long id = ledger.addLong(LAST_ID, 1);
        insert(key, id).setMutable(PAGE, page);
        return id;
    }

    private SortedPage read(long key, long id) {
        return (SortedPage) Objects.requireNonNull(find(key, id).get(PAGE));
    }

    private SortedPage edit(long key, long id) {
        return (SortedPage) Objects.requireNonNull(find(key, id).edit(PAGE));
    }

    private RowTable.Row find(long key, long id) {
        probedId[0] = id;
        return Objects.requireNonNull(pages.find(key, probe, 0));
    }

    private RowTable.Row insert(long key, long id) {
        probedId[0] = id;
        return pages.findOrInsert(key, probe, 0);
    }
}
