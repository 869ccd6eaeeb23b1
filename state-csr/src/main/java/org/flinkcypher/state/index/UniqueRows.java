package org.flinkcypher.state.index;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.KeyedRows;
import org.flinkcypher.state.column.Netting;
import org.flinkcypher.state.csr.RowOrder;

/**
 * A copy on the heap of an index that has one row for each key, as one of nodes or of degrees does. A whole batch of keys is
 * looked up in it with a few short loops, which takes a fraction of as many seeks in a CSR.
 *
 * <p>A change appends a row that links to the one that it replaces, so it can be read as of any time since it was made.
 */
public final class UniqueRows {
    /** The number of a row that stands for none. Its weight is 0. */
    public static final int NONE = 0;

    private static final int BYTES_PER_ROW = 52;

    private NewestRows newestRows = new NewestRows();
    private Column[] columns;
    private long[] weights = new long[16];
    private long[] times = new long[16];
    private int[] previous = new int[16];
    private int size = 1;
    private int sizeAfterCompaction;
    private long newest = Long.MIN_VALUE;

    UniqueRows(int width) {
        columns = new Column[width];
        Arrays.setAll(columns, c -> new Column(16));
        times[NONE] = Long.MIN_VALUE;
    }

    /** The number of each key's row as of a time. One whose {@link #weight} is 0 is absent. */
    public int[] find(long[] wanted, int count, long time) {
        int[] rows = new int[count];
        newestRows.readAhead(wanted, count);
        for (int i = 0; i < count; i++) {
            rows[i] = newestRows.get(wanted[i]);
        }
        for (int i = 0; time < newest && i < count; i++) {
            while (times[rows[i]] > time) {
                rows[i] = previous[rows[i]];
            }
        }
        return rows;
    }

    public long weight(int row) {
        return weights[row];
    }

    /** Its rows keep their numbers only until the index is next read or written. */
    public Column column(int index) {
        return columns[index];
    }

    long retainedBytes() {
        return (BYTES_PER_ROW + 12L * columns.length) * size;
    }

    /** Takes all changes of some keys at one time. False if a key now has two different rows, which leaves this unusable. */
    boolean change(long time, List<KeyedRows> changes) {
        List<KeyedRows> inOrder = columns.length == 0 ? changes : retractionsFirst(changes);
        return inOrder.stream().allMatch(part -> add(time, part.keys(), part.rows()));
    }

    boolean add(long time, long[] rowKeys, Batch rows) {
        newest = time;
        newestRows.readAhead(rowKeys, rows.size());
        for (int i = 0; i < rows.size(); i++) {
            if (!add(time, rowKeys[i], rows, i)) {
                return false;
            }
        }
        return true;
    }

    /** Then a replaced row is never there beside the one that replaces it. */
    private List<KeyedRows> retractionsFirst(List<KeyedRows> changes) {
        Netting netted = new Netting(1 + columns.length);
        changes.forEach(part -> netted.add(part.withKeyColumn()));
        List<KeyedRows> parts = new ArrayList<>();
        netted.drain(rows -> {
            parts.add(0, KeyedRows.ofKeyColumn(rows.where(row -> rows.weight(row) < 0)));
            parts.add(KeyedRows.ofKeyColumn(rows.where(row -> rows.weight(row) > 0)));
        });
        return parts;
    }

    /** Drops the rows that no reader of this time or a later one can see, if they may be many. */
    void forgetBefore(long time) {
        if (size < 2 * sizeAfterCompaction + 1024) {
            return;
        }
        IntArrayList kept = IntArrayList.from(NONE);
        IntArrayList links = IntArrayList.from(NONE);
        NewestRows before = newestRows;
        newestRows = new NewestRows();
        before.forEach((key, newestRow) -> {
            int first = kept.size();
            for (int row = newestRow;
                    row != NONE && (times[row] > time || weights[row] != 0);
                    row = times[row] > time ? previous[row] : NONE) {
                kept.add(row);
                links.add(kept.size());
            }
            if (kept.size() > first) {
                links.set(links.size() - 1, NONE);
                newestRows.put(key, first);
            }
        });
        size = kept.size();
        sizeAfterCompaction = size;
        previous = links.toArray();
        weights = Column.ofLongs(weights, weights.length)
                .gather(kept.buffer, size)
                .bits();
        times = Column.ofLongs(times, times.length).gather(kept.buffer, size).bits();
        Column[] old = columns;
        columns = new Column[old.length];
        Arrays.setAll(columns, c -> old[c].gather(kept.buffer, size));
    }

    /** Says that all rows so far are needed. */
    void markCompact() {
        sizeAfterCompaction = size;
    }

    private boolean add(long time, long key, Batch rows, int index) {
        int old = newestRows.get(key);
        if (weights[old] != 0 && !RowOrder.same(columns, old, rows.columns(), index)) {
            return false;
        }
        if (size == weights.length) {
            weights = Arrays.copyOf(weights, 2 * size);
            times = Arrays.copyOf(times, 2 * size);
            previous = Arrays.copyOf(previous, 2 * size);
        }
        for (int c = 0; c < columns.length; c++) {
            // The first value also fills the place of no row, which keeps the column of one type.
            while (columns[c].size() <= size) {
                columns[c].addFrom(rows.column(c), index);
            }
        }
        weights[size] = weights[old] + rows.weight(index);
        times[size] = time;
        previous[size] = old;
        newestRows.put(key, size++);
        return true;
    }
}
