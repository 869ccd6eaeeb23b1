package org.flinkcypher.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Version;
import org.flinkcypher.state.column.Batch;

/** One table in one subtask: its elements, and the changes that wait for their snapshot. */
final class StoredTable {
    private final StoreSpec spec;
    private final TableSpec table;
    private final Layout layout;
    private final StoreCounters counters;
    private final Consumer<Batch> out;
    private final Contents contents;
    private final TimeQueue pending;

    /** Rows of the initial graph that came after it had closed. */
    private final TimeQueue undated;

    private final List<Version> truncations;
    private final boolean passesThrough;
    private Version truncated;
    private boolean loaded;

    StoredTable(
            StoreSpec spec,
            TableSpec table,
            TableMemo memo,
            boolean loaded,
            Storage storage,
            StoreCounters counters,
            Consumer<Batch> out) {
        this.spec = spec;
        this.table = table;
        this.loaded = loaded;
        this.counters = counters;
        this.out = out;
        layout = new Layout(table, memo.slots());
        truncated = memo.truncated();
        truncations = new ArrayList<>(memo.truncations());
        boolean keyed = table.settings().keyed();
        boolean keepsAll = spec.durable() || spec.isLive(table);
        boolean loadExpires = spec.isContinuous()
                && table.settings().expires()
                && table.settings().initialThrough() != Snapshots.INITIAL;
        passesThrough = !keyed && !keepsAll && !loadExpires && !waitsForLastChange();
        contents = keyed
                ? new KeyedContents(spec, table, layout, storage, counters, out)
                : new GrowingContents(table, layout, keepsAll, storage, out);
        pending = new TimeQueue(storage, "pending/" + table.name(), keyed ? ChangeBatch.ID : Chunks.NO_ID);
        undated = new TimeQueue(storage, "undated/" + table.name(), keyed ? ChangeBatch.ID : Chunks.NO_ID);
    }

    TableSpec table() {
        return table;
    }

    boolean isLoaded() {
        return loaded;
    }

    /** Whether what has expired is known only once every source has ended. */
    boolean waitsForLastChange() {
        return table.settings().expires() && !spec.isContinuous() && spec.asOf() == Snapshots.NEVER;
    }

    /** Takes the last snapshot that has closed. */
    void accept(Batch incoming, long frontier) {
        Batch changes = layout.stored(incoming);
        counters.changes += changes.size();
        if (!spec.isContinuous()) {
            load(changes);
            return;
        }
        long initialThrough = table.settings().initialThrough();
        Batch initial = Batches.whereTime(changes, time -> time <= initialThrough);
        if (initial.size() < changes.size()) {
            requireChanging();
            pending.add(Batches.whereTime(changes, time -> time > initialThrough));
        }
        if (!initial.isEmpty() && loaded) {
            requireChanging();
            undated.add(initial);
        } else if (!initial.isEmpty()) {
            load(initial);
        }
        if (loaded) {
            countLate(changes, frontier);
        }
    }

    void truncate(Version version) {
        if (passesThrough) {
            throw new IllegalStateException("Only a live source can truncate " + table.name() + ", which has no key");
        }
        truncations.add(version);
    }

    /** Emits the first snapshot, which in a batch job is that of {@code asOf}. */
    void finishLoad(long asOf) {
        loaded = true;
        takeTruncations(spec.isContinuous() ? Snapshots.INITIAL : Snapshots.NEVER);
        contents.finishLoad(truncated);
        contents.replay(time -> spec.isContinuous() || isPresent(time, asOf));
        contents.flush();
        if (!spec.isContinuous() || !(spec.durable() || table.changing())) {
            contents.clear();
        }
    }

    void replay() {
        contents.replay(time -> true);
        contents.flush();
    }

    /** The first time at which something is due, leaving out {@link #hasUndated} changes. */
    long nextDue() {
        long next = Math.min(pending.first(), table.settings().expiry(contents.oldest()));
        for (Version truncation : truncations) {
            next = Math.min(next, Math.max(truncation.time(), Snapshots.INITIAL + 1));
        }
        return next;
    }

    boolean hasUndated() {
        return !undated.isEmpty();
    }

    /** Emits a later snapshot. */
    void advance(long snapshot) {
        if (takeTruncations(snapshot)) {
            contents.truncate(truncated);
        }
        undated.takeInVersionOrder(snapshot, changes -> apply(changes, snapshot));
        pending.takeInVersionOrder(snapshot, changes -> apply(changes, snapshot));
        if (table.settings().expiry(contents.oldest()) <= snapshot) {
            contents.expire(snapshot - table.settings().retain());
        }
        contents.flush();
    }

    List<Spillable> buffers() {
        List<Spillable> buffers = new ArrayList<>(contents.buffers());
        buffers.addAll(List.of(pending, undated));
        return buffers;
    }

    void clear() {
        contents.clear();
        pending.clear();
        undated.clear();
    }

    TableMemo memo() {
        return TableMemo.of(spec, table, layout.slots(), truncated, truncations);
    }

    private void load(Batch changes) {
        if (loaded) {
            throw new IllegalStateException("A source sent rows of " + table.name() + " after its end");
        }
        if (!passesThrough) {
            contents.load(changes);
            return;
        }
        boolean mayBeGone = table.settings().expires() && !spec.isContinuous();
        Batch present = mayBeGone ? Batches.whereTime(changes, time -> isPresent(time, spec.asOf())) : changes;
        if (!present.isEmpty()) {
            out.accept(present.select(layout.output()));
        }
    }

    private boolean isPresent(long time, long asOf) {
        long expiry = table.settings().expiry(time);
        return expiry == Snapshots.NEVER || expiry > asOf;
    }

    private void apply(Batch changes, long snapshot) {
        if (truncated.equals(Version.LEAST)) {
            contents.apply(changes);
            return;
        }
        Batch older = Batches.whereBefore(changes, truncated, true);
        counters.superseded += Batches.whereTime(older, time -> time <= snapshot - spec.every())
                .size();
        contents.apply(Batches.whereBefore(changes, truncated, false));
    }

    private boolean takeTruncations(long through) {
        for (Version truncation : truncations) {
            if (truncation.time() <= through && truncation.isAfter(truncated)) {
                truncated = truncation;
            }
        }
        return truncations.removeIf(truncation -> truncation.time() <= through);
    }

    private void countLate(Batch changes, long frontier) {
        long[] times = changes.column(ChangeBatch.TIME).bits();
        long nextOpen = Snapshots.showing(frontier + 1, spec.every());
        for (int row = 0; row < changes.size(); row++) {
            if (times[row] <= frontier) {
                counters.late++;
                counters.expired += isPresent(times[row], nextOpen) ? 0 : 1;
            }
        }
    }

    private void requireChanging() {
        if (!table.changing()) {
            throw new IllegalStateException("A change came for " + table.name() + ", which was declared not to change");
        }
    }
}
