package org.flinkcypher.state.table;

import java.util.Arrays;

/**
 * Finds row numbers by hash, with open addressing. A slot holds bits of a hash above a row's number. The slots are in order
 * of those bits, so a search ends after a few even in a full index, and growing is one pass that reads no row.
 */
final class RowIndex {
    /** With no more rows than this, a slot has 18 bits left for the hash. */
    static final int FULL = (1 << 14) - 1;

    /** Greater than any entry. The last slot always holds it. */
    private static final int EMPTY = Integer.MAX_VALUE;

    private static final int SPARE_SLOTS = 7;

    final int capacity;
    private final int numberMask;
    private final int homes;
    private int[] slots;

    /** Has room for a third as many rows again. */
    RowIndex(int rows) {
        this(rows, FULL);
    }

    private RowIndex(int rows, int leastNumberMask) {
        capacity = Math.min(rows < FULL ? FULL : Integer.MAX_VALUE, rows + rows / 3 + 4);
        numberMask = leastNumberMask | (2 * Integer.highestOneBit(capacity) - 1);
        homes = capacity + capacity / 4;
        slots = new int[homes + SPARE_SLOTS];
        Arrays.fill(slots, EMPTY);
    }

    long retainedBytes() {
        return 48 + (long) Integer.BYTES * slots.length;
    }

    /** The slot at which the search for a hash starts. */
    int home(long hash) {
        return homeOf(hashBits(hash));
    }

    /** Reads the slots that a search from this one is likely to, which may span two lines of the cache. */
    int touch(int home) {
        return slots[home] ^ slots[home + SPARE_SLOTS];
    }

    /** A slot at or just before {@link #first}, found without a branch that the processor could not predict. */
    int near(long hash) {
        int bits = hashBits(hash);
        int home = homeOf(bits);
        return home
                + isBelow(slots[home], bits)
                + isBelow(slots[home + 1], bits)
                + isBelow(slots[home + 2], bits)
                + isBelow(slots[home + 3], bits);
    }

    /** The first of the slots that have this hash's bits, or else the one where it belongs. */
    int first(long hash) {
        int bits = hashBits(hash);
        int slot = near(hash);
        while (slots[slot] < bits) {
            slot++;
        }
        return slot;
    }

    /** The row in a slot if it has this hash's bits, or else -1. */
    int rowAt(int slot, long hash) {
        int number = slots[slot] ^ hashBits(hash);
        return number >= 0 && number < numberMask ? number : -1;
    }

    /** The row in a slot if it has this hash's bits, or else the given one. It has no branch. */
    int rowAtOr(int slot, long hash, int other) {
        long number = Integer.toUnsignedLong(slots[slot] ^ hashBits(hash));
        return other + (((int) number - other) & (int) ((number - numberMask) >> 63));
    }

    /** Takes the hash's {@link #first} slot. */
    void insert(int slot, long hash, int row) {
        int next = slot;
        for (int entry = hashBits(hash) | row; entry != EMPTY; next++) {
            int displaced = slots[next];
            slots[next] = entry;
            entry = displaced;
        }
        keepSpareSlots(next);
    }

    void replace(long hash, int oldRow, int row) {
        int slot = first(hash);
        while (rowAt(slot, hash) != oldRow) {
            slot++;
        }
        slots[slot] = hashBits(hash) | row;
    }

    /** A larger index of the same rows. */
    RowIndex grown(int rows) {
        int[] entries = new int[slots.length];
        return of(rows, entries, copyEntries(entries));
    }

    /** An index of some rows. Takes, for each present number, a new one or -1. */
    RowIndex renumbered(int rows, int[] newNumbers) {
        int[] entries = new int[slots.length];
        int count = 0;
        for (int i = 0, end = copyEntries(entries); i < end; i++) {
            int number = newNumbers[entries[i] & numberMask];
            entries[count] = (entries[i] & ~numberMask) | number;
            count += ~number >>> 31;
        }
        return of(rows, entries, count);
    }

    private int copyEntries(int[] entries) {
        int count = 0;
        for (int entry : slots) {
            entries[count] = entry;
            count += isBelow(entry, EMPTY);
        }
        return count;
    }

    private RowIndex of(int rows, int[] entries, int count) {
        RowIndex index = new RowIndex(rows, numberMask);
        int next = 0;
        for (int i = 0; i < count; i++) {
            int bits = entries[i] & ~index.numberMask;
            next = Math.max(next, index.homeOf(bits));
            index.slots[next++] = bits | (entries[i] & numberMask);
            index.keepSpareSlots(next);
        }
        return index;
    }

    private void keepSpareSlots(int used) {
        if (used == slots.length) {
            slots = Arrays.copyOf(slots, used + SPARE_SLOTS + used / 256);
            Arrays.fill(slots, used, slots.length, EMPTY);
        }
    }

    /** They lie between the bits that pick a page and, without key columns, those that pick a shard. */
    private int hashBits(long hash) {
        return (int) (hash >>> 16) & ~numberMask;
    }

    private int homeOf(int hashBits) {
        return (int) ((((long) hashBits - Integer.MIN_VALUE) * homes) >>> Integer.SIZE);
    }

    /** 1 or 0. */
    private static int isBelow(int entry, int bound) {
        return (int) (((long) entry - bound) >>> 63);
    }
}
