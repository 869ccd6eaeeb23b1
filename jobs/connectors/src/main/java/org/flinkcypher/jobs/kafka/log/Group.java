package org.flinkcypher.jobs.kafka.log;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.graph.change.Commit;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * Transactions of one database that take effect together. Nearly always it is one. Another joins where its changes stand
 * before some of the first one's, or where nothing tells which of the two came first.
 */
final class Group<R> {
    final Database database;

    private final List<Lane<R>> lanes;
    private final Collection<TopicTables> topics;
    private final WaitLimits patience;
    private final Map<String, Transaction> transactions = new LinkedHashMap<>();
    private final List<WaitingRecord<R>> entries = new ArrayList<>();
    private @Nullable InitialRead read;
    private @Nullable WaitingRecord<R> furthest;
    private long time;
    private long lastWritten = Snapshots.INITIAL;
    private long lastKnownAt = Snapshots.INITIAL;
    private boolean hasEnd;
    private boolean mayLackTable;
    private boolean spilled;

    Group(Database database, List<Lane<R>> lanes, Collection<TopicTables> topics, WaitLimits patience) {
        this.database = database;
        this.lanes = lanes;
        this.topics = topics;
        this.patience = patience;
        time = database.time();
    }

    /** Goes on from changes that were emitted before a checkpoint. The ends of its transactions are read again. */
    void restore(SequencerState.Group saved, long now) {
        spilled = true;
        time = saved.time();
        lastWritten = saved.lastWritten();
        lastKnownAt = now;
        saved.transactions().forEach((id, transaction) -> transactions.put(id, new Transaction(transaction)));
        read = saved.read() == null ? null : new InitialRead(saved.read());
    }

    /** When it takes effect: at its last commit or, if that is later, with the group before it. */
    long time() {
        return time;
    }

    int size() {
        return entries.size();
    }

    boolean isInitialRead() {
        return read != null;
    }

    /** Whether some changes have been emitted before their time was known. */
    boolean isSpilled() {
        return spilled;
    }

    void take(Lane<R> lane) {
        WaitingRecord<R> entry = lane.take();
        Stamp stamp = entry.stamp();
        entries.add(entry);
        time = Longs.max(time, stamp.time(), entry.notBefore());
        if (stamp.phase() == Stamp.Phase.ALONE) {
            return;
        }
        lastWritten = Math.max(lastWritten, entry.written());
        lastKnownAt = Math.max(lastKnownAt, entry.knownAt());
        if (stamp.isInitialRead()) {
            read = Objects.requireNonNullElseGet(read, InitialRead::new);
            read.note(stamp);
            return;
        }
        // A sure order, and one partition of ends: the end of what precedes an ended transaction is not going to come.
        boolean overtaken = hasEnd && stamp.inCommitOrder() && database.endLanes.size() == 1;
        transactions
                .computeIfAbsent(
                        stamp.transaction(), id -> new Transaction(stamp.time(), database.willEnd(stamp) && !overtaken))
                .count(stamp, lane);
        if (furthest == null || furthest.precedes(entry)) {
            furthest = entry;
        }
    }

    void takeEnd(EndLane lane) {
        EndLane.End end = lane.take();
        Transaction transaction =
                transactions.computeIfAbsent(end.record().transaction(), id -> new Transaction(end.time(), true));
        hasEnd = true;
        transaction.counted = true;
        transaction.expected = new HashMap<>();
        for (Map.Entry<String, Long> table : end.record().changes().entrySet()) {
            TopicTables.Holds holds = TopicTables.anyHolds(topics, database, table.getKey());
            mayLackTable |= holds == TopicTables.Holds.MAYBE;
            if (holds == TopicTables.Holds.YES) {
                transaction.expected.put(table.getKey(), table.getValue());
            }
        }
        time = Math.max(time, end.record().time());
        lastKnownAt = Math.max(lastKnownAt, end.knownAt());
    }

    /** Takes waiting changes that belong here, up to about {@code most}, and returns whether there were any. */
    boolean gather(int most) {
        int before = entries.size();
        for (Lane<R> lane : lanes) {
            for (WaitingRecord<R> head = lane.head();
                    head != null && entries.size() < most && belongs(head, lane);
                    head = lane.head()) {
                take(lane);
            }
        }
        return entries.size() > before;
    }

    /** Whether the next end must be taken: one of these transactions awaits its own, or it may be an earlier one's. */
    boolean needs(EndLane.End next) {
        return awaitsEnd() || (hasEnd && database.endLanes.size() > 1 && next.time() <= time);
    }

    private boolean awaitsEnd() {
        for (Transaction transaction : transactions.values()) {
            if (isCounted(transaction) && transaction.expected == null) {
                return true;
            }
        }
        return false;
    }

    boolean has(String transaction) {
        return transactions.containsKey(transaction);
    }

    /** What the transaction metadata says is missing. */
    Optional<String> shortfall() {
        for (Map.Entry<String, Transaction> each : transactions.entrySet()) {
            Transaction transaction = each.getValue();
            if (isCounted(transaction)) {
                Optional<String> lack = transaction.expected == null
                        ? Optional.of("its end")
                        : transaction.shortTable().map(table -> "changes of " + table);
                if (lack.isPresent()) {
                    return Optional.of("The transaction " + each.getKey() + " lacks " + lack.get());
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Without a shortfall, the group is whole once each of its database's partitions has gone on to a later record, or
     * has been found caught up at this wall time. It is {@link Snapshots#INITIAL} where the counts settle it.
     */
    long wholeAt() {
        if (read != null) {
            return readWholeAt(read);
        }
        if (!mayLackTable && areAllCounted()) {
            return Snapshots.INITIAL;
        }
        // A connector may send a heartbeat in the middle of a transaction, but then the next change follows at once.
        long goneOn = Math.min(laterCommitKnownAt(), database.knownStreamingSince(lastWritten + patience.overtaking()));
        return Math.min(
                lastKnownAt + patience.silence(),
                LongMath.saturatedAdd(Math.max(goneOn, lastKnownAt), patience.overtaking()));
    }

    /** Gives up the changes so far. Those of a group that is not {@code whole} go without their time. */
    void emit(boolean whole, BiConsumer<WaitingRecord<R>, Long> out) {
        spilled |= !whole;
        for (WaitingRecord<R> entry : entries) {
            out.accept(entry, whole ? time : Commit.UNDATED);
            database.noteEmitted(entry.stamp());
        }
        entries.clear();
        lanes.forEach(Lane::emitted);
    }

    void committed() {
        database.committedAt(time);
        lanes.forEach(Lane::committed);
        transactions.forEach((id, transaction) -> {
            if (transaction.hasMetadata()) {
                database.remember(id, transaction.time);
            }
        });
    }

    SequencerState.Group saved() {
        Map<String, SequencerState.Transaction> all = new LinkedHashMap<>();
        transactions.forEach((id, transaction) -> all.put(id, transaction.saved()));
        return new SequencerState.Group(database.name, time, lastWritten, all, read == null ? null : read.saved());
    }

    private boolean areAllCounted() {
        for (Transaction transaction : transactions.values()) {
            if (!isCounted(transaction)) {
                return false;
            }
        }
        return true;
    }

    private boolean isCounted(Transaction transaction) {
        return transaction.counted && database.trustsCountsAt(transaction.time);
    }

    private boolean belongs(WaitingRecord<R> head, Lane<R> lane) {
        Stamp stamp = head.stamp();
        if (head.database() == database) {
            if (stamp.isInitialRead()) {
                return read != null && isOfThisRead(head);
            }
            if (transactions.containsKey(stamp.transaction()) || comesFirst(head)) {
                return true;
            }
        }
        return hidesMore(lane);
    }

    /** A table may be read again long after the first read. */
    private boolean isOfThisRead(WaitingRecord<R> row) {
        for (Lane<R> lane : lanes) {
            WaitingRecord<R> other = lane.head();
            if (other != null
                    && other.database() == database
                    && other.stamp().phase() == Stamp.Phase.STREAMED
                    && other.precedes(row)) {
                return false;
            }
        }
        return true;
    }

    /** Whether a change of another transaction may have come before one that is here. */
    private boolean comesFirst(WaitingRecord<R> head) {
        if (head.stamp().phase() == Stamp.Phase.ALONE) {
            return head.stamp().time() <= time;
        }
        if (furthest == null || database.willEnd(head.stamp())) {
            return false;
        }
        return head.isComparableWith(furthest.stamp())
                ? head.precedes(furthest)
                : head.stamp().time() <= furthest.stamp().time();
    }

    /** Whether changes of these transactions wait further back in a partition, other than ones that were sent twice. */
    private boolean hidesMore(Lane<R> lane) {
        for (Map.Entry<String, Transaction> each : transactions.entrySet()) {
            Transaction transaction = each.getValue();
            if (lane.holds(database, each.getKey())) {
                WaitingRecord<R> head = Objects.requireNonNull(lane.head());
                boolean wanted = (isCounted(transaction) && transaction.expected != null)
                        ? transaction.shortTable().isPresent()
                        : !transaction.hasChangesFrom(lane)
                                || head.stamp().phase() == Stamp.Phase.ALONE
                                || head.database() != database;
                if (wanted) {
                    return true;
                }
            }
        }
        return false;
    }

    private long laterCommitKnownAt() {
        long earliest = Snapshots.NEVER;
        for (Lane<R> lane : lanes) {
            WaitingRecord<R> head = lane.head();
            if (head != null && head.database() == database && head.stamp().phase() == Stamp.Phase.STREAMED) {
                earliest = Math.min(earliest, head.knownAt());
            }
        }
        return earliest;
    }

    private long readWholeAt(InitialRead rows) {
        long streaming = Math.min(laterCommitKnownAt(), database.knownStreamingSince(lastWritten));
        if (rows.isInsideTable() && database.trustsCountsAt(time)) {
            return LongMath.saturatedAdd(streaming, patience.missing());
        }
        if (streaming != Snapshots.NEVER
                || rows.looksFinished(topics.stream().filter(topic -> topic.mayBeOf(database)))) {
            return lastKnownAt + patience.silence();
        }
        return database.endLanes.isEmpty() ? lastKnownAt + patience.readSilence() : Snapshots.NEVER;
    }
}
