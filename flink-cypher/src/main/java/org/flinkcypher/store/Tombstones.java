package org.flinkcypher.store;

import com.google.common.math.LongMath;
import java.time.Duration;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.state.column.BatchBuilder;

/**
 * Says when the traces of a table's deleted elements go. A trace shows that a late change is older than the delete, and so
 * is kept for as long as a change may be late.
 */
final class Tombstones {
    static final long HORIZON = Duration.ofDays(30).toMillis();

    private final TimeQueue queue;
    private final BatchBuilder added = new BatchBuilder(2);
    private long forgottenThrough;

    interface Remover {
        /** Removes the trace of an element if it still has this time, and returns whether it did. */
        boolean remove(long id, long time);
    }

    Tombstones(Storage storage, String table, long forgottenThrough) {
        queue = new TimeQueue(storage, "tombstones/" + table, 1);
        this.forgottenThrough = forgottenThrough;
    }

    /** The newest delete of which no trace is left, or {@link Snapshots#INITIAL}. */
    long forgottenThrough() {
        return forgottenThrough;
    }

    void add(long id, long time) {
        added.column(0).addLong(time);
        added.column(1).addLong(id);
        added.endRow(1);
        if (added.isFull()) {
            flush();
        }
    }

    void flush() {
        if (!added.isEmpty()) {
            queue.add(added.build());
        }
    }

    void forget(long snapshot, Remover remover) {
        queue.take(LongMath.saturatedSubtract(snapshot, HORIZON), due -> {
            for (int row = 0; row < due.size(); row++) {
                long time = due.column(0).bits(row);
                if (remover.remove(due.column(1).bits(row), time)) {
                    forgottenThrough = Math.max(forgottenThrough, time);
                }
            }
        });
    }

    void clear() {
        queue.clear();
    }
}
