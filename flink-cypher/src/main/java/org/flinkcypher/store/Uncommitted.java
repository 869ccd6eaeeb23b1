package org.flinkcypher.store;

import java.util.function.Consumer;
import org.flinkcypher.graph.change.ChangeBatch;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Column;

/** The changes from databases that wait for their {@link Commit}. */
final class Uncommitted {
    /** A queue sorts by its first column, so a change's number and its time swap places in it. */
    private final int[] swapped;

    private final TimeQueue queue;

    Uncommitted(Storage storage, String table, int width, int idColumn) {
        queue = new TimeQueue(storage, "uncommitted/" + table, idColumn);
        swapped = Batches.swapping(width, ChangeBatch.TIME, ChangeBatch.OFFSET);
    }

    void add(Batch changes) {
        queue.add(changes.select(swapped));
    }

    /** Gives up the committed changes, in order, each with its time. */
    void release(Commit commit, Consumer<Batch> out) {
        queue.take(commit.through(), rows -> {
            Batch changes = rows.select(swapped);
            long[] times = new long[changes.size()];
            for (int row = 0; row < times.length; row++) {
                times[row] = commit.date(changes.column(ChangeBatch.TIME).bits(row));
            }
            out.accept(Batches.with(changes, ChangeBatch.TIME, Column.ofLongs(times, times.length)));
        });
    }

    void clear() {
        queue.clear();
    }
}
