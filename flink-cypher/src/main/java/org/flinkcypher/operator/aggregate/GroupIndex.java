package org.flinkcypher.operator.aggregate;

import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Hashes;

/** Numbers distinct keys from 0, in the order of their first arrival. */
final class GroupIndex {
    private static final int MIN_SLOTS = 16;

    /** So many cache misses can overlap. */
    private static final int READ_AHEAD = 64;

    private static final int MAX_REUSED_SLOTS = 1 << 13;

    private Column[] keys;

    /** Open addressing. A slot holds a group's hash above its number plus one, or 0, so that other groups' keys stay unread. */
    private long[] slots = new long[MIN_SLOTS];

    /** The sum of all that was read ahead, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    private int size;

    GroupIndex(int width) {
        keys = newColumns(width);
    }

    int size() {
        return size;
    }

    /** The key of each group. The columns are replaced by {@link #clear}. */
    Column[] keys() {
        return keys;
    }

    long retainedBytes() {
        return (long) Long.BYTES * slots.length + bytesOf(keys);
    }

    static long bytesOf(Column[] columns) {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    void clear() {
        keys = newColumns(keys.length);
        slots = new long[Math.max(MIN_SLOTS, Math.min(MAX_REUSED_SLOTS, Integer.highestOneBit(size) * 4))];
        size = 0;
    }

    /** The group of each row, whose key is in the first of the given columns. */
    int[] add(Column[] columns, int count) {
        int[] groups = new int[count];
        if (keys.length == 0) {
            size = Math.max(size, Math.min(count, 1));
            return groups;
        }
        Column[] source = Arrays.copyOf(columns, keys.length);
        boolean integers = keys.length <= 2 && areIntegers(source) && areIntegers(keys);
        // Each row's place holds its hash until its group is known.
        for (int row = 0; row < count; row++) {
            groups[row] = hash(source, keys.length, row);
        }
        for (int from = 0; from < count; from += READ_AHEAD) {
            int to = Math.min(count, from + READ_AHEAD);
            if (slots.length > MAX_REUSED_SLOTS) {
                readAhead(groups, from, to);
            }
            for (int row = from; row < to; row++) {
                groups[row] = addRow(groups[row], source, row, integers);
            }
        }
        return groups;
    }

    private void readAhead(int[] hashes, int from, int to) {
        long sum = 0;
        for (int row = from; row < to; row++) {
            sum += slots[hashes[row] & (slots.length - 1)];
        }
        touched += sum;
    }

    private int addRow(int hash, Column[] source, int row, boolean integers) {
        int last = keys.length - 1;
        int slot = hash & (slots.length - 1);
        for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
            int group = (int) entry - 1;
            if ((int) (entry >>> Integer.SIZE) == hash
                    && (integers
                            ? keys[0].bits(group) == source[0].bits(row)
                                    && keys[last].bits(group) == source[last].bits(row)
                            : same(keys, group, source, row))) {
                return group;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        return insert(slot, hash, source, row);
    }

    /** Whether two rows are identical in the columns of the first. */
    static boolean same(Column[] left, int i, Column[] right, int j) {
        for (int c = 0; c < left.length; c++) {
            if (!left[c].same(i, right[c], j)) {
                return false;
            }
        }
        return true;
    }

    private int insert(int slot, int hash, Column[] source, int row) {
        for (int c = 0; c < keys.length; c++) {
            keys[c].addFrom(source[c], row);
        }
        slots[slot] = (long) hash << Integer.SIZE | ++size;
        if (size > slots.length / 2) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * (old.length < 1 << 18 ? 4 : 2)];
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> Integer.SIZE) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
    }

    /** Of the first {@code width} columns, which must be one or more. */
    static int hash(Column[] columns, int width, int row) {
        long hash = columns[0].bits(row);
        for (int c = 1; c < width; c++) {
            hash = Hashes.combine(hash, columns[c].bits(row));
        }
        return spread(hash);
    }

    /** The low half: the keys of one subtask share the top bits of the high one. */
    private static int spread(long hash) {
        return (int) Hashes.mix(hash);
    }

    private static boolean areIntegers(Column[] columns) {
        return columns[0].isAll(Column.INTEGER) && columns[columns.length - 1].isAll(Column.INTEGER);
    }

    static Column[] newColumns(int width) {
        Column[] columns = new Column[width];
        Arrays.setAll(columns, unused -> new Column(0));
        return columns;
    }
}
