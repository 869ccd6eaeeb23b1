package org.flinkcypher.jobs.kafka.log;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.jobs.kafka.format.Stamp;

/** How far one database's log has been committed, and what its connector has said besides its changes. */
final class Database {
    /** So many committed transactions are remembered, since a restarted connector sends the last ones again. */
    private static final int REMEMBERED = 10_000;

    /** By less than this, commit times may fall along the log. */
    private static final long FORGOTTEN_AFTER_MILLIS = 2000;

    private static final int RESTART_BITS = 16;

    final String name;
    final Map<Integer, EndLane> endLanes = new TreeMap<>();

    private final Databases databases;
    private final int number;

    private final NavigableSet<Long> restarts;
    private final Map<String, Long> committed;
    private long forgottenThrough;
    private long time;
    private LogPosition position;
    private int logOfPosition;
    private boolean ended;

    // The newest heartbeat, or record of the transaction topic: when it was written, and known.
    private long streamingWritten = Snapshots.INITIAL;
    private long streamingKnownAt;

    Database(Databases databases, int number, SequencerState.Database saved) {
        this.databases = databases;
        this.number = number;
        name = saved.name();
        time = saved.time();
        position = new LogPosition(saved.major(), saved.minor());
        logOfPosition = saved.log();
        restarts = new TreeSet<>(saved.restarts());
        committed = new LinkedHashMap<>(saved.committed());
        forgottenThrough = saved.forgottenThrough();
    }

    /** When the last committed transaction took effect. */
    long time() {
        return time;
    }

    /** Positions can be compared only within one log, and a new one begins whenever they start anew. */
    int logOf(Stamp stamp) {
        return number << RESTART_BITS
                | (restarts.isEmpty() ? 0 : restarts.headSet(stamp.time(), true).size());
    }

    /** Each partition notices a restart by itself. The earliest change after it marks its time. */
    void restartBetween(long lastBefore, long firstAfter) {
        if (restarts.subSet(lastBefore, false, firstAfter, true).isEmpty()) {
            Long later = restarts.higher(firstAfter);
            if (later != null && later > time) {
                restarts.remove(later);
            }
            restarts.add(firstAfter);
        }
    }

    void noteStreaming(long written, long knownAt) {
        if (written > streamingWritten) {
            streamingWritten = written;
            streamingKnownAt = knownAt;
        }
    }

    /** When it was known that the connector was following the log at or after a record's timestamp; or never. */
    long knownStreamingSince(long written) {
        return streamingWritten >= written ? streamingKnownAt : Snapshots.NEVER;
    }

    /** Whether the transaction topic will say when this change's transaction is whole. */
    boolean willEnd(Stamp stamp) {
        if (!stamp.hasMetadata()
                || endLanes.isEmpty()
                || !trustsCountsAt(stamp.time())
                || committed.containsKey(stamp.transaction())) {
            return false;
        }
        return stamp.inCommitOrder() ? !isBehind(stamp) : stamp.time() > forgottenThrough;
    }

    /** Whether an end is that of a transaction which is still to be committed by its counts. */
    boolean awaits(EndLane.End end) {
        return trustsCountsAt(end.time())
                && end.time() > forgottenThrough
                && !committed.containsKey(end.record().transaction());
    }

    boolean trustsCountsAt(long commitTime) {
        return commitTime > databases.distrustedThrough();
    }

    void noteEmitted(Stamp stamp) {
        if (stamp.inCommitOrder() && !isBehind(stamp)) {
            position = stamp.position();
            logOfPosition = logOf(stamp);
        }
    }

    void committedAt(long effective) {
        time = Math.max(time, effective);
        endLanes.values().forEach(EndLane::committed);
    }

    /** Notes that nothing more is expected of a transaction. */
    void remember(String transaction, long commitTime) {
        committed.putIfAbsent(transaction, commitTime);
        for (Iterator<Long> oldest = committed.values().iterator(); committed.size() > REMEMBERED; oldest.remove()) {
            long oldestTime = oldest.next();
            if (oldestTime > commitTime - FORGOTTEN_AFTER_MILLIS) {
                return;
            }
            forgottenThrough = Math.max(forgottenThrough, oldestTime);
        }
    }

    /** A batch job wants nothing more of it. */
    void end() {
        ended = true;
        endLanes.values().forEach(EndLane::clear);
    }

    boolean isEnded() {
        return ended;
    }

    SequencerState.Database saved() {

        return new SequencerState.Database(
                name,
                time,
                position.major(),
                position.minor(),
                logOfPosition,
                List.copyOf(restarts),
                new LinkedHashMap<>(committed),
                forgottenThrough);
    }

    private boolean isBehind(Stamp stamp) {
        int log = logOf(stamp);
        return log != logOfPosition ? log < logOfPosition : stamp.position().compareTo(position) < 0;
    }
}
