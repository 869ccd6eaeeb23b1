package org.flinkcypher.state.index;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.BiConsumer;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Shards;
import org.flinkcypher.state.csr.Csr;
import org.flinkcypher.state.csr.CsrCursor;
import org.flinkcypher.state.csr.RowOrder;
import org.flinkcypher.state.page.RowBuffer;

/** What one cursor must add to the base to see its own time: for one key at a time, rows that are sorted and netted. */
final class Corrections {
    private static final int INSERTION_SORT_LIMIT = 12;

    private final NavigableMap<Long, RowBuffer> differing;
    private final long first;
    private final long last;
    private final long sign;
    private final NavigableMap<Long, RowBuffer> versions;
    private final ChangeLookup byKey;
    private final ChangeLookup byKeyAndFirstColumn;
    private final List<CsrCursor> spilled = new ArrayList<>(0);

    private Column[][] columns = new Column[4][];
    private int[] rows = new int[4];
    private long[] weights = new long[4];
    private int[] order = new int[4];
    private int size;

    Corrections(
            NavigableMap<Long, RowBuffer> differing,
            long sign,
            NavigableMap<Long, RowBuffer> versions,
            ChangeLookup byKey,
            ChangeLookup byKeyAndFirstColumn) {
        this.differing = differing;
        this.sign = sign;
        this.versions = versions;
        this.byKey = byKey;
        this.byKeyAndFirstColumn = byKeyAndFirstColumn;
        first = differing.firstKey();
        last = differing.lastKey();
        for (RowBuffer version : differing.values()) {
            Csr large = version.spilled();
            if (large != null) {
                spilled.add(large.cursor());
            }
        }
    }

    /** Gathers those rows of a key whose first column, if they have one, is in a range. Tells if there are any. */
    boolean seek(long key, long least, long greatest) {
        size = 0;
        boolean isWhole = least == Long.MIN_VALUE && greatest == Long.MAX_VALUE;
        ChangeLookup lookup = least == greatest ? byKeyAndFirstColumn : byKey;
        lookup.takeThrough(last, versions);
        for (int entry = lookup.newest(key, least); entry != ChangeLookup.NONE; entry = lookup.previous(entry)) {
            long time = lookup.timeOf(entry);
            if (time < first) {
                break;
            } else if (time <= last && lookup.isOf(entry, key, least)) {
                Batch batch = lookup.rows(entry);
                int row = lookup.row(entry);
                if (isWhole
                        || (batch.column(0).bits(row) >= least
                                && batch.column(0).bits(row) <= greatest)) {
                    add(batch.columns(), row, batch.weight(row));
                }
            }
        }
        for (int i = 0; i < spilled.size(); i++) {
            CsrCursor cursor = spilled.get(i);
            if (isWhole) {
                cursor.seek(key);
            } else {
                cursor.seek(key, least, greatest);
            }
            while (cursor.next()) {
                add(cursor.columns(), cursor.row(), cursor.weight());
            }
        }
        if (size > 1) {
            sortAndNet();
        }
        return size > 0;
    }

    LongHashSet keysIn(int shard, Shards shards) {
        LongHashSet keys = new LongHashSet();
        BiConsumer<long[], Batch> collect = (rowKeys, batch) -> {
            for (int row = 0; row < batch.size(); row++) {
                if (shards.of(rowKeys[row]) == shard) {
                    keys.add(rowKeys[row]);
                }
            }
        };
        for (RowBuffer version : differing.values()) {
            Csr large = version.spilled();
            if (large == null) {
                version.forEach(collect);
            } else {
                large.scan(shard, collect);
            }
        }
        return keys;
    }

    int size() {
        return size;
    }

    Column[] columns(int place) {
        return columns[order[place]];
    }

    int row(int place) {
        return rows[order[place]];
    }

    /** It may be 0. */
    long weight(int place) {
        return weights[order[place]];
    }

    /** Compares a row with the one at a place, by their bits, as a CSR orders them. */
    int compare(Column[] other, int row, int place) {
        return RowOrder.compareBits(other, row, columns(place), row(place));
    }

    /** Takes away the weight of the row, from a place on, that is identical to this one. Different objects can tie. */
    long takeTwin(Column[] other, int row, int from) {
        for (int place = from; place < size && compare(other, row, place) == 0; place++) {
            if (weight(place) != 0 && RowOrder.same(other, row, columns(place), row(place))) {
                long weight = weight(place);
                weights[order[place]] = 0;
                return weight;
            }
        }
        return 0;
    }

    private void add(Column[] source, int row, long weight) {
        if (source.length == 0 && size > 0) {
            weights[0] += sign * weight;
            return;
        } else if (size == rows.length) {
            columns = Arrays.copyOf(columns, 2 * size);
            rows = Arrays.copyOf(rows, 2 * size);
            weights = Arrays.copyOf(weights, 2 * size);
            order = Arrays.copyOf(order, 2 * size);
        }
        columns[size] = source;
        rows[size] = row;
        weights[size] = sign * weight;
        order[size] = size;
        size++;
    }

    private void sortAndNet() {
        if (size > INSERTION_SORT_LIMIT) {
            System.arraycopy(IndirectSort.mergesort(0, size, this::compareGathered), 0, order, 0, size);
        } else {
            for (int next = 1; next < size; next++) {
                int place = next;
                for (; place > 0 && compareGathered(order[place - 1], next) > 0; place--) {
                    order[place] = order[place - 1];
                }
                order[place] = next;
            }
        }
        int kept = 1;
        for (int place = 1; place < size; place++) {
            int twin = twinBefore(place, kept);
            if (twin >= 0) {
                weights[order[twin]] += weight(place);
            } else {
                order[kept++] = order[place];
            }
        }
        size = kept;
    }

    private int twinBefore(int place, int end) {
        for (int other = end - 1; other >= 0 && compareGathered(order[other], order[place]) == 0; other--) {
            if (RowOrder.same(columns(other), row(other), columns(place), row(place))) {
                return other;
            }
        }
        return -1;
    }

    private int compareGathered(int left, int right) {
        return RowOrder.compareBits(columns[left], rows[left], columns[right], rows[right]);
    }
}
