package org.flinkcypher.state.packed;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.column.Footprint;
import org.flinkcypher.state.column.ObjectCodec;
import org.jspecify.annotations.Nullable;

/**
 * Mutable rows that take only the bytes that their values need. Each also has a byte of flags for its owner.
 *
 * <p>The rows form a few <em>runs</em>, each in one format. A row that does not fit the last run starts another, so a
 * field that keeps growing, such as a time, does not have all earlier rows repacked.
 */
public class PackedRows {
    private static final int OVERHEAD_BYTES = 160;
    private static final int MAX_RUNS = 8;
    private static final int FEW_ROWS = 16;
    private static final int USUAL_ROW_BYTES = 24;

    /** The rows from {@code firstRow} on, up to the next run. Runs are immutable, and linked from the last. */
    private record Run(
            RowFormat format,
            int firstRow,
            int firstByte,
            @Nullable Run previous) {
        int start(int row) {
            return firstByte + (row - firstRow) * format.rowBytes;
        }

        int count() {
            return previous == null ? 1 : previous.count() + 1;
        }
    }

    protected final Formats formats;
    private Run last;
    private byte[] bytes;

    /** By field and row. Null until an object is stored. */
    private @Nullable Object @Nullable [] @Nullable [] objects;

    private int size;
    private long objectBytes;

    public PackedRows(Formats formats) {
        this.formats = formats;
        last = new Run(formats.newest(), 0, 0, null);
        bytes = new byte[FieldFormat.SPARE_BYTES];
    }

    /** Reads what {@link #write} wrote. */
    public PackedRows(Formats formats, DataInput in, ObjectCodec codec) throws IOException {
        this(formats);
        for (int runs = in.readByte(); runs > 0; runs--) {
            startRun(formats.read(in));
            size += in.readInt();
        }
        bytes = new byte[last.start(size) + FieldFormat.SPARE_BYTES];
        in.readFully(bytes, 0, last.start(size));
        for (int field = in.readInt(); field >= 0; field = in.readInt()) {
            for (int row = in.readInt(); row >= 0; row = in.readInt()) {
                setObject(row, field, codec.read(in));
            }
        }
    }

    public final int size() {
        return size;
    }

    public long retainedBytes() {
        return OVERHEAD_BYTES + bytes.length + objectBytes;
    }

    public final int flags(int row) {
        return bytes[runOf(row).start(row)];
    }

    public final void setFlags(int row, int flags) {
        bytes[runOf(row).start(row)] = (byte) flags;
    }

    /** Where a row starts, or where the next will. */
    public final int address(int row) {
        return runOf(row).start(row);
    }

    /** Reads the memory of the row at an address. */
    public final int touch(int address) {
        return bytes[address] ^ bytes[Math.min(bytes.length - 1, address + USUAL_ROW_BYTES)];
    }

    /** Reads a row's first fields, and returns its flags. */
    public final int get(int row, Fields target, int count) {
        Run run = runOf(row);
        int start = run.start(row);
        run.format.unpack(bytes, start, target, count);
        for (int field = 0; objects != null && field < count; field++) {
            if (target.tags[field] == Column.OBJECT) {
                target.objects[field] = object(row, field);
            }
        }
        return bytes[start];
    }

    /** Overwrites a row. If the values do not fit there, returns false and leaves the row without flags or meaning. */
    public final boolean set(int row, Fields values, int flags) {
        Run run = runOf(row);
        int start = run.start(row);
        if (!run.format.pack(values, bytes, start)) {
            bytes[start] = 0;
            dropObjects(row, 0);
            return false;
        }
        bytes[start] = (byte) flags;
        for (int field = 0; run.format.holdsObjects && field < values.tags.length; field++) {
            setObject(row, field, values.object(field));
        }
        return true;
    }

    /** Appends a row, and returns its number. */
    public final int add(Fields values, int flags) {
        makeRoom(1);
        if (!set(size, values, flags)) {
            widen(values);
            makeRoom(1);
            set(size, values, flags);
        }
        return size++;
    }

    /** Appends a row that is packed already, unless its format would start one run too many. */
    protected final boolean tryAdd(PackedBatch source, int row, int flags) {
        RowFormat format = source.format;
        if (format != last.format) {
            if (last.count() >= MAX_RUNS || (size > 0 && size <= FEW_ROWS)) {
                return false;
            }
            startRun(format);
        }
        makeRoom(1);
        int start = last.start(size);
        for (int at = 0, from = source.start(row); at < format.rowBytes; at += Long.BYTES) {
            FieldFormat.setWord(bytes, start + at, FieldFormat.word(source.bytes, from + at));
        }
        bytes[start] = (byte) flags;
        for (int field = 0; format.holdsObjects && field < source.fields.length; field++) {
            setObject(size, field, source.fields[field].object(row));
        }
        size++;
        return true;
    }

    /** Appends some rows of another, in ascending order, as they are. */
    protected final void addAll(PackedRows source, int[] rows, int count) {
        for (int i = 0, end; i < count; i = end) {
            Run run = source.runOf(rows[i]);
            end = i + 1;
            while (end < count && source.runOf(rows[end]) == run) {
                end++;
            }
            startRun(run.format);
            makeRoom(end - i);
            for (int next = i; next < end; next++, size++) {
                System.arraycopy(source.bytes, run.start(rows[next]), bytes, last.start(size), run.format.rowBytes);
                for (int field = 0; run.format.holdsObjects && field < formats.width(); field++) {
                    setObject(size, field, source.object(rows[next], field));
                }
            }
        }
    }

    /** Frees the objects of a field and all after it, whose values must not be read again. */
    public final void dropObjects(int row, int firstField) {
        for (int field = firstField; objects != null && field < formats.width(); field++) {
            setObject(row, field, null);
        }
    }

    public final void replaceObjects(UnaryOperator<Object> replacement) {
        for (int field = 0; objects != null && field < formats.width(); field++) {
            @Nullable Object[] ofField = Objects.requireNonNull(objects)[field];
            for (int row = 0; ofField != null && row < ofField.length; row++) {
                Object object = ofField[row];
                if (object != null) {
                    setObject(row, field, replacement.apply(object));
                }
            }
        }
    }

    /** A view for another thread to write out. Call {@link #unshare} before the next change. */
    public final PackedRows share() {
        PackedRows view = new PackedRows(formats);
        view.last = last;
        view.bytes = bytes;
        view.objects = objects;
        view.size = size;
        return view;
    }

    public final void unshare() {
        bytes = bytes.clone();
        if (objects != null) {
            objects = objects.clone();
            for (int field = 0; field < objects.length; field++) {
                @Nullable Object[] ofField = objects[field];
                objects[field] = ofField == null ? null : ofField.clone();
            }
        }
    }

    /** The format and length of each run, the rows' bytes, and the objects by field and row. This is a stored format. */
    public final void write(DataOutput out, ObjectCodec codec) throws IOException {
        out.writeByte(last.count());
        writeRuns(last, size, out);
        out.write(bytes, 0, last.start(size));
        for (int field = 0; objects != null && field < last.format.fields.length; field++) {
            @Nullable Object[] ofField = Objects.requireNonNull(objects)[field];
            if (ofField != null) {
                out.writeInt(field);
                for (int row = 0; row < ofField.length; row++) {
                    Object object = ofField[row];
                    if (object != null) {
                        out.writeInt(row);
                        codec.write(object, out);
                    }
                }
                out.writeInt(-1);
            }
        }
        out.writeInt(-1);
    }

    private static void writeRuns(Run run, int end, DataOutput out) throws IOException {
        if (run.previous != null) {
            writeRuns(run.previous, run.firstRow, out);
        }
        Formats.write(run.format, out);
        out.writeInt(end - run.firstRow);
    }

    private Run runOf(int row) {
        Run run = last;
        while (row < run.firstRow) {
            run = Objects.requireNonNull(run.previous);
        }
        return run;
    }

    private @Nullable Object object(int row, int field) {
        @Nullable Object[] ofField = objects == null ? null : objects[field];
        return ofField == null || row >= ofField.length ? null : ofField[row];
    }

    private void setObject(int row, int field, @Nullable Object object) {
        Object old = object(row, field);
        if (old == object) {
            return;
        }
        if (objects == null) {
            objects = new Object[formats.width()][];
        }
        @Nullable Object[] ofField = Objects.requireNonNullElseGet(objects[field], () -> new Object[0]);
        if (row >= ofField.length) {
            int length = Math.max(size, row + row / 4 + 4);
            objectBytes += (long) Integer.BYTES * (length - ofField.length);
            ofField = Arrays.copyOf(ofField, length);
            objects[field] = ofField;
        }
        ofField[row] = object;
        objectBytes += Footprint.of(object) - Footprint.of(old);
    }

    private void makeRoom(int rows) {
        int needed = last.start(size + rows) + FieldFormat.SPARE_BYTES;
        if (needed > bytes.length) {
            // Outgrown arrays are old enough to burden the collector. Three such steps take a page from one split to
            // the next.
            bytes = Arrays.copyOf(bytes, needed + needed / 7 * 2 + 2 * last.format.rowBytes);
        }
    }

    private void startRun(RowFormat format) {
        boolean replaces = last.firstRow == size || format.reads(last.format);
        last = replaces
                ? new Run(format, last.firstRow, last.firstByte, last.previous)
                : new Run(format, size, last.start(size), last);
    }

    private void widen(Fields values) {
        startRun(formats.widen(last.format, values));
        if (last.previous == null || (size > FEW_ROWS && last.count() <= MAX_RUNS)) {
            return;
        }
        for (Run run = last; run != null; run = run.previous) {
            formats.widen(run.format, values);
        }
        Run all = new Run(formats.newest(), 0, 0, null);
        byte[] repacked = new byte[all.start(size) + FieldFormat.SPARE_BYTES];
        Fields row = new Fields(formats.width());
        for (int number = 0; number < size; number++) {
            repacked[all.start(number)] = (byte) get(number, row, formats.width());
            all.format.pack(row, repacked, all.start(number));
        }
        last = all;
        bytes = repacked;
    }
}
