package org.flinkcypher.store;

import static org.flinkcypher.graph.change.ChangeBatch.CHECK;
import static org.flinkcypher.graph.change.ChangeBatch.END;
import static org.flinkcypher.graph.change.ChangeBatch.FIRST_VALUE;
import static org.flinkcypher.graph.change.ChangeBatch.ID;
import static org.flinkcypher.graph.change.ChangeBatch.NAMES;
import static org.flinkcypher.graph.change.ChangeBatch.OFFSET;
import static org.flinkcypher.graph.change.ChangeBatch.ORIGIN;
import static org.flinkcypher.graph.change.ChangeBatch.START;
import static org.flinkcypher.graph.change.ChangeBatch.TIME;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.flinkcypher.error.IdCollisionException;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;

/**
 * A table whose changes replace or delete the element with their id. The greatest version wins.
 *
 * <p>Where an older change may still come, a deleted element stays as a tombstone: a row with its version, and the origin
 * complemented. Under {@code retain} each write also queues its (time, id); when that is due and the row still has that
 * time, the row goes.
 */
final class KeyedContents implements Contents {
    private static final int TIME_CELL = 0;
    private static final int ORIGIN_CELL = 1;
    private static final int OFFSET_CELL = 2;
    private static final int CHECK_CELL = 3;
    private static final int FIRST_CONTENT_CELL = 4;
    private static final int NO_CELL = -1;

    private final String name;
    private final TableSettings settings;
    private final Layout layout;
    private final boolean live;
    private final boolean expiresLater;
    private final StoreCounters counters;
    private final Consumer<Batch> out;
    private final int[] columnOfCell;
    private final int[] output;
    private final int[] outputCells;
    private final RowTable rows;
    private final LoadBuffer loading;
    private final TimeQueue partial;
    private final TimeQueue expiries;
    private final BatchBuilder written = new BatchBuilder(2);
    private final BatchBuilder emitted;

    KeyedContents(
            StoreSpec spec,
            TableSpec table,
            Layout layout,
            Storage storage,
            StoreCounters counters,
            Consumer<Batch> out) {
        this.layout = layout;
        this.counters = counters;
        this.out = out;
        name = table.name();
        settings = table.settings();
        live = spec.isLive(table) && spec.isContinuous();
        expiresLater = settings.expires() && spec.isContinuous();
        IntStream ends = table.relationships() ? IntStream.of(START, END) : IntStream.empty();
        columnOfCell = IntStream.concat(
                        IntStream.concat(IntStream.of(TIME, ORIGIN, OFFSET, CHECK), ends),
                        IntStream.range(FIRST_VALUE, layout.width()))
                .toArray();
        output = layout.output();
        outputCells = Arrays.stream(output).map(this::cellOf).toArray();
        emitted = new BatchBuilder(output.length);
        rows = storage.tables().table("elements/" + name, 0, columnOfCell.length);
        loading = new LoadBuffer(storage, "loading/" + name, this::loadNow);
        partial = new TimeQueue(storage, "partial/" + name, ID);
        expiries = new TimeQueue(storage, "expiries/" + name, 1);
    }

    /** A partial change needs the state just before it, so it waits until all whole ones are in. */
    @Override
    public void load(Batch changes) {
        Column names = changes.column(NAMES);
        if (names.isAll(Column.NULL)) {
            loading.add(changes);
        } else {
            loading.add(changes.where(names::isNull));
            partial.add(changes.where(row -> !names.isNull(row)));
        }
    }

    @Override
    public void finishLoad(Version truncated) {
        loading.drain();
        if (!truncated.equals(Version.LEAST)) {
            removeBefore(truncated, false);
        }
        partial.takeInVersionOrder(Snapshots.NEVER, changes -> loadNow(Batches.whereBefore(changes, truncated, false)));
    }

    @Override
    public void replay(LongPredicate present) {
        rows.scan(row -> {
            if (isPresent(row) && present.test(row.getLong(TIME_CELL))) {
                emit(row, 1);
            }
        });
    }

    @Override
    public void apply(Batch changes) {
        write(changes, true, live);
    }

    @Override
    public void truncate(Version version) {
        removeBefore(version, true);
    }

    @Override
    public long oldest() {
        return expiries.first();
    }

    @Override
    public void expire(long through) {
        expiries.take(through, due -> {
            for (int i = 0; i < due.size(); i++) {
                rows.lookAhead(due.column(1).bits(), i, due.size());
                RowTable.Row row = rows.find(due.column(1).bits(i));
                if (row != null && row.getLong(TIME_CELL) == due.column(0).bits(i)) {
                    remove(row, true);
                }
            }
        });
    }

    @Override
    public void flush() {
        if (!emitted.isEmpty()) {
            out.accept(emitted.build());
        }
    }

    @Override
    public List<Spillable> buffers() {
        return List.of(loading, partial, expiries);
    }

    @Override
    public void clear() {
        buffers().forEach(Spillable::clear);
        rows.clear();
    }

    private void loadNow(Batch changes) {
        write(changes, false, true);
    }

    private void write(Batch changes, boolean emits, boolean leavesTombstones) {
        long[] ids = changes.column(ID).bits();
        for (int i = 0; i < changes.size(); i++) {
            rows.lookAhead(ids, i, changes.size());
            boolean deletes = changes.weight(i) == ChangeBatch.DELETE;
            RowTable.Row row = deletes && !leavesTombstones ? rows.find(ids[i]) : rows.findOrInsert(ids[i]);
            if (row == null) {
                continue;
            }
            if (!row.isNew() && isNewer(row, changes, i)) {
                counters.superseded += emits ? 1 : 0;
            } else if (!deletes) {
                replace(row, changes, i, emits);
            } else if (leavesTombstones) {
                bury(row, changes, i, emits);
            } else {
                remove(row, emits);
            }
        }
        if (!written.isEmpty()) {
            expiries.add(written.build());
        }
    }

    private boolean isNewer(RowTable.Row row, Batch changes, int i) {
        long check = changes.column(CHECK).bits(i);
        if (check != 0 && row.getLong(CHECK_CELL) != check && row.getLong(CHECK_CELL) != 0) {
            throw new IdCollisionException("Two keys of " + name);
        }
        int order = Version.compare(
                row.getLong(TIME_CELL),
                origin(row),
                row.getLong(OFFSET_CELL),
                changes.column(TIME).bits(i),
                changes.column(ORIGIN).bits(i),
                changes.column(OFFSET).bits(i));
        return order > 0;
    }

    private void replace(RowTable.Row row, Batch changes, int i, boolean emits) {
        boolean present = !row.isNew() && isPresent(row);
        if (changes.column(NAMES).isNull(i)) {
            replace(row, present, changes.columns(), i, emits);
            return;
        }
        boolean keepsValues = present
                && settings.expiry(row.getLong(TIME_CELL))
                        > changes.column(TIME).bits(i);
        Column[] whole = PartialChanges.complete(
                changes, i, layout.slots(), column -> keepsValues ? row.get(cellOf(column)) : null);
        replace(row, present, whole, 0, emits);
    }

    private void replace(RowTable.Row row, boolean present, Column[] change, int i, boolean emits) {
        boolean differs = emits && !(present && looksTheSame(row, change, i));
        if (differs && present) {
            emit(row, -1);
        }
        for (int cell = 0; cell < columnOfCell.length; cell++) {
            row.setFrom(cell, change[columnOfCell[cell]], i);
        }
        queueExpiry(row);
        if (differs) {
            emit(row, 1);
        }
    }

    private boolean looksTheSame(RowTable.Row row, Column[] change, int i) {
        for (int c = 0; c < output.length; c++) {
            if (outputCells[c] != NO_CELL && !row.same(outputCells[c], change[output[c]], i)) {
                return false;
            }
        }
        return true;
    }

    private void bury(RowTable.Row row, Batch changes, int i, boolean emits) {
        if (emits && !row.isNew() && isPresent(row)) {
            emit(row, -1);
        }
        row.setLong(TIME_CELL, changes.column(TIME).bits(i));
        row.setLong(ORIGIN_CELL, ~changes.column(ORIGIN).bits(i));
        row.setLong(OFFSET_CELL, changes.column(OFFSET).bits(i));
        row.setLong(CHECK_CELL, changes.column(CHECK).bits(i));
        for (int cell = FIRST_CONTENT_CELL; cell < columnOfCell.length; cell++) {
            row.setLong(cell, 0);
        }
        queueExpiry(row);
    }

    private void removeBefore(Version version, boolean emits) {
        rows.scan(row -> {
            if (version.isAfter(row.getLong(TIME_CELL), origin(row), row.getLong(OFFSET_CELL))) {
                remove(row, emits);
            }
        });
    }

    private void remove(RowTable.Row row, boolean emits) {
        if (emits && isPresent(row)) {
            emit(row, -1);
        }
        row.remove();
    }

    private void queueExpiry(RowTable.Row row) {
        if (expiresLater && row.getLong(TIME_CELL) != Snapshots.INITIAL) {
            written.column(0).addLong(row.getLong(TIME_CELL));
            written.column(1).addLong(row.key());
            written.endRow(1);
        }
    }

    private void emit(RowTable.Row row, long weight) {
        for (int c = 0; c < output.length; c++) {
            Column target = emitted.column(c);
            if (outputCells[c] != NO_CELL) {
                row.appendTo(outputCells[c], target);
            } else if (output[c] == NAMES) {
                target.addNull();
            } else {
                target.addLong(output[c] == ID ? row.key() : 0);
            }
        }
        emitted.endRow(weight);
        if (emitted.isFull()) {
            flush();
        }
    }

    private int cellOf(int column) {
        return Ints.indexOf(columnOfCell, column);
    }

    private static boolean isPresent(RowTable.Row row) {
        return row.getLong(ORIGIN_CELL) >= 0;
    }

    private static long origin(RowTable.Row row) {
        long origin = row.getLong(ORIGIN_CELL);
        return origin < 0 ? ~origin : origin;
    }
}
