package org.flinkcypher.operator.aggregate;

import java.util.Arrays;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Hashes;

/** Numbers distinct keys from 0, in the order of their first arrival. */
final class GroupIndex {
    private static final int MIN_SLOTS = 16;
    private static final int MAX_REUSED_SLOTS = 1 << 13;

    private Column[] keys;

    /** Open addressing: a group's number plus one, or 0. */
    private int[] slots = new int[MIN_SLOTS];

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
        return (long) Integer.BYTES * slots.length + bytesOf(keys);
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
        slots = new int[Math.max(MIN_SLOTS, Math.min(MAX_REUSED_SLOTS, Integer.highestOneBit(size) * 4))];
        size = 0;
    }

    /** The group of each row, whose key is in the first of the given columns. */
    int[] add(Column[] columns, int count) {
        Column[] source = Arrays.copyOf(columns, keys.length);
        int[] groups = new int[count];
        if (keys.length == 0) {
            size = Math.max(size, Math.min(count, 1));
        } else if (keys.length <= 2 && areIntegers(source) && areIntegers(keys)) {
            addIntegers(source, groups);
        } else {
            for (int row = 0; row < count; row++) {
                groups[row] = addRow(source, row);
            }
        }
        return groups;
    }

    private void addIntegers(Column[] source, int[] groups) {
        int last = keys.length - 1;
        long[] firstIn = source[0].bits();
        long[] lastIn = source[last].bits();
        long[] firstKeys = keys[0].bits();
        long[] lastKeys = keys[last].bits();
        for (int row = 0; row < groups.length; row++) {
            long first = firstIn[row];
            long second = lastIn[row];
            int mask = slots.length - 1;
            int slot = spread(last == 0 ? first : Hashes.combine(first, second)) & mask;
            int group = slots[slot] - 1;
            while (group >= 0 && (firstKeys[group] != first || lastKeys[group] != second)) {
                slot = (slot + 1) & mask;
                group = slots[slot] - 1;
            }
            if (group < 0) {
                group = insert(slot, source, row);
                firstKeys = keys[0].bits();
                lastKeys = keys[last].bits();
            }
            groups[row] = group;
        }
    }

    private int addRow(Column[] source, int row) {
        int mask = slots.length - 1;
        int slot = hash(source, keys.length, row) & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            if (same(keys, slots[slot] - 1, source, row)) {
                return slots[slot] - 1;
            }
        }
        return insert(slot, source, row);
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

    private int insert(int slot, Column[] source, int row) {
        for (int c = 0; c < keys.length; c++) {
            keys[c].addFrom(source[c], row);
        }
        slots[slot] = ++size;
        if (size > slots.length / 2) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        slots = new int[slots.length * (slots.length < 1 << 18 ? 4 : 2)];
        int mask = slots.length - 1;
        for (int group = 0; group < size; group++) {
            int slot = hash(keys, keys.length, group) & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = group + 1;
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
