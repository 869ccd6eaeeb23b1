package org.flinkcypher.jobs.kafka.log;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.flinkcypher.graph.Snapshots;
import org.flinkcypher.jobs.kafka.format.Stamp;
import org.jspecify.annotations.Nullable;

/** The records of one partition that have been read and wait for their turn. */
public final class Lane<R> {
    /** Of a partition with records that have not been read. */
    public static final long BEHIND = Long.MIN_VALUE;

    final TopicTables topic;
    private final Databases databases;
    private final Deque<WaitingRecord<R>> entries = new ArrayDeque<>();
    private final Multiset<TransactionId> transactions = HashMultiset.create();
    private final long endAtStart;
    private Bookmark tail;
    private @Nullable Bookmark held;
    private long bytes;
    private long caughtUpAt = BEHIND;
    private boolean afterGap;
    private long delayedFrom = Long.MAX_VALUE;
    private long delayedUntil;
    private long compactedThrough;

    /** The offset of the first record that has been taken and not yet committed. */
    private long firstUncommitted = Long.MAX_VALUE;

    private long firstDropped = Long.MAX_VALUE;

    /** Two databases may well give their transactions the same ids. */
    private record TransactionId(Database database, String id) {}

    Lane(TopicTables topic, Databases databases, SequencerState.Partition saved, long offset, long endAtStart) {
        this.topic = topic;
        this.databases = databases;
        this.endAtStart = endAtStart;
        tail = saved.bookmark().movedTo(offset);
        compactedThrough = saved.compactedThrough();
    }

    /**
     * Takes the partition's next record, unless it has come before.
     *
     * @param written the record's timestamp
     * @param knownAt a wall time by which it stood in its topic
     */
    public void add(R record, int size, long offset, Stamp stamp, boolean deletes, long written, long knownAt) {
        Bookmark before = tail;
        tail = before.after(offset, stamp, deletes);
        if (before.hasSeen(stamp)) {
            return;
        }
        Database database = databases.named(stamp.database());
        topic.note(stamp);
        if (before.isRestartedBy(stamp)) {
            database.restartBetween(before.time(), stamp.time());
        }
        if (afterGap) {
            afterGap = stamp.phase() == Stamp.Phase.ALONE;
            databases.distrustCountsThrough(stamp.time());
        }
        if (database.isEnded()) {
            firstDropped = Math.min(firstDropped, offset);
        } else {
            entries.add(new WaitingRecord<>(
                    record,
                    size,
                    stamp,
                    database,
                    before,
                    written,
                    knownAt,
                    offset >= delayedFrom ? delayedUntil : Snapshots.INITIAL));
            transactions.add(new TransactionId(database, stamp.transaction()));
            bytes += size;
        }
    }

    /** Lets no record from an offset on take effect before a time. */
    public void delay(long offset, long time) {
        delayedFrom = offset;
        delayedUntil = time;
    }

    /** Passes a tombstone that only repeats the delete before it, and returns whether this is one. */
    public boolean skipsTombstone(long offset) {
        boolean repeats = tail.afterDelete();
        if (repeats) {
            tail = tail.after(offset, Stamp.alone(tail.database(), tail.time()), false);
        }
        return repeats;
    }

    /** After a gap a tombstone is older than it looks, and stands with the record before it. */
    public Stamp stampOfTombstone(long written) {
        return Stamp.alone(topic.database(), afterGap && tail.time() != Snapshots.INITIAL ? tail.time() : written);
    }

    /** It stands with the record before it. Its timestamp, which may be far from any commit's, would hold up those behind. */
    public Stamp stampOfUnreadable() {
        return Stamp.alone(topic.database(), tail.time());
    }

    /**
     * Records are missing before the next one, so the counts of their transactions will not be met.
     *
     * @param compacted whether later changes of the same keys have taken their place. Until those have been read, the
     *     records add up to no state that the database ever had.
     */
    public void noteGap(boolean compacted) {
        afterGap = true;
        tail = tail.beyondGap();
        compactedThrough = compacted ? endAtStart : compactedThrough;
    }

    /**
     * @param offset of the next record
     * @param caughtUp when the broker last said that there is none yet, or {@link #BEHIND}
     */
    public void standsAt(long offset, long caughtUp) {
        caughtUpAt = caughtUp;
        tail = tail.movedTo(offset);
        if (afterGap && caughtUp != BEHIND) {
            afterGap = false;
            databases.distrustCountsThrough(caughtUp);
        }
    }

    /** The size of the waiting records. */
    public long bytes() {
        return bytes;
    }

    /** Where to read from after a restore. */
    public Bookmark bookmark() {
        if (held != null) {
            return held;
        }
        return entries.isEmpty() ? tail : entries.element().before();
    }

    /** For a batch job that has finished, the offset of the first record that it has not committed. */
    public long firstLeftOut() {
        return Math.min(firstDropped, bookmark().offset());
    }

    SequencerState.Partition saved() {
        return new SequencerState.Partition(bookmark(), compactedThrough);
    }

    @Nullable
    WaitingRecord<R> head() {
        return entries.peek();
    }

    Stream<WaitingRecord<R>> entries() {
        return entries.stream();
    }

    /** Removes the first record. The bookmark stays before it until {@link #emitted}. */
    WaitingRecord<R> take() {
        held = bookmark();
        firstUncommitted = Math.min(firstUncommitted, held.offset());
        WaitingRecord<R> entry = entries.remove();
        transactions.remove(new TransactionId(entry.database(), entry.stamp().transaction()));
        bytes -= entry.bytes();
        return entry;
    }

    void emitted() {
        held = null;
    }

    void committed() {
        firstUncommitted = Long.MAX_VALUE;
    }

    /** Forgets a database's records, both those that wait and those that have been taken since the last commit. */
    void drop(Database database) {
        emitted();
        firstDropped = entries.stream()
                .filter(entry -> entry.database() == database)
                .mapToLong(entry -> entry.before().offset())
                .reduce(Math.min(firstDropped, firstUncommitted), Math::min);
        entries.removeIf(entry -> entry.database() == database);
        bytes = entries.stream().mapToLong(WaitingRecord::bytes).sum();
    }

    boolean holds(Database database, String transaction) {
        return transactions.contains(new TransactionId(database, transaction));
    }

    /** Whether it is known what comes next: a record, or for now nothing. */
    boolean isReady() {
        return !entries.isEmpty() || caughtUpAt != BEHIND;
    }

    long caughtUpAt() {
        return entries.isEmpty() ? caughtUpAt : BEHIND;
    }

    boolean isInCompactedPart() {
        return compactedThrough > 0 && bookmark().offset() < compactedThrough;
    }

    /** Whether all that stood in the partition at the start has had its turn. */
    boolean isPastStart() {
        return bookmark().offset() >= endAtStart;
    }
}
