package org.flinkcypher.state.table;

import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.Shards;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from a routing key and key columns to a row of mutable cells.
 *
 * <p>A cell starts as null. It holds a value, as a column does, or else a mutable object. A {@link Row} and the mutable
 * objects taken from it are valid until the next call on the same table, or the next flush.
 *
 * <p>Rows are bit-packed in pages of up to about a thousand, and are read and changed in place. A page belongs to one
 * shard, and is the unit of storing and of eviction.
 */
public final class RowTable {
    private static final Column[] NO_COLUMNS = {};
    private static final int LOOK_AHEAD = 32;
    private static final int MIN_ROWS_TO_LOOK_AHEAD = 1 << 14;

    private final int keyWidth;
    private final int cellCount;
    private final TablePages pages;
    private final Row current = new Row();
    private final long[] hashesAhead = new long[LOOK_AHEAD];
    private final @Nullable IndexedRows[] rowsAhead = new IndexedRows[LOOK_AHEAD];
    private final int[] numbersAhead = new int[LOOK_AHEAD];
    private long size;

    /** The sum of all that was read ahead, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    /** A table that lives in memory alone. */
    public RowTable(int keyWidth, int cellCount) {
        this(keyWidth, cellCount, new TablePages(keyWidth, cellCount, PageCache.unbounded(), null));
    }

    /** A table that is kept in a store, and goes on with the rows that it holds. */
    public RowTable(int keyWidth, int cellCount, PageCache cache, ColdRows cold) {
        this(keyWidth, cellCount, new TablePages(keyWidth, cellCount, cache, cold.storage()));
        size = pages.restore(cold.headers());
        cache.addBuffer(pages);
        cache.addEvictor(pages);
        cold.moveFormatOneRows(cellCount, this);
    }

    private RowTable(int keyWidth, int cellCount, TablePages pages) {
        this.keyWidth = keyWidth;
        this.cellCount = cellCount;
        this.pages = pages;
    }

    /** For a table without key columns. */
    public void lookAhead(long[] keys, int index, int count) {
        lookAhead(keys, NO_COLUMNS, index, count);
    }

    /**
     * Speeds up finding rows in a large table. Call it for each row of a batch in turn, before finding that row's key. It
     * has no other effect.
     */
    public void lookAhead(long[] keys, Column[] keyColumns, int index, int count) {
        if (index % LOOK_AHEAD == 0 && size >= MIN_ROWS_TO_LOOK_AHEAD) {
            prefetch(keys, keyColumns, index, Math.min(LOOK_AHEAD, count - index));
        }
    }

    /** For a table without key columns. */
    public @Nullable Row find(long key) {
        return find(key, NO_COLUMNS, 0);
    }

    public @Nullable Row find(long key, Column[] keyColumns, int index) {
        release();
        long hash = IndexedRows.hash(key, keyWidth, keyColumns, index);
        TablePage page = pages.directory.find(pages.shards.of(key), hash);
        if (page == null) {
            return null;
        }
        int number = find(page, hash, key, keyColumns, index);
        return number >= 0 && page.rows().has(number, IndexedRows.LIVE) ? current.moveTo(page, number) : null;
    }

    /** For a table without key columns. */
    public Row findOrInsert(long key) {
        return findOrInsert(key, NO_COLUMNS, 0);
    }

    public Row findOrInsert(long key, Column[] keyColumns, int index) {
        release();
        long hash = IndexedRows.hash(key, keyWidth, keyColumns, index);
        TablePage page = pages.withRoomFor(pages.shards.of(key), hash);
        int number = find(page, hash, key, keyColumns, index);
        if (number >= 0 && page.rows().has(number, IndexedRows.LIVE)) {
            return current.moveTo(page, number);
        }
        if (number < 0) {
            pages.beforeChange(page);
            number = page.rows().insert(hash, key, keyColumns, index);
        }
        if (page.filter != null) {
            page.filter.add(hash);
        }
        page.size++;
        size++;
        current.moveTo(page, number).beforeChange();
        current.isNew = true;
        return current;
    }

    /** Visits every row. The visitor may change or remove the row that it is given, but not call this table. */
    public void scan(Consumer<Row> visitor) {
        for (int shard = 0; shard < pages.shards.count(); shard++) {
            scan(shard, visitor);
        }
    }

    /** Like {@link #scan(Consumer)} for one shard. A table in memory has just one, so any other division costs a full scan. */
    public void scan(Shards shards, int shard, Consumer<Row> visitor) {
        if (shards.equals(pages.shards)) {
            scan(shard, visitor);
            return;
        }
        scan(row -> {
            if (shards.of(row.key()) == shard) {
                visitor.accept(row);
            }
        });
    }

    public long size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void clear() {
        current.leave();
        pages.clear();
        size = 0;
    }

    /** Empties this table for good, so that the cache can forget it. */
    public void discard() {
        clear();
        pages.cache.removeBuffer(pages);
        pages.cache.removeEvictor(pages);
    }

    /** Writes what has changed to the store, if there is one. */
    public void flush() {
        if (pages.storage != null) {
            current.leave();
            pages.flush();
        }
    }

    /** An estimate, which any thread may ask for. */
    public long sizeInBytes() {
        return pages.sizeInBytes();
    }

    private void release() {
        current.leave();
        pages.cache.relieve();
    }

    private int find(TablePage page, long hash, long key, Column[] keyColumns, int index) {
        int number = page.rows == null ? -1 : page.rows.find(hash, key, keyColumns, index);
        if (number < 0 && page.mayLack(hash)) {
            pages.load(page);
            number = page.rows().find(hash, key, keyColumns, index);
        }
        if (pages.cache.isBounded()) {
            page.recentlyUsed = true;
            if (number >= 0) {
                page.rows().setFlags(number, page.rows().flags(number) | IndexedRows.USED);
            }
        }
        return number;
    }

    private void scan(int shard, Consumer<Row> visitor) {
        for (TablePage page : pages.directory.pagesOf(shard)) {
            release();
            if (page.size > 0) {
                pages.load(page);
                IndexedRows rows = page.rows();
                for (int number = 0; number < rows.size(); number++) {
                    if (rows.has(number, IndexedRows.LIVE)) {
                        visitor.accept(current.moveTo(page, number));
                    }
                }
            }
        }
        current.leave();
    }

    /** Takes each step for all keys before the next, so that their cache misses overlap. */
    private void prefetch(long[] keys, Column[] keyColumns, int from, int count) {
        long sum = 0;
        int found = 0;
        for (int i = from; i < from + count; i++) {
            long hash = IndexedRows.hash(keys[i], keyWidth, keyColumns, i);
            TablePage page = pages.directory.find(pages.shards.of(keys[i]), hash);
            if (page != null && page.rows != null && page.rows.size() > 0) {
                hashesAhead[found] = hash;
                rowsAhead[found++] = page.rows;
            }
        }
        for (int i = 0; i < found; i++) {
            sum += Objects.requireNonNull(rowsAhead[i]).touchSlot(hashesAhead[i]);
        }
        for (int i = 0; i < found; i++) {
            numbersAhead[i] = Objects.requireNonNull(rowsAhead[i]).likelyRow(hashesAhead[i]);
        }
        for (int i = 0; i < found; i++) {
            sum += Objects.requireNonNull(rowsAhead[i]).touch(numbersAhead[i]);
            rowsAhead[i] = null;
        }
        touched += sum;
    }

    /** A view of one row. */
    public final class Row {
        private @Nullable IndexedRows rows;
        private int number;
        private boolean isNew;
        private boolean changed;
        private boolean pageChanged;

        private Row() {}

        /** Whether the call that returned this row inserted it. */
        public boolean isNew() {
            return isNew;
        }

        public long key() {
            return rows().bits(number, 0);
        }

        public void appendKeyTo(int keyColumn, Column target) {
            IndexedRows packed = rows();
            int field = 1 + keyColumn;
            target.addTagged(packed.tag(number, field), packed.bits(number, field), packed.object(number, field));
        }

        public boolean isNull(int cell) {
            return rows().tag(number, field(cell)) == Column.NULL;
        }

        /** The cell's bits: 0 while it is null. */
        public long getLong(int cell) {
            return rows().bits(number, field(cell));
        }

        public void setLong(int cell, long value) {
            write(cell, Column.INTEGER, value, null);
        }

        /** Adds to an integer or null cell and returns the sum. */
        public long addLong(int cell, long amount) {
            long sum = getLong(cell) + amount;
            setLong(cell, sum);
            return sum;
        }

        /** The cell's value, boxed, or its mutable object for reading only. */
        public @Nullable Object get(int cell) {
            Object object = rows().object(number, field(cell));
            if (object instanceof DecodedState decoded) {
                return decoded.state();
            }
            return object instanceof EncodedState
                    ? edit(cell)
                    : Column.box(rows().tag(number, field(cell)), getLong(cell), object);
        }

        /** Stores an immutable value. */
        public void set(int cell, @Nullable Object value) {
            byte tag = Column.tagOf(value);
            write(cell, tag, Column.bitsOf(value), tag == Column.OBJECT ? value : null);
        }

        public void setFrom(int cell, Column source, int index) {
            write(cell, source.tag(index), source.bits(index), source.object(index));
        }

        public void appendTo(int cell, Column target) {
            appendKeyTo(keyWidth + cell, target);
        }

        public boolean same(int cell, Column other, int index) {
            return rows().same(number, field(cell), other.tag(index), other.bits(index), other.object(index));
        }

        /** Stores an object that the table's own codec encodes and that {@link #edit} gives back for changing. */
        public void setMutable(int cell, Object state) {
            long bytes = Footprint.of(state);
            if (rows().object(number, field(cell)) instanceof DecodedState old
                    && old.state() == state
                    && old.retainedBytes() == bytes) {
                beforeChange();
            } else {
                write(cell, Column.OBJECT, 0, new DecodedState(state, bytes));
            }
        }

        /** The cell's mutable object, which the caller is about to change, or null if there is none. */
        public @Nullable Object edit(int cell) {
            Object object = rows().object(number, field(cell));
            if (object instanceof EncodedState encoded) {
                object = encoded.decode(Objects.requireNonNull(pages.storage).mutableCodec);
                setMutable(cell, object);
            } else if (object instanceof DecodedState decoded) {
                object = decoded.state();
                setMutable(cell, object);
            }
            return object;
        }

        /** Tells the cache that a mutable object of this row now takes so much more. */
        public void grew(long bytes) {
            for (int cell = 0; cell < cellCount; cell++) {
                if (rows().object(number, field(cell)) instanceof DecodedState old) {
                    write(cell, Column.OBJECT, 0, new DecodedState(old.state(), old.retainedBytes() + bytes));
                    pages.recharge(page());
                    return;
                }
            }
        }

        /** Removes the row, which must not be used afterwards. */
        public void remove() {
            beforeChange();
            rows().clearFrom(number, field(0));
            rows().setFlags(number, IndexedRows.CHANGED);
            page().size--;
            size--;
            rows = null;
        }

        private Row moveTo(TablePage page, int row) {
            pages.pinned = page;
            rows = page.rows;
            number = row;
            isNew = false;
            changed = false;
            return this;
        }

        /** Only now may the page's rows move. */
        private void leave() {
            if (pageChanged) {
                pageChanged = false;
                pages.dropRemovedRows(page());
                pages.recharge(page());
            }
            pages.pinned = null;
            rows = null;
        }

        private void write(int cell, byte tag, long bits, @Nullable Object object) {
            beforeChange();
            rows().set(number, field(cell), tag, bits, object);
        }

        private void beforeChange() {
            if (!changed) {
                changed = true;
                pageChanged = true;
                pages.beforeChange(page());
                rows().setFlags(number, IndexedRows.LIVE | IndexedRows.CHANGED | IndexedRows.USED);
            }
        }

        private int field(int cell) {
            return 1 + keyWidth + cell;
        }

        private IndexedRows rows() {
            return Objects.requireNonNull(rows);
        }

        private TablePage page() {
            return Objects.requireNonNull(pages.pinned);
        }
    }
}
