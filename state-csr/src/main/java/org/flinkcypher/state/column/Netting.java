package org.flinkcypher.state.column;

import java.util.Arrays;
import java.util.function.Consumer;

/** Sums the weights of identical rows. */
public final class Netting {
    private static final int INITIAL_SLOTS = 16;
    private static final long HASH_BITS = 0xFFFF_FFFF_0000_0000L;

    private final int width;
    private Column[] columns = {};
    private long[] weights = {};

    /** Open addressing. A slot holds half of a row's hash above its index plus one, or 0. */
    private long[] slots = {};

    private int size;
    private int expectedSize;

    public Netting(int width) {
        this.width = width;
    }

    public void add(Batch batch) {
        if (batch.isEmpty()) {
            return;
        }
        if (size == 0) {
            allocate(Math.max(expectedSize, Math.min(batch.size(), Batch.MAX_ROWS)));
        }
        long[] hashes = new long[batch.size()];
        for (Column column : batch.columns()) {
            long[] bits = column.bits();
            for (int i = 0; i < hashes.length; i++) {
                hashes[i] = Hashes.mix(hashes[i] * 31 + bits[i] + 1);
            }
        }
        for (int i = 0; i < hashes.length; i++) {
            // Not the high half, which the rows of one subtask may share.
            int index = indexOf(hashes[i] << 32, batch.columns(), i);
            weights[index] = Math.addExact(weights[index], batch.weight(i));
        }
    }

    /** The number of distinct rows, with those that have netted to zero. */
    public int size() {
        return size;
    }

    /** Hands over the rows whose weight is not zero, in the order of their first arrival, and starts afresh. */
    public void drain(Consumer<Batch> consumer) {
        if (size == 0) {
            return;
        }
        Batch all = new Batch(columns, weights, size);
        expectedSize = Math.min(size, Batch.MAX_ROWS);
        size = 0;
        columns = new Column[0];
        weights = new long[0];
        slots = new long[0];
        int[] rows = new int[expectedSize];
        int count = 0;
        for (int i = 0; i < all.size(); i++) {
            if (all.weight(i) != 0) {
                rows[count++] = i;
            }
            if (count == rows.length || (count > 0 && i == all.size() - 1)) {
                consumer.accept(count == all.size() ? all : all.gather(rows, count));
                count = 0;
            }
        }
    }

    private void allocate(int capacity) {
        columns = new Column[width];
        for (int c = 0; c < width; c++) {
            columns[c] = new Column(capacity);
        }
        weights = new long[capacity];
        slots = new long[Math.max(INITIAL_SLOTS, Integer.highestOneBit(capacity) * 4)];
    }

    private int indexOf(long hash, Column[] source, int row) {
        int mask = slots.length - 1;
        int slot = (int) (hash >>> 32) & mask;
        for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
            if ((entry & HASH_BITS) == hash && same((int) entry - 1, source, row)) {
                return (int) entry - 1;
            }
            slot = (slot + 1) & mask;
        }
        for (int c = 0; c < width; c++) {
            columns[c].addFrom(source[c], row);
        }
        if (size == weights.length) {
            weights = Arrays.copyOf(weights, size * 2);
        }
        slots[slot] = hash | ++size;
        if (size * 2 > slots.length) {
            rehash();
        }
        return size - 1;
    }

    private boolean same(int index, Column[] source, int row) {
        for (int c = 0; c < width; c++) {
            if (!columns[c].same(index, source[c], row)) {
                return false;
            }
        }
        return true;
    }

    private void rehash() {
        long[] old = slots;
        slots = new long[old.length * 2];
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
    }
}
