package org.flinkcypher.state.table;

import java.util.Objects;
import java.util.function.Consumer;
import org.flinkcypher.state.cache.PageCache;
import org.flinkcypher.state.column.Batch;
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
 * <p>Rows in use are <em>hot</em>, in a primitive hash table. With a store behind it, a flush or a full cache moves the
 * changed ones to the <em>cold</em> rows, which are paged, and empties the hash table.
 */
public final class RowTable {
    private static final Column[] NO_COLUMNS = {};

    private static final int LOOK_AHEAD = 32;
    private static final int MIN_ROWS_TO_LOOK_AHEAD = 1 << 14;

    // How a hot row stands to the cold rows: not among them, the same, differing, or to be removed from them.
    private static final int NEW = 1;
    private static final int CLEAN = 2;
    private static final int CHANGED = 3;
    private static final int REMOVED = 4;

    private final int keyWidth;
    private final int fields;
    private final PageCache cache;
    private final @Nullable ColdRows cold;
    private final Row current = new Row();
    private final Spiller spiller = new Spiller();
    private HotRows hot;
    private long size;
    private long chargedBytes;
    private boolean scanning;

    /** A table that lives in memory alone. */
    public RowTable(int keyWidth, int cellCount) {
        this(keyWidth, cellCount, PageCache.unbounded(), null);
    }

    public RowTable(int keyWidth, int cellCount, PageCache cache, @Nullable ColdRows cold) {
        this.keyWidth = keyWidth;
        this.cache = cache;
        this.cold = cold;
        fields = keyWidth + cellCount;
        hot = new HotRows(keyWidth, fields);
        if (cold != null) {
            size = cold.csr.totalWeight();
            cache.addBuffer(spiller);
        }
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
        if (index % LOOK_AHEAD == 0 && hot.size() >= MIN_ROWS_TO_LOOK_AHEAD) {
            hot.prefetch(keys, keyColumns, index, Math.min(count, index + LOOK_AHEAD));
        }
        if (cold != null && !cold.isEmpty()) {
            cold.lookAhead(keys, index, count);
        }
    }

    /** For a table without key columns. */
    public @Nullable Row find(long key) {
        return find(key, NO_COLUMNS, 0);
    }

    public @Nullable Row find(long key, Column[] keyColumns, int index) {
        int number = lookUp(hot.hash(key, keyColumns, index), key, keyColumns, index);
        return number < 0 || (cold != null && hot.status(number) == REMOVED) ? null : current.moveTo(number, false);
    }

    /** For a table without key columns. */
    public Row findOrInsert(long key) {
        return findOrInsert(key, NO_COLUMNS, 0);
    }

    public Row findOrInsert(long key, Column[] keyColumns, int index) {
        int hash = hot.hash(key, keyColumns, index);
        int number = lookUp(hash, key, keyColumns, index);
        if (number < 0) {
            number = insert(hash, key, NEW, keyColumns, index, keyWidth);
        } else if (cold != null && hot.status(number) == REMOVED) {
            hot.setStatus(number, CHANGED);
        } else {
            return current.moveTo(number, false);
        }
        size++;
        return current.moveTo(number, true);
    }

    /** Visits every row. The visitor may change or remove the row that it is given, but not call this table. */
    public void scan(Consumer<Row> visitor) {
        current.number = -1;
        try {
            if (cold == null || cold.isEmpty()) {
                scanning = true;
                for (int number = 0; number < hot.limit(); number++) {
                    if (hot.status(number) != HotRows.FREE) {
                        visitor.accept(current.moveTo(number, false));
                    }
                }
                return;
            }
            spillRows();
            for (int shard = 0; shard < cold.csr.shardCount(); shard++) {
                cache.relieve();
                scanning = true;
                cold.csr.scan(shard, (keys, rows) -> visitCold(keys, rows, visitor));
                scanning = false;
            }
        } finally {
            scanning = false;
        }
    }

    /** Like {@link #scan(Consumer)} for one shard. If the table is stored, the shards must be its store's. */
    public void scan(Shards shards, int shard, Consumer<Row> visitor) {
        current.number = -1;
        if (cold == null) {
            scan(row -> {
                if (shards.of(row.key()) == shard) {
                    visitor.accept(row);
                }
            });
            return;
        }
        spillRows();
        cache.relieve();
        scanning = true;
        try {
            cold.csr.scan(shard, (keys, rows) -> visitCold(keys, rows, visitor));
        } finally {
            scanning = false;
        }
    }

    public long size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void clear() {
        if (cold != null) {
            cold.clear();
        }
        current.number = -1;
        dropHotRows();
        size = 0;
    }

    /** Empties this table for good, so that the cache can forget it. */
    public void discard() {
        clear();
        if (cold != null) {
            cache.removeBuffer(spiller);
            cold.csr.discard();
        }
    }

    /** Writes what has changed to the store, if there is one. */
    public void flush() {
        if (cold != null) {
            current.number = -1;
            spillRows();
            cold.csr.flush();
        }
    }

    /** An estimate, which any thread may ask for. */
    public long sizeInBytes() {
        return (long) hot.size() * hot.rowBytes() + (cold == null ? 0 : cold.csr.sizeInBytes());
    }

    private int lookUp(int hash, long key, Column[] keyColumns, int index) {
        current.number = -1;
        cache.relieve();
        int number = hot.find(hash, key, keyColumns, index);
        if (number >= 0 || cold == null || cold.isEmpty() || !cold.find(hash, key, keyColumns, index)) {
            return number;
        }
        return insert(hash, key, CLEAN, cold.foundColumns(), cold.foundRow(), fields);
    }

    private int insert(int hash, long key, int status, Column[] source, int index, int fieldsToCopy) {
        int number = hot.insert(hash, key, status);
        charge(hot.rowBytes());
        for (int field = 0; field < fieldsToCopy; field++) {
            Column column = source[field];
            setField(number, field, column.tag(index), column.bits(index), column.object(index));
        }
        return number;
    }

    private void setField(int number, int field, byte tag, long bits, @Nullable Object object) {
        if (cache.isBounded() && (object != null || hot.object(number, field) != null)) {
            charge(Footprint.of(object) - Footprint.of(hot.object(number, field)));
        }
        hot.set(number, field, tag, bits, object);
    }

    private void removeHot(int number) {
        for (int field = 0; cache.isBounded() && field < fields; field++) {
            charge(-Footprint.of(hot.object(number, field)));
        }
        charge(-hot.rowBytes());
        hot.remove(number);
    }

    private void charge(long bytes) {
        if (cache.isBounded()) {
            // A mutable object may have grown since it was charged for.
            long change = Math.max(bytes, -chargedBytes);
            chargedBytes += change;
            cache.chargeBuffers(change);
        }
    }

    private void visitCold(long[] keys, Batch rows, Consumer<Row> visitor) {
        Column[] columns = rows.columns();
        for (int i = 0; i < rows.size(); i++) {
            long key = Objects.requireNonNull(cold).routingKey(keys[i], columns, i);
            int number = insert(hot.hash(key, columns, i), key, CLEAN, columns, i, fields);
            visitor.accept(current.moveTo(number, false));
            if (hot.status(number) == CLEAN) {
                removeHot(number);
            }
        }
        current.number = -1;
    }

    /** Makes every row cold except the current one, which a caller may still be changing. */
    private void spillRows() {
        ColdRows target = Objects.requireNonNull(cold);
        recordHotRows(target);
        target.applyChanges();
    }

    private void recordHotRows(ColdRows target) {
        HotRows old = hot;
        int kept = current.number;
        for (int number = 0; number < old.limit(); number++) {
            if (number != kept && (old.status(number) == NEW || old.status(number) == CHANGED)) {
                target.record(old, number, 1);
            }
        }
        dropHotRows();
        if (kept >= 0) {
            current.number = hot.insert(old.hashOf(kept), old.key(kept), current.clean ? CLEAN : NEW);
            charge(hot.rowBytes());
            for (int field = 0; field < fields; field++) {
                setField(current.number, field, old.tag(kept, field), old.bits(kept, field), old.object(kept, field));
            }
        }
    }

    private void dropHotRows() {
        hot = new HotRows(keyWidth, fields);
        charge(-chargedBytes);
    }

    private final class Spiller implements PageCache.Buffer {
        @Override
        public long bufferedBytes() {
            return scanning ? 0 : chargedBytes;
        }

        @Override
        public void spill() {
            if (!scanning) {
                spillRows();
            }
        }
    }

    /** A view of one row. */
    public final class Row {
        private int number = -1;
        private boolean isNew;
        private boolean clean;

        private Row() {}

        /** Whether the call that returned this row inserted it. */
        public boolean isNew() {
            return isNew;
        }

        public long key() {
            return hot.key(number);
        }

        public void appendKeyTo(int keyColumn, Column target) {
            target.addTagged(hot.tag(number, keyColumn), hot.bits(number, keyColumn), hot.object(number, keyColumn));
        }

        public boolean isNull(int cell) {
            return hot.tag(number, keyWidth + cell) == Column.NULL;
        }

        /** The cell's bits: 0 while it is null. */
        public long getLong(int cell) {
            return hot.bits(number, keyWidth + cell);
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
            Object object = hot.object(number, keyWidth + cell);
            if (object instanceof EncodedState) {
                return edit(cell);
            }
            return Column.box(hot.tag(number, keyWidth + cell), getLong(cell), object);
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
            return hot.same(number, keyWidth + cell, other, index);
        }

        /** Stores an object that the table's own codec encodes and that {@link #edit} gives back for changing. */
        public void setMutable(int cell, Object state) {
            write(cell, ColdRows.MUTABLE, 0, state);
        }

        /** The cell's mutable object, which the caller is about to change, or null if there is none. */
        public @Nullable Object edit(int cell) {
            if (hot.object(number, keyWidth + cell) instanceof EncodedState encoded) {
                setMutable(cell, encoded.decode(Objects.requireNonNull(cold).mutableCodec));
            }
            return hot.object(number, keyWidth + cell);
        }

        /** Tells the cache that a mutable object of this row now takes so much more. */
        public void grew(long bytes) {
            charge(bytes);
        }

        /** Removes the row, which must not be used afterwards. */
        public void remove() {
            if (hot.status(number) == NEW) {
                removeHot(number);
            } else {
                retractIfClean();
                for (int field = keyWidth; field < fields; field++) {
                    setField(number, field, Column.NULL, 0, null);
                }
                hot.setStatus(number, REMOVED);
            }
            number = -1;
            size--;
        }

        private Row moveTo(int row, boolean inserted) {
            number = row;
            isNew = inserted;
            clean = cold != null && hot.status(row) == CLEAN;
            return this;
        }

        private void write(int cell, byte tag, long bits, @Nullable Object object) {
            retractIfClean();
            setField(number, keyWidth + cell, tag, bits, object);
        }

        private void retractIfClean() {
            if (clean) {
                clean = false;
                Objects.requireNonNull(cold).record(hot, number, -1);
                hot.setStatus(number, CHANGED);
                charge(hot.rowBytes());
            }
        }
    }
}
