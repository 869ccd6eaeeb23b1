package org.flinkcypher.state.table;

import java.util.Arrays;
import java.util.Objects;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Hashes;
import org.jspecify.annotations.Nullable;

/**
 * The mutable rows of a table, packed side by side in chunks of longs and found through an open-addressing index.
 *
 * <p>A row is its routing key, then four bits for its status and for the tag of each field, then the bits of each field.
 * The fields are the key columns followed by the cells. Rows never move, so growing copies nothing but the index.
 */
final class HotRows {
    /** The status of an unused row, whose first word links to the next such row. */
    static final int FREE = 0;

    private static final int CHUNK_BITS = 10;
    private static final int CHUNK_ROWS = 1 << CHUNK_BITS;
    private static final long[] EMPTY_INDEX = new long[1];

    private final int keyWidth;
    private final int fields;
    private final int firstField;
    private final int stride;
    private long[][] chunks = {};
    private @Nullable Object[] @Nullable [] objects = {};

    /** A slot holds a row's hash above its number plus one, or 0. */
    private long[] index = EMPTY_INDEX;

    private int size;
    private int limit;
    private int firstFree = -1;

    /** The sum of all that was prefetched, without which the compiler would drop the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    HotRows(int keyWidth, int fields) {
        this.keyWidth = keyWidth;
        this.fields = fields;
        firstField = 2 + fields / 16;
        stride = firstField + fields;
    }

    int size() {
        return size;
    }

    /** The number after that of the last row. */
    int limit() {
        return limit;
    }

    /** What a row takes on average, apart from objects. */
    int rowBytes() {
        return 8 * stride + 16;
    }

    int hash(long key, Column[] keyColumns, int row) {
        long hash = key;
        for (int c = 0; c < keyWidth; c++) {
            hash = Hashes.combine(hash, keyColumns[c].bits(row));
        }
        return (int) Hashes.mix(hash);
    }

    /** Reads the slots and rows that a range of keys will need, so that their cache misses overlap. */
    void prefetch(long[] keys, Column[] keyColumns, int from, int to) {
        int mask = index.length - 1;
        int[] numbers = new int[to - from];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = hash(keys[from + i], keyColumns, from + i);
        }
        for (int i = 0; i < numbers.length; i++) {
            long entry = index[numbers[i] & mask];
            // Another key's row is not worth a miss, and a branch here would make each miss wait for the last.
            long isOwn = ((entry >>> 32 ^ Integer.toUnsignedLong(numbers[i])) - 1) >> 63;
            numbers[i] = Math.max(0, (int) (entry & isOwn) - 1);
        }
        long sum = 0;
        for (int number : numbers) {
            sum += key(number) + chunk(number)[offset(number) + stride - 1];
        }
        touched += sum;
    }

    /** The number of the row with this key, or -1. */
    int find(int hash, long key, Column[] keyColumns, int row) {
        int mask = index.length - 1;
        for (int slot = hash & mask; index[slot] != 0; slot = (slot + 1) & mask) {
            int number = (int) index[slot] - 1;
            if ((int) (index[slot] >> 32) == hash && key(number) == key && hasKeyColumns(number, keyColumns, row)) {
                return number;
            }
        }
        return -1;
    }

    /** Adds a row whose fields are all null, and returns its number. */
    int insert(int hash, long key, int status) {
        if (++size > index.length / 4 * 3) {
            growIndex();
        }
        int number = firstFree;
        if (number >= 0) {
            firstFree = (int) key(number);
        } else {
            number = appendRow();
        }
        chunk(number)[offset(number)] = key;
        setStatus(number, status);
        place((long) hash << 32 | (number + 1));
        return number;
    }

    void remove(int number) {
        int mask = index.length - 1;
        int gap = hashOf(number) & mask;
        while ((int) index[gap] != number + 1) {
            gap = (gap + 1) & mask;
        }
        for (int slot = (gap + 1) & mask; index[slot] != 0; slot = (slot + 1) & mask) {
            int home = (int) (index[slot] >> 32) & mask;
            if (((slot - home) & mask) >= ((slot - gap) & mask)) {
                index[gap] = index[slot];
                gap = slot;
            }
        }
        index[gap] = 0;
        Arrays.fill(chunk(number), offset(number), offset(number) + stride, 0);
        @Nullable Object[] chunkObjects = objects[number >>> CHUNK_BITS];
        if (chunkObjects != null) {
            Arrays.fill(chunkObjects, objectIndex(number, 0), objectIndex(number, fields), null);
        }
        chunk(number)[offset(number)] = firstFree;
        firstFree = number;
        size--;
    }

    int hashOf(int number) {
        long hash = key(number);
        for (int c = 0; c < keyWidth; c++) {
            hash = Hashes.combine(hash, bits(number, c));
        }
        return (int) Hashes.mix(hash);
    }

    long key(int number) {
        return chunk(number)[offset(number)];
    }

    int status(int number) {
        return tag(number, -1);
    }

    void setStatus(int number, int status) {
        setTag(chunk(number), offset(number), -1, status);
    }

    byte tag(int number, int field) {
        return (byte) (chunk(number)[offset(number) + 1 + ((field + 1) >> 4)] >>> ((field + 1) << 2) & 15);
    }

    long bits(int number, int field) {
        return chunk(number)[offset(number) + firstField + field];
    }

    @Nullable
    Object object(int number, int field) {
        @Nullable Object[] chunkObjects = objects[number >>> CHUNK_BITS];
        return chunkObjects == null ? null : chunkObjects[objectIndex(number, field)];
    }

    /** Sets a field. The object is null unless the tag calls for one. */
    void set(int number, int field, byte tag, long bits, @Nullable Object object) {
        long[] chunk = chunk(number);
        setTag(chunk, offset(number), field, tag);
        chunk[offset(number) + firstField + field] = bits;
        @Nullable Object[] chunkObjects = objects[number >>> CHUNK_BITS];
        if (chunkObjects == null && object != null) {
            chunkObjects = new Object[chunk.length / stride * fields];
            objects[number >>> CHUNK_BITS] = chunkObjects;
        }
        if (chunkObjects != null) {
            chunkObjects[objectIndex(number, field)] = object;
        }
    }

    boolean same(int number, int field, Column column, int row) {
        byte tag = column.tag(row);
        return bits(number, field) == column.bits(row)
                && tag(number, field) == tag
                && (tag != Column.OBJECT || Objects.equals(object(number, field), column.object(row)));
    }

    private boolean hasKeyColumns(int number, Column[] keyColumns, int row) {
        for (int c = 0; c < keyWidth; c++) {
            if (!same(number, c, keyColumns[c], row)) {
                return false;
            }
        }
        return true;
    }

    private static void setTag(long[] chunk, int offset, int field, int tag) {
        int word = offset + 1 + ((field + 1) >> 4);
        int shift = (field + 1) << 2;
        chunk[word] = (chunk[word] & ~(15L << shift)) | (long) tag << shift;
    }

    private long[] chunk(int number) {
        return chunks[number >>> CHUNK_BITS];
    }

    private int offset(int number) {
        return (number & (CHUNK_ROWS - 1)) * stride;
    }

    private int objectIndex(int number, int field) {
        return (number & (CHUNK_ROWS - 1)) * fields + field;
    }

    private int appendRow() {
        int chunk = limit >>> CHUNK_BITS;
        if (chunk == chunks.length) {
            chunks = Arrays.copyOf(chunks, Math.max(1, chunk * 2));
            objects = Arrays.copyOf(objects, chunks.length);
        }
        if (offset(limit) == 0) {
            // Most tables stay tiny, so the first chunk starts small.
            chunks[chunk] = new long[(chunk == 0 ? 4 : CHUNK_ROWS) * stride];
        } else if (offset(limit) == chunks[chunk].length) {
            chunks[chunk] = Arrays.copyOf(chunks[chunk], 2 * limit * stride);
            @Nullable Object[] chunkObjects = objects[chunk];
            objects[chunk] = chunkObjects == null ? null : Arrays.copyOf(chunkObjects, 2 * limit * fields);
        }
        return limit++;
    }

    private void growIndex() {
        long[] old = index;
        index = new long[Math.max(8, old.length * 2)];
        for (long entry : old) {
            if (entry != 0) {
                place(entry);
            }
        }
    }

    private void place(long entry) {
        int mask = index.length - 1;
        int slot = (int) (entry >> 32) & mask;
        while (index[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        index[slot] = entry;
    }
}
