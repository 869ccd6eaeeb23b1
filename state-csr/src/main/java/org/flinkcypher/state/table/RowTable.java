package org.flinkcypher.state.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.state.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from a routing key and key columns to a row of mutable cells.
 *
 * <p>A cell starts as null. It holds a value, as a column does, or else a mutable object. A {@link Row} and the mutable
 * objects taken from it are valid until the next call on the same table.
 */
public final class RowTable {
    private static final Column[] NO_COLUMNS = {};

    private final int keyWidth;
    private final int cellCount;
    private final Map<List<Object>, Row> rows = new HashMap<>();

    public RowTable(int keyWidth, int cellCount) {
        this.keyWidth = keyWidth;
        this.cellCount = cellCount;
    }

    /** For a table without key columns. */
    public @Nullable Row find(long key) {
        return find(key, NO_COLUMNS, 0);
    }

    public @Nullable Row find(long key, Column[] keyColumns, int index) {
        Row row = rows.get(identity(key, keyColumns, index));
        if (row != null) {
            row.isNew = false;
        }
        return row;
    }

    /** For a table without key columns. */
    public Row findOrInsert(long key) {
        return findOrInsert(key, NO_COLUMNS, 0);
    }

    public Row findOrInsert(long key, Column[] keyColumns, int index) {
        Row row = find(key, keyColumns, index);
        return row != null ? row : rows.computeIfAbsent(identity(key, keyColumns, index), Row::new);
    }

    /** Visits every row. The visitor may change or remove the row that it is given, but not call this table. */
    public void scan(Consumer<Row> visitor) {
        new ArrayList<>(rows.values()).forEach(visitor);
    }

    public long size() {
        return rows.size();
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public void clear() {
        rows.clear();
    }

    private List<Object> identity(long key, Column[] keyColumns, int index) {
        List<Object> identity = new ArrayList<>(List.of(key));
        for (int c = 0; c < keyWidth; c++) {
            identity.add(keyColumns[c].get(index));
        }
        return identity;
    }

    /** A view of one row. */
    public final class Row {
        private final List<Object> identity;
        private final @Nullable Object[] cells = new Object[cellCount];
        private boolean isNew = true;

        private Row(List<Object> identity) {
            this.identity = identity;
        }

        /** Whether the call that returned this row inserted it. */
        public boolean isNew() {
            return isNew;
        }

        public long key() {
            return (Long) identity.get(0);
        }

        public void appendKeyTo(int keyColumn, Column target) {
            target.add(identity.get(keyColumn + 1));
        }

        public boolean isNull(int cell) {
            return cells[cell] == null;
        }

        /** The cell's bits: 0 while it is null. */
        public long getLong(int cell) {
            return Column.bitsOf(cells[cell]);
        }

        public void setLong(int cell, long value) {
            cells[cell] = value;
        }

        /** Adds to an integer or null cell and returns the sum. */
        public long addLong(int cell, long amount) {
            setLong(cell, getLong(cell) + amount);
            return getLong(cell);
        }

        /** The cell's value, boxed, or its mutable object for reading only. */
        public @Nullable Object get(int cell) {
            return cells[cell];
        }

        /** Stores an immutable value. */
        public void set(int cell, @Nullable Object value) {
            cells[cell] = value;
        }

        public void setFrom(int cell, Column source, int index) {
            cells[cell] = source.get(index);
        }

        public void appendTo(int cell, Column target) {
            target.add(cells[cell]);
        }

        public boolean same(int cell, Column other, int index) {
            return Objects.equals(cells[cell], other.get(index));
        }

        /** Stores an object that the table's own codec encodes and that {@link #edit} gives back for changing. */
        public void setMutable(int cell, Object state) {
            cells[cell] = state;
        }

        /** The cell's mutable object, which the caller is about to change, or null if there is none. */
        public @Nullable Object edit(int cell) {
            return cells[cell];
        }

        /** Removes the row, which must not be used afterwards. */
        public void remove() {
            rows.remove(identity);
        }
    }
}
