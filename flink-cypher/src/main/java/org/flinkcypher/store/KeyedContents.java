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
import org.flinkcypher.graph.change.Details;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.graph.change.SourceTiming;
import org.flinkcypher.graph.change.TableSettings;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.BatchBuilder;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.page.StateSpace;
import org.flinkcypher.state.table.RowTable;
import org.jspecify.annotations.Nullable;

/**
 * A table whose changes replace or delete the element with their id. The greatest version wins.
 *
 * <p>Where an older change may still come, a deleted element stays as a tombstone: a row with its version, and the origin
 * complemented. Under {@code retain} each write also queues the start of its window and its id; when that is due and
 * the row's window still starts then, the row goes. Without {@code retain}, {@link Tombstones} says when one does.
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
    private final Versions versions;
    private final LateChanges late;
    private final StateSpace tables;
    private final Consumer<Batch> out;
    private final int[] columnOfCell;
    private final int sinceCell;
    private final int endOfContent;
    private final int[] output;
    private final int[] outputCells;
    private final RowTable rows;
    private final LoadBuffer loading;
    private final TimeQueue partial;
    private final TimeQueue expiries;
    private final Tombstones tombstones;
    private final BatchBuilder written = new BatchBuilder(2);
    private final BatchBuilder emitted;

    KeyedContents(
            StoreSpec spec,
            TableSpec table,
            Layout layout,
            Versions versions,
            Storage storage,
            Tombstones tombstones,
            LateChanges late,
            Consumer<Batch> out) {
        this.tombstones = tombstones;
        this.layout = layout;
        this.versions = versions;
        this.late = late;
        tables = storage.tables();
        this.out = out;
        name = table.name();
        settings = table.settings();
        live = table.isLive() && spec.isContinuous();
        expiresLater = settings.expires() && spec.isContinuous();
        int width = layout.width();
        int[] ends = table.relationships() ? new int[] {START, END} : new int[0];
        int[] plain = Ints.concat(
                new int[] {TIME, ORIGIN, OFFSET, CHECK},
                ends,
                IntStream.range(FIRST_VALUE, layout.endOfValues()).toArray());
        endOfContent = plain.length;
        columnOfCell = layout.isDetailed()
                ? Ints.concat(plain, new int[] {layout.since(), Details.MAJOR.in(width), Details.MINOR.in(width)})
                : plain;
        sinceCell = cellOf(layout.since());
        output = layout.output();
        outputCells = Arrays.stream(output).map(this::cellOf).toArray();
        emitted = new BatchBuilder(output.length);
        rows = layout.isDetailed() ? tables.table("detailed elements/" + name, 0, columnOfCell.length) : plainRows();
        loading = new LoadBuffer(storage, "loading/" + name, this::loadNow);
        partial = TimeQueue.ofChanges(storage, "partial/" + name, ID);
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
        partial.take(Snapshots.NEVER, changes -> loadNow(versions.whereBefore(changes, truncated, false)));
    }

    @Override
    public void replay(LongPredicate present) {
        rows.scan(row -> {
            if (isPresent(row) && present.test(row.getLong(sinceCell))) {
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
    public void rewrite(Rewrite rewrite) {
        partial.filter(rewrite::apply);
        loading.rewrite(rewrite::apply);
        if (rewrite.addsDetails()) {
            plainRows().scan(this::copyWithDetails);
            plainRows().clear();
        }
        if (rewrite.values() != Rewrite.Values.SAME) {
            rows.scan(row -> {
                for (int slot = 0; isPresent(row) && slot < layout.slots().size(); slot++) {
                    int cell = cellOf(FIRST_VALUE + slot);
                    row.set(cell, rewrite.values().convert(layout.slots().get(slot), row.get(cell)));
                }
            });
        }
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
                if (row != null && row.getLong(sinceCell) == due.column(0).bits(i)) {
                    expire(row, through);
                }
            }
        });
        queueWritten();
    }

    @Override
    public void forgetDeletes(long snapshot) {
        tombstones.forget(snapshot, (id, time) -> {
            RowTable.Row row = rows.find(id);
            boolean goes = row != null && !isPresent(row) && row.getLong(TIME_CELL) == time;
            if (row != null && goes) {
                row.remove();
            }
            return goes;
        });
    }

    @Override
    public void findDeletes() {
        rows.scan(this::queueIfTombstone);
        tombstones.flush();
    }

    @Override
    public void flush() {
        if (!emitted.isEmpty()) {
            out.accept(emitted.build());
        }
    }

    @Override
    public List<Spillable> buffers() {
        return List.of(loading, partial, expiries, tombstones.buffer());
    }

    @Override
    public void clear() {
        buffers().forEach(Spillable::clear);
        rows.clear();
    }

    private RowTable plainRows() {
        return tables.table("elements/" + name, 0, endOfContent);
    }

    private void copyWithDetails(RowTable.Row plain) {
        @Nullable Object[] cells = new Object[endOfContent];
        Arrays.setAll(cells, plain::get);
        RowTable.Row row = rows.findOrInsert(plain.key());
        for (int cell = 0; cell < cells.length; cell++) {
            row.set(cell, cells[cell]);
        }
        row.setLong(sinceCell, row.getLong(TIME_CELL));
        row.setLong(sinceCell + 1, LogPosition.NONE.major());
        row.setLong(sinceCell + 2, LogPosition.NONE.minor());
    }

    /** A change that moved its row's window back leaves a tombstone, for as long as an older one could bring it back. */
    private void expire(RowTable.Row row, long through) {
        if (row.getLong(TIME_CELL) <= through) {
            remove(row, true);
            return;
        }
        if (isPresent(row)) {
            emit(row, -1);
        }
        row.setLong(sinceCell, row.getLong(TIME_CELL));
        leaveTombstone(row);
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
            boolean stored = row != null && !row.isNew();
            if (row != null && stored && isNewer(row, changes, i)) {
                if (emits) {
                    late.superseded(changes, i);
                }
                continue;
            }
            if (emits && row != null && !stored && !deletes && mayHaveBeenDeleted(changes, i)) {
                row.remove();
                late.beyondHorizon(changes, i);
                continue;
            }
            if (emits && !(row != null && stored && isRepeat(row, changes, i))) {
                late.applied(changes, i);
            }
            if (row != null) {
                write(row, changes, i, emits, leavesTombstones);
            }
        }
        queueWritten();
    }

    private void write(RowTable.Row row, Batch changes, int i, boolean emits, boolean leavesTombstones) {
        // A change that a log puts after the stored one does not take effect before it.
        long earliest = row.isNew() ? Snapshots.INITIAL : row.getLong(TIME_CELL);
        if (changes.weight(i) != ChangeBatch.DELETE) {
            replace(row, changes, i, emits);
        } else if (leavesTombstones) {
            bury(row, changes, i, emits);
        } else {
            remove(row, emits);
            return;
        }
        if (row.getLong(TIME_CELL) < earliest) {
            row.setLong(TIME_CELL, earliest);
        }
        queueIfTombstone(row);
    }

    private void queueIfTombstone(RowTable.Row row) {
        if (live && !expiresLater && !isPresent(row) && row.getLong(TIME_CELL) != Snapshots.INITIAL) {
            tombstones.add(row.key(), row.getLong(TIME_CELL));
        }
    }

    /** Of an element without a trace. In a log, a change that comes later is the later one, whatever its time. */
    private boolean mayHaveBeenDeleted(Batch changes, int i) {
        return changes.column(TIME).bits(i) <= tombstones.forgottenThrough()
                && tombstones.forgottenThrough() != Snapshots.INITIAL
                && versions.orderOf(changes.column(ORIGIN).bits(i)) == SourceTiming.Order.TIME;
    }

    private void queueWritten() {
        tombstones.flush();
        if (!written.isEmpty()) {
            expiries.add(written.build());
        }
    }

    private boolean isNewer(RowTable.Row row, Batch changes, int i) {
        long check = changes.column(CHECK).bits(i);
        if (check != 0 && row.getLong(CHECK_CELL) != check && row.getLong(CHECK_CELL) != 0) {
            throw new IdCollisionException("Two keys of " + name);
        }
        if (layout.isDetailed()) {
            return versions.compare(version(row), versions.of(changes, i)) > 0;
        }
        int order = Version.compareByTime(
                row.getLong(TIME_CELL),
                origin(row),
                row.getLong(OFFSET_CELL),
                changes.column(TIME).bits(i),
                changes.column(ORIGIN).bits(i),
                changes.column(OFFSET).bits(i));
        return order > 0;
    }

    /** Whether a database's connector has sent the stored change again. */
    private boolean isRepeat(RowTable.Row row, Batch changes, int i) {
        if (!Version.isFromDatabase(origin(row))) {
            return false;
        }
        LogPosition position = version(row).position();
        return position.isKnown() && position.equals(versions.of(changes, i).position());
    }

    private Version version(RowTable.Row row) {
        LogPosition position = layout.isDetailed()
                ? new LogPosition(row.getLong(sinceCell + 1), row.getLong(sinceCell + 2))
                : LogPosition.NONE;
        return new Version(row.getLong(TIME_CELL), origin(row), row.getLong(OFFSET_CELL), position);
    }

    private void replace(RowTable.Row row, Batch changes, int i, boolean emits) {
        boolean present = !row.isNew() && isPresent(row);
        if (changes.column(NAMES).isNull(i)) {
            replace(row, present, changes.columns(), i, emits);
            return;
        }
        boolean keepsValues = present
                && settings.expiry(row.getLong(sinceCell))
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
        for (int cell = 0; cell < columnOfCell.length; cell++) {
            row.setFrom(cell, changes.column(columnOfCell[cell]), i);
        }
        leaveTombstone(row);
    }

    private void leaveTombstone(RowTable.Row row) {
        row.setLong(ORIGIN_CELL, ~origin(row));
        for (int cell = FIRST_CONTENT_CELL; cell < endOfContent; cell++) {
            row.setLong(cell, 0);
        }
        queueExpiry(row);
    }

    private void removeBefore(Version truncation, boolean emits) {
        rows.scan(row -> {
            if (versions.compare(version(row), truncation) < 0) {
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
        if (expiresLater && row.getLong(sinceCell) != Snapshots.INITIAL) {
            written.column(0).addLong(row.getLong(sinceCell));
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
