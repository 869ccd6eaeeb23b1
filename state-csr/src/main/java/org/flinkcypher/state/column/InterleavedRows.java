package org.flinkcypher.state.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Weighted rows that are changed in place, and read as columns. A row's values lie side by side in one array, so a change meets
 * a line or two of the processor's cache, and not as many for each column. A row that has not been set means nothing.
 *
 * <p>A new row is first {@linkplain #stage staged} as row 0, in the form of all others, so that comparing and copying it is quick.
 */
public final class InterleavedRows {

    public static final int STAGED = 0;

    private final int width;

    /** Each column's bits, and last the weights. */
    private final CellBits[] fields;

    private final Kinds[] kinds;
    private final Column[] columns;
    private @Nullable Column weights;
    private int[] cells = {};
    private int stride;

    /** The cells of a row before those of its weight. */
    private int valueCells;

    private int capacity;
    private boolean plain;

    /** What a column has besides its bits. Either array is empty until a row needs it. */
    private static final class Kinds {
        byte commonTag;
        byte[] tags = {};

        @Nullable
        Object[] objects = {};
    }

    /** Has room for the staged row alone, and is laid out for rows like these. Others have it laid out anew. */
    public InterleavedRows(Batch like) {
        this(like.width());
        for (int c = 0; c < width; c++) {
            fields[c] = fieldFor(
                    like.column(c),
                    like.size(),
                    like.isEmpty() ? 0 : like.column(c).bits(0));
            kinds[c].commonTag = like.isEmpty() ? Column.NULL : like.column(c).tag(0);
        }
        fields[width] = fieldFor(Column.ofLongs(like.weights(), like.size()), like.size(), 1);
        layOut(1);
    }

    private InterleavedRows(int width) {
        this.width = width;
        fields = new CellBits[width + 1];
        columns = new Column[width];
        kinds = new Kinds[width];
        Arrays.setAll(kinds, unused -> new Kinds());
    }

    public InterleavedRows copy() {
        InterleavedRows copy = new InterleavedRows(width);
        System.arraycopy(fields, 0, copy.fields, 0, fields.length);
        for (int c = 0; c < width; c++) {
            copy.kinds[c].commonTag = kinds[c].commonTag;
            copy.kinds[c].tags = kinds[c].tags;
            copy.kinds[c].objects = kinds[c].objects;
        }
        copy.cells = cells;
        copy.stride = stride;
        copy.resize(capacity);
        return copy;
    }

    /** Views that hold until the next change. */
    public Column[] columns() {
        return columns;
    }

    /** The same for the weights. Null while all are 1. */
    public @Nullable Column weights() {
        return weights;
    }

    public int capacity() {
        return capacity;
    }

    /** Without the objects themselves. */
    public long retainedBytes() {
        long bytes = 128 + 160L * width + (long) Integer.BYTES * cells.length;
        for (int c = 0; !plain && c < width; c++) {
            bytes += kinds[c].tags.length + (long) Integer.BYTES * kinds[c].objects.length;
        }
        return bytes;
    }

    public boolean isPlain() {
        return plain;
    }

    public long weight(int row) {
        return fields[width].get(row);
    }

    public void setWeight(int row, long weight) {
        setBits(width, row, weight);
    }

    /** Sets the row that {@link #find} looks for. Its weight is 1, since a retraction that finds its row needs no room for another. */
    public void stage(Column[] source, int sourceRow) {
        set(STAGED, source, sourceRow, 1);
    }

    /** The first of some sorted rows whose bits do not sort before those of the staged one. */
    public int find(int from, int to) {
        int low = from;
        if (valueCells > 0 && from < to) {
            // On the first two cells, without a branch that the processor could not predict.
            long mask = valueCells == 1 ? -1L << Integer.SIZE : -1L;
            long wanted = CellBits.joined(cells, 0) & mask;
            for (int count = to - from; count > 1; count -= count >>> 1) {
                int middle = low + (count >>> 1);
                low = (CellBits.joined(cells, (middle - 1) * stride) & mask) < wanted ? middle : low;
            }
        }
        // Where those tie, the place is mostly near, so the steps start small.
        int high = low;
        for (int step = 1; high < to && compareToStaged(high) < 0; step *= 2) {
            low = high + 1;
            high = Math.min(to, high + step);
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compareToStaged(middle) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** By their bits. */
    public int compareToStaged(int row) {
        for (int cell = 0; cell < valueCells; cell++) {
            if (cells[row * stride + cell] != cells[cell]) {
                return cells[row * stride + cell] < cells[cell] ? -1 : 1;
            }
        }
        return 0;
    }

    public void set(int row, Column[] source, int sourceRow, long weight) {
        for (int c = 0; c < width; c++) {
            setBits(c, row, source[c].bits(sourceRow));
            if (!plain || source[c].tag(sourceRow) != kinds[c].commonTag) {
                setKind(c, row, source[c], sourceRow);
            }
        }
        setWeight(row, weight);
    }

    public void move(int from, int to, int count) {
        System.arraycopy(cells, from * stride, cells, to * stride, count * stride);
        for (int c = 0; !plain && c < width; c++) {
            if (kinds[c].tags.length > 0) {
                System.arraycopy(kinds[c].tags, from, kinds[c].tags, to, count);
            }
            if (kinds[c].objects.length > 0) {
                System.arraycopy(kinds[c].objects, from, kinds[c].objects, to, count);
            }
        }
    }

    /** Frees the objects of rows that will not be read again. */
    public void dropObjects(int from, int to) {
        for (int c = 0; !plain && c < width; c++) {
            if (kinds[c].objects.length > 0) {
                Arrays.fill(kinds[c].objects, from, to, null);
            }
        }
    }

    /** Keeps the rows, in arrays of its own. */
    public void resize(int rows) {
        cells = Arrays.copyOf(cells, cellsFor(rows));
        point(rows);
    }

    /** Names the memory of some rows, up to so many lines of the cache. */
    public void touch(int from, int to, int mostLines, ReadAhead ahead) {
        ahead.add(cells, from * stride, Math.min(to * stride, from * stride + mostLines * ReadAhead.CELLS_PER_LINE));
    }

    private static CellBits fieldFor(Column values, int size, long base) {
        int span = 0;
        for (int row = 0; row < size && span < 2; row++) {
            span = Math.max(span, CellBits.spanOf(values.bits(row), base));
        }
        return new CellBits(base, span, new int[0], 0, 0);
    }

    private void setBits(int field, int row, long value) {
        if (!fields[field].trySet(row, value)) {
            widen(field, value);
            fields[field].trySet(row, value);
        }
    }

    private void widen(int field, long value) {
        CellBits[] old = fields.clone();
        fields[field] = new CellBits(old[field].base, CellBits.spanOf(value, old[field].base), cells, 0, 0);
        layOut(capacity);
        for (int each = 0; each <= width; each++) {
            for (int row = 0; row < capacity; row++) {
                fields[each].trySet(row, old[each].get(row));
            }
        }
    }

    private void setKind(int c, int row, Column source, int sourceRow) {
        Kinds own = kinds[c];
        if (own.commonTag != Column.MIXED && own.commonTag != source.tag(sourceRow)) {
            own.tags = new byte[capacity];
            Arrays.fill(own.tags, own.commonTag);
            own.commonTag = Column.MIXED;
            point(capacity);
        }
        if (own.tags.length > 0) {
            own.tags[row] = source.tag(sourceRow);
        }
        if (own.objects.length > 0) {
            own.objects[row] = source.object(sourceRow);
        }
    }

    /** Makes blank cells for the fields as they are now. */
    private void layOut(int rows) {
        stride = Arrays.stream(fields).mapToInt(field -> field.span).sum();
        cells = new int[cellsFor(rows)];
        point(rows);
    }

    /** Has the fields and the views follow the cells, and fits the other arrays to so many rows. */
    private void point(int rows) {
        capacity = rows;
        valueCells = stride - fields[width].span;
        plain = true;
        for (int field = 0, offset = 0; field <= width; offset += fields[field++].span) {
            fields[field] = new CellBits(fields[field].base, fields[field].span, cells, offset, stride);
        }
        for (int c = 0; c < width; c++) {
            Kinds own = kinds[c];
            boolean hasObjects = own.commonTag == Column.MIXED || own.commonTag == Column.OBJECT;
            own.tags = own.commonTag == Column.MIXED ? Arrays.copyOf(own.tags, rows) : own.tags;
            own.objects = hasObjects ? Arrays.copyOf(own.objects, rows) : own.objects;
            columns[c] = Column.view(fields[c], own.commonTag, own.tags, own.objects, rows);
            plain &= !hasObjects;
        }
        weights = fields[width].span == 0 ? null : Column.view(fields[width], Column.INTEGER, rows);
    }

    /** One more, since {@link #find} reads two at a time. */
    private int cellsFor(int rows) {
        return Math.multiplyExact(rows, stride) + 1;
    }
}
