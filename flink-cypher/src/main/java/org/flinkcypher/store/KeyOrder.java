package org.flinkcypher.store;

import static org.flinkcypher.graph.change.ChangeBatch.ID;
import static org.flinkcypher.graph.change.ChangeBatch.NAMES;
import static org.flinkcypher.graph.change.ChangeBatch.OFFSET;
import static org.flinkcypher.graph.change.ChangeBatch.ORIGIN;
import static org.flinkcypher.graph.change.ChangeBatch.TIME;

import java.util.Arrays;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Details;
import org.flinkcypher.graph.change.SourceTiming.Order;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;
import org.flinkcypher.state.table.RowTable;

/**
 * Keeps a change from taking effect before the one that it follows, for its key, in a topic's partition.
 *
 * <p>A correction stamped 10:00 that follows a row stamped 10:05 takes effect at 10:05. But if that row was written for
 * a time that still lay in the future when the correction was written, the correction keeps its time and cancels it.
 *
 * <p>State: one row for each key and partition with a change that waits for its snapshot.
 */
final class KeyOrder {
    /** No further change of the key takes effect before this time. */
    private static final int FLOOR = 0;

    // Of the change that arrived last.
    private static final int LAST_TIME = 1;
    private static final int LAST_WRITTEN = 2;

    // Of the waiting change that is due last, after which the row goes.
    private static final int DUE_TIME = 3;
    private static final int DUE_OFFSET = 4;

    /** The greatest offset that has taken effect. Waiting changes before it are cancelled. */
    private static final int APPLIED_OFFSET = 5;

    private static final int CELLS = 6;

    private final StoreSpec spec;
    private final Versions versions;
    private final RowTable waiting;

    /** If not, as in a batch job without a start, whole changes that are wanted apply as they come. */
    private final boolean allWait;

    KeyOrder(StoreSpec spec, TableSpec table, Versions versions, Storage storage) {
        this.spec = spec;
        this.versions = versions;
        waiting = storage.tables().table("waiting/" + table.name(), 1, CELLS);
        allWait = spec.isContinuous() || table.settings().hasStart();
    }

    /** Takes changes as they arrive, and returns them with the times at which they take effect. */
    Batch schedule(Batch changes) {
        long[] times = Arrays.copyOf(changes.column(TIME).bits(), changes.size());
        long[] ids = changes.column(ID).bits();
        Column[] origins = {changes.column(ORIGIN)};
        for (int i = 0; i < times.length; i++) {
            if (versions.orderOf(origins[0].bits(i)) != Order.OFFSET) {
                continue;
            }
            waiting.lookAhead(ids, origins, i, times.length);
            boolean waits = allWait
                    || times[i] > spec.through()
                    || !changes.column(NAMES).isNull(i);
            RowTable.Row key = waits ? waiting.findOrInsert(ids[i], origins, i) : waiting.find(ids[i], origins, i);
            if (key != null) {
                long written = Details.WRITTEN.of(changes).bits(i);
                times[i] = follow(key, times[i], written, changes.column(OFFSET).bits(i));
            }
        }
        return Batches.with(changes, TIME, Column.ofLongs(times, times.length));
    }

    /** Takes changes as they fall due, or are skipped, and returns those that were not cancelled. */
    Batch due(Batch changes) {
        Column[] origins = {changes.column(ORIGIN)};
        return waiting.isEmpty()
                ? changes
                : changes.where(i -> {
                    waiting.lookAhead(changes.column(ID).bits(), origins, i, changes.size());
                    RowTable.Row key = waiting.find(changes.column(ID).bits(i), origins, i);
                    return key == null
                            || takesEffect(key, changes.column(OFFSET).bits(i));
                });
    }

    void clear() {
        waiting.clear();
    }

    private static long follow(RowTable.Row key, long time, long written, long offset) {
        if (key.isNew()) {
            key.setLong(FLOOR, Snapshots.INITIAL);
            key.setLong(DUE_TIME, Snapshots.INITIAL);
            key.setLong(APPLIED_OFFSET, -1);
        } else if (key.getLong(LAST_TIME) <= Math.max(key.getLong(LAST_WRITTEN), written)) {
            key.setLong(FLOOR, Math.max(key.getLong(FLOOR), key.getLong(LAST_TIME)));
        }
        long effective = Math.max(time, key.getLong(FLOOR));
        key.setLong(LAST_TIME, effective);
        key.setLong(LAST_WRITTEN, written);
        if (effective >= key.getLong(DUE_TIME)) {
            key.setLong(DUE_TIME, effective);
            key.setLong(DUE_OFFSET, offset);
        }
        return effective;
    }

    private static boolean takesEffect(RowTable.Row key, long offset) {
        boolean cancelled = offset < key.getLong(APPLIED_OFFSET);
        if (offset == key.getLong(DUE_OFFSET)) {
            key.remove();
        } else if (!cancelled) {
            key.setLong(APPLIED_OFFSET, offset);
        }
        return !cancelled;
    }
}
