package org.flinkcypher.state.table;

import java.util.Arrays;
import org.flinkcypher.state.column.Column;

/**
 * Reads the slots and rows that a group of keys will need. The reads that miss the processor's cache have short loops of
 * their own, in which many misses overlap.
 */
final class Prefetcher {
    static final int GROUP = 64;

    private final TablePages pages;
    private final int keyWidth;
    private final long[] hashes = new long[GROUP];
    private final IndexedRows[] rows = new IndexedRows[GROUP];
    private final int[] places = new int[GROUP];

    /** The sum of all that was read, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    Prefetcher(TablePages pages, int keyWidth) {
        this.pages = pages;
        this.keyWidth = keyWidth;
    }

    void read(long[] keys, Column[] keyColumns, int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            long hash = IndexedRows.hash(keys[i], keyWidth, keyColumns, i);
            TablePage page = pages.directory.find(pages.shards.of(keys[i]), hash);
            if (page != null && page.rows != null) {
                hashes[count] = hash;
                rows[count++] = page.rows;
            }
        }
        for (int i = 0; i < count; i++) {
            places[i] = rows[i].index.home(hashes[i]);
        }
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += rows[i].index.touch(places[i]);
        }
        int found = 0;
        for (int i = 0; i < count; i++) {
            RowIndex index = rows[i].index;
            int row = index.rowAtOr(index.near(hashes[i]), hashes[i], -1);
            rows[found] = rows[i];
            places[found] = row;
            found += ~row >>> (Integer.SIZE - 1);
        }
        for (int i = 0; i < found; i++) {
            places[i] = rows[i].address(places[i]);
        }
        for (int i = 0; i < found; i++) {
            sum += rows[i].touch(places[i]);
        }
        touched += sum;
        Arrays.fill(rows, null);
    }
}
