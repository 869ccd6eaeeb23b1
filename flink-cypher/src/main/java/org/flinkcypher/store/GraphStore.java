package org.flinkcypher.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.graph.change.Overdue;
import org.flinkcypher.graph.change.SourceMessage;
import org.flinkcypher.graph.change.TableLoaded;
import org.flinkcypher.graph.change.Truncate;
import org.flinkcypher.state.column.Batch;

/**
 * One subtask of the store: takes changes in any order, and emits them snapshot by snapshot as a Z-set.
 *
 * <p>A close waits for the marks that it relies on. Those left their readers, as the close left the clock, before the
 * same barrier. So at an aligned checkpoint no close is waiting, and all subtasks stand at one frontier. A durable store
 * emits nothing before its first close, so that no checkpoint falls inside the initial snapshot.
 */
public final class GraphStore {
    /** A long close announces its progress after so many rows, or later stages would hold all its snapshots. */
    private static final int ROWS_BETWEEN_ANNOUNCEMENTS = 4 * Batch.MAX_ROWS;

    private final StoreSpec spec;
    private final Storage storage;
    private final Output output;
    private final StoreCounters counters = new StoreCounters();

    /** By their place in the spec, nodes first: relationships can then stream past them. */
    private final Map<Integer, StoredTable> tables = new LinkedHashMap<>();

    private final IdGuard guard;
    private final List<Spillable> buffers = new ArrayList<>();
    private final Readers readers = new Readers();
    private final Queue<StoreMessage.Close> closes = new ArrayDeque<>();
    private boolean loaded;
    private long frontier;
    private long lastChange;
    private long emitting = Snapshots.INITIAL;
    private long rowsUnannounced;

    /** Snapshots come in order. A table's number is its place in the spec. */
    public interface Output {
        void changes(long snapshot, int table, Batch changes);

        /** The table has no more rows in the initial snapshot. */
        void endTable(int table);

        void closeThrough(long snapshot);

        /** Only a continuous job has late changes. */
        default void setAside(Overdue change) {}
    }

    /** Takes the results of {@link #checkpoint} from all subtasks, or none for a fresh start. */
    public GraphStore(StoreSpec spec, Storage storage, List<byte[]> memos, Output output) {
        this.spec = spec;
        this.storage = storage;
        this.output = output;
        StoreMemo memo = StoreMemo.restore(spec, memos);
        loaded = memo.loaded();
        frontier = memo.frontier();
        lastChange = memo.lastChange();
        spec.tables().stream()
                .filter(table -> table.use() != TableSpec.Use.TIMES)
                .sorted(Comparator.comparing(TableSpec::relationships))
                .forEach(table -> open(table, memo.table(table.name()).orElse(TableMemo.fresh(table)), memo.format()));
        memo.tables().forEach(this::dropIfUnused);
        guard = new IdGuard(storage);
        tables.values().forEach(table -> buffers.addAll(table.buffers()));
        buffers.add(guard.buffer());
    }

    /** Whether the initial snapshot has closed. */
    public boolean isLoaded() {
        return loaded;
    }

    /** The last snapshot that has closed. */
    public long frontier() {
        return frontier;
    }

    public StoreCounters counters() {
        return counters;
    }

    public long bytesWaitingOnHeap() {
        long bytes = 0;
        for (Spillable buffer : buffers) {
            bytes += buffer.bytesOnHeap();
        }
        return bytes;
    }

    public void accept(StoreMessage message) {
        if (message instanceof StoreMessage.Data data) {
            accept(data.changes());
            return;
        }
        if (message instanceof StoreMessage.Mark mark) {
            note(mark);
        } else {
            closes.add((StoreMessage.Close) message);
        }
        while (!closes.isEmpty() && readers.haveReached(closes.element().reliesOn())) {
            close(closes.remove());
        }
    }

    /** Ends the input, which closes the one snapshot of a batch job. */
    public void end() {
        if (!loaded) {
            closeInitial();
        }
    }

    /** After a restore, announces the frontier again. With {@code replay}, the contents first go out as initial rows. */
    public void resume(boolean replay) {
        if (!loaded) {
            return;
        }
        if (replay) {
            tables.forEach((index, table) -> {
                if (table.table().use() == TableSpec.Use.READ) {
                    table.replay();
                    output.endTable(index);
                }
            });
        }
        output.closeThrough(frontier);
    }

    /** Moves all waiting rows into state, and returns the rest of what a checkpoint must hold. */
    public byte[] checkpoint() {
        if (!closes.isEmpty()) {
            throw new IllegalStateException("A checkpoint's barrier overtook a source's mark: it was not aligned");
        }
        buffers.forEach(Spillable::spill);
        storage.tables().flush();
        List<TableMemo> memos = tables.values().stream().map(StoredTable::memo).toList();
        return new StoreMemo(Memos.VERSION, spec.isContinuous(), loaded, frontier, lastChange, memos).encode();
    }

    /** The greatest time of a change so far, whether or not its row is still there. */
    public long lastChange() {
        return lastChange;
    }

    private void open(TableSpec table, TableMemo memo, int format) {
        int index = spec.tables().indexOf(table);
        Consumer<Batch> out = rows -> {
            if (table.use() == TableSpec.Use.READ) {
                rowsUnannounced += rows.size();
                output.changes(emitting, index, Batches.picking(rows, table.picks()));
            }
        };
        StoredTable stored = new StoredTable(spec, table, memo, loaded, storage, counters, out, output::setAside);
        stored.migrate(memo, format == 1 ? FormatOneMigration.of(table) : Rewrite.Values.SAME);
        if (format == 1) {
            stored.leaveFormatOne(frontier, System.currentTimeMillis());
        }
        tables.put(index, stored);
    }

    private void dropIfUnused(TableMemo memo) {
        if (tables.values().stream().noneMatch(table -> table.table().name().equals(memo.name()))) {
            new StoredTable(spec, memo.spec(), memo, loaded, storage, counters, rows -> {}, change -> {}).clear();
        }
    }

    private void accept(SourceMessage message) {
        if (message instanceof Truncate truncate) {
            table(truncate.table()).truncate(truncate.version());
            return;
        }
        ChangeBatch changes = (ChangeBatch) message;
        StoredTable table = table(changes.table());
        guard.add(changes.claims(), table.table().name());
        if (!changes.rows().isEmpty()) {
            table.accept(changes.rows());
        }
        keepWithinBudget();
    }

    private StoredTable table(int index) {
        return Objects.requireNonNull(tables.get(index));
    }

    private void note(StoreMessage.Mark mark) {
        readers.note(mark);
        lastChange = Math.max(lastChange, mark.seen().last());
        // In a continuous job a commit comes with the clock's order, which all subtasks obey at the same snapshot.
        if (mark.news() instanceof Commit commit && !spec.isContinuous()) {
            commit(commit);
        }
        if (!spec.durable() && (mark.ended() || mark.news() instanceof TableLoaded)) {
            tables.forEach((index, table) -> {
                boolean complete = table.table().sources().stream().allMatch(s -> readers.haveLoaded(s, index));
                if (complete && !table.waitsForLastChange()) {
                    finishLoad(index, table);
                }
            });
        }
    }

    private void finishLoad(int index, StoredTable table) {
        if (!table.isLoaded()) {
            table.finishLoad(spec.asOf() == Snapshots.NEVER ? lastChange : spec.asOf());
            if (table.table().use() == TableSpec.Use.READ) {
                output.endTable(index);
            }
        }
    }

    private void commit(Commit commit) {
        tables.values().forEach(table -> table.commit(commit));
        keepWithinBudget();
    }

    private void closeInitial() {
        tables.forEach(this::finishLoad);
        loaded = true;
        if (!spec.isContinuous()) {
            guard.clear();
        }
        output.closeThrough(Snapshots.INITIAL);
    }

    private void close(StoreMessage.Close close) {
        close.commits().forEach(this::commit);
        if (!loaded) {
            closeInitial();
        }
        long through = close.through();
        if (through <= frontier) {
            return;
        }
        for (long next = nextSnapshot(close); next <= through; next = nextSnapshot(close)) {
            emitting = next;
            for (StoredTable table : tables.values()) {
                table.advance(frontier, next);
            }
            frontier = next;
            keepWithinBudget();
            if (rowsUnannounced >= ROWS_BETWEEN_ANNOUNCEMENTS) {
                announce();
            }
        }
        frontier = through;
        announce();
    }

    private void announce() {
        rowsUnannounced = 0;
        output.closeThrough(frontier);
        guard.release(frontier);
        tables.values().forEach(table -> table.forgetDeletes(frontier));
    }

    /** A late change is due in the first open snapshot. Right after the initial one, that is whichever closes first. */
    private long nextSnapshot(StoreMessage.Close close) {
        long due = Snapshots.NEVER;
        for (StoredTable table : tables.values()) {
            due = Math.min(due, table.nextDue());
            if (table.hasUndated()) {
                due = Math.min(due, frontier == Snapshots.INITIAL ? close.through() : frontier);
            }
        }
        return Snapshots.showing(Math.max(due, Math.max(frontier + 1, close.from())), spec.every());
    }

    private void keepWithinBudget() {
        while (bytesWaitingOnHeap() > storage.budget()) {
            buffers.stream()
                    .max(Comparator.comparingLong(Spillable::bytesOnHeap))
                    .orElseThrow()
                    .spill();
        }
    }
}
