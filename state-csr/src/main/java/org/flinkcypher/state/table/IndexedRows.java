package org.flinkcypher.state.table;

import java.io.DataInput;
import java.io.IOException;
import java.util.function.IntPredicate;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Hashes;
import org.flinkcypher.state.column.ObjectCodec;
import org.flinkcypher.state.packed.Formats;
import org.flinkcypher.state.packed.PackedRows;

/**
 * The packed rows of one page, with an open-addressing index. A row's fields are its routing key, its key columns and its
 * cells. A removed row keeps its key and its place, and so can tell the store of its removal.
 *
 * <p>Of a row's hash, the lowest 20 bits pick its page, the next 8 are a fingerprint, and 20 more pick its slot.
 */
final class IndexedRows extends PackedRows {
    // A row's flags: it has not been removed; it differs from the store; it was found since its page was read.
    static final int LIVE = 1;
    static final int CHANGED = 2;
    static final int USED = 4;

    static final int PAGE_BITS = 20;

    /** With no more rows than this, a slot has six bits left for the fingerprint. */
    static final int FULL = (1 << 10) - 1;

    private static final int FINGERPRINT_BITS = 8;
    private static final int HOME_BITS = 20;
    private static final char[] NO_SLOTS = new char[1];

    private final int keyWidth;

    /** A slot holds part of a fingerprint above a row's number plus one, or 0. */
    private char[] slots = NO_SLOTS;

    private int numberMask;
    private int indexCapacity;

    IndexedRows(Formats formats, int keyWidth) {
        super(formats, 0);
        this.keyWidth = keyWidth;
    }

    IndexedRows(Formats formats, int keyWidth, DataInput in, ObjectCodec codec) throws IOException {
        super(formats, in, codec);
        this.keyWidth = keyWidth;
        keepFlags(LIVE);
    }

    private IndexedRows(IndexedRows like, int capacity) {
        super(like, capacity);
        keyWidth = like.keyWidth;
    }

    /** Pages are stored by this hash, so it is part of their format. */
    static long hash(long key, int keyWidth, Column[] keyColumns, int index) {
        long hash = key;
        for (int c = 0; c < keyWidth; c++) {
            hash = Hashes.combine(hash, keyColumns[c].bits(index));
        }
        return Hashes.mix(hash);
    }

    long hashOf(int row) {
        long hash = bits(row, 0);
        for (int c = 1; c <= keyWidth; c++) {
            hash = Hashes.combine(hash, bits(row, c));
        }
        return Hashes.mix(hash);
    }

    boolean has(int row, int anyOfFlags) {
        return (flags(row) & anyOfFlags) != 0;
    }

    void keepFlags(int kept) {
        for (int row = 0; row < size(); row++) {
            int flags = flags(row);
            if ((flags & ~kept) != 0) {
                setFlags(row, flags & kept);
            }
        }
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + (long) Character.BYTES * slots.length;
    }

    /** Reads the slot at which the search for a hash starts. */
    int touchSlot(long hash) {
        return slots[home(hash)];
    }

    /** The first row with this hash's fingerprint, or else the last, after which a new one would go. */
    int likelyRow(long hash) {
        int slot = match(home(hash), hash);
        return slots[slot] == 0 ? size() - 1 : (slots[slot] & numberMask) - 1;
    }

    /** The number of the row with this key, be it live or not, or -1. */
    int find(long hash, long key, Column[] keyColumns, int index) {
        for (int slot = match(home(hash), hash); slots[slot] != 0; slot = match(next(slot), hash)) {
            int row = (slots[slot] & numberMask) - 1;
            boolean same = bits(row, 0) == key;
            for (int c = 0; same && c < keyWidth; c++) {
                Column column = keyColumns[c];
                same = same(row, 1 + c, column.tag(index), column.bits(index), column.object(index));
            }
            if (same) {
                return row;
            }
        }
        return -1;
    }

    /** Adds a row that is not live yet. */
    int insert(long hash, long key, Column[] keyColumns, int index) {
        int row = addIndexed(hash);
        set(row, 0, Column.INTEGER, key, null);
        for (int c = 0; c < keyWidth; c++) {
            set(row, 1 + c, keyColumns[c].tag(index), keyColumns[c].bits(index), keyColumns[c].object(index));
        }
        return row;
    }

    /** Takes all rows of another, in place of those with the same keys. */
    void putAll(IndexedRows newer) {
        for (int from = 0; from < newer.size(); from++) {
            long hash = newer.hashOf(from);
            int slot = match(home(hash), hash);
            while (slots[slot] != 0 && !hasKeyOf((slots[slot] & numberMask) - 1, newer, from)) {
                slot = match(next(slot), hash);
            }
            copy(newer, from, slots[slot] == 0 ? addIndexed(hash) : (slots[slot] & numberMask) - 1);
        }
    }

    /** A copy of some rows, which has no index yet. */
    IndexedRows select(IntPredicate test) {
        int[] picked = new int[size()];
        int count = 0;
        for (int row = 0; row < picked.length; row++) {
            picked[count] = row;
            count += test.test(row) ? 1 : 0;
        }
        IndexedRows selected = new IndexedRows(this, count + count / 4);
        for (int i = 0; i < count; i++) {
            selected.copy(this, picked[i], selected.add());
        }
        return selected;
    }

    /** Builds the index, with room for half as many rows again. */
    IndexedRows indexed() {
        if (size() >= Character.MAX_VALUE) {
            throw new IllegalStateException("Over " + size() + " keys of one table have the same hash");
        }
        indexCapacity = Math.min(size() < FULL ? FULL : Character.MAX_VALUE, size() + size() / 2 + 7);
        numberMask = 2 * Integer.highestOneBit(indexCapacity) - 1;
        slots = new char[indexCapacity + indexCapacity / 3 + 1];
        for (int row = 0; row < size(); row++) {
            place(hashOf(row), row);
        }
        return this;
    }

    private boolean hasKeyOf(int row, IndexedRows other, int from) {
        for (int field = 0; field <= keyWidth; field++) {
            if (!same(row, field, other.tag(from, field), other.bits(from, field), other.object(from, field))) {
                return false;
            }
        }
        return true;
    }

    private int addIndexed(long hash) {
        if (size() >= indexCapacity) {
            indexed();
        }
        int row = add();
        place(hash, row);
        return row;
    }

    private void place(long hash, int row) {
        int slot = home(hash);
        while (slots[slot] != 0) {
            slot = next(slot);
        }
        slots[slot] = (char) (fingerprint(hash) | (row + 1));
    }

    /** The first slot from the given one that is empty or has this hash's fingerprint. */
    private int match(int from, long hash) {
        int fingerprint = fingerprint(hash);
        int slot = from;
        while (slots[slot] != 0 && (slots[slot] & ~numberMask) != fingerprint) {
            slot = next(slot);
        }
        return slot;
    }

    private int fingerprint(long hash) {
        return (char) ((hash >>> PAGE_BITS) << (Character.SIZE - FINGERPRINT_BITS)) & ~numberMask;
    }

    private int home(long hash) {
        long fraction = (hash >>> (PAGE_BITS + FINGERPRINT_BITS)) & ((1 << HOME_BITS) - 1);
        return (int) ((fraction * slots.length) >>> HOME_BITS);
    }

    private int next(int slot) {
        return slot + 1 == slots.length ? 0 : slot + 1;
    }
}
