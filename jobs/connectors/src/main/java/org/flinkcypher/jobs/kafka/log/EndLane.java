package org.flinkcypher.jobs.kafka.log;

import java.util.ArrayDeque;
import java.util.Deque;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.kafka.format.TransactionEnd;
import org.jspecify.annotations.Nullable;

/** The ends of transactions that have been read from one partition of a transaction topic. */
public final class EndLane {
    private final Databases databases;
    private final Database database;
    private final Deque<End> ends = new ArrayDeque<>();
    private long tail;
    private long held = -1;
    private long caughtUpAt = Lane.BEHIND;
    private boolean afterGap;

    /** @param time of the commit or, where the connector does not say, of the record */
    record End(TransactionEnd record, long time, long offset, long written, long knownAt) {}

    EndLane(Databases databases, Database database, long offset) {
        this.databases = databases;
        this.database = database;
        tail = offset;
    }

    /** Takes the partition's next record, which ends a transaction or, if it is null, begins one. */
    public void add(@Nullable TransactionEnd end, long offset, long written, long knownAt) {
        database.noteStreaming(written, knownAt);
        tail = offset + 1;
        if (end == null) {
            return;
        }
        long time = end.time() == Snapshots.INITIAL ? written : end.time();
        if (afterGap) {
            afterGap = false;
            databases.distrustCountsThrough(time);
        }
        if (!database.isEnded()) {
            ends.add(new End(end, time, offset, written, knownAt));
        }
    }

    /** Records are missing before the next one, so some transactions will never be ended. */
    public void noteGap() {
        afterGap = true;
    }

    /** As {@link Lane#standsAt}. */
    public void standsAt(long offset, long caughtUp) {
        tail = offset;
        caughtUpAt = caughtUp;
        if (afterGap && caughtUp != Lane.BEHIND) {
            afterGap = false;
            databases.distrustCountsThrough(caughtUp);
        }
    }

    public int size() {
        return ends.size();
    }

    /** Where to read from after a restore. */
    public long bookmark() {
        if (held >= 0) {
            return held;
        }
        return ends.isEmpty() ? tail : ends.element().offset();
    }

    @Nullable
    End head() {
        return ends.peek();
    }

    /** Removes the first. The bookmark stays before it until {@link #committed}. */
    End take() {
        held = bookmark();
        return ends.remove();
    }

    void skip() {
        ends.remove();
    }

    void committed() {
        held = -1;
    }

    void clear() {
        ends.clear();
    }

    boolean isReady() {
        return !ends.isEmpty() || caughtUpAt != Lane.BEHIND;
    }

    /** Whether no transaction that was committed before this wall time can still come first here. */
    boolean isSettledAt(long wallTime) {
        return !ends.isEmpty() || caughtUpAt >= wallTime;
    }
}
