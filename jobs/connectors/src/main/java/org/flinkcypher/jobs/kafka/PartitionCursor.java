package org.flinkcypher.jobs.kafka;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.flinkcypher.graph.change.Coverage;
import org.flinkcypher.graph.change.Progress;
import org.jspecify.annotations.Nullable;

/** A reader's place in one partition, and what it can therefore say about time. */
final class PartitionCursor {
    private static final long NONE = Long.MAX_VALUE;

    /** Of more ends than this, a reader far behind keeps only the newest. */
    private static final int MOST_ENDS = 1000;

    /** However soon a topic may drop its tombstones, a running reader needs a moment to fetch them. */
    private static final long LEAST_TIME_TO_READ_MILLIS = 60_000;

    private final PartitionSplit split;
    private final Retention retention;
    private final long firstOffset;
    private final long endAtStart;
    private final Coverage inStart;

    /** When the job, or the one that wrote its start, began to read the partition. */
    private final long begunAt;

    /** When each of the ends that the reader has yet to reach was first seen. */
    private final NavigableMap<Long, Long> endsSeen = new TreeMap<>();

    private long offset;
    private boolean headLost;

    /** Whether this very reader has begun the partition or has caught up with it. */
    private boolean lookedItself;

    private long newestTime;
    private long caughtUpAt;
    private long soonestFutureTime = NONE;
    private EndWatcher.@Nullable End end;

    /** Takes the offsets at which the partition begins and ends now, and {@link Topic#coverageOf}. */
    PartitionCursor(
            PartitionSplit split,
            Retention retention,
            long firstOffset,
            long endAtStart,
            Coverage inStart,
            long startReadAt,
            long now) {
        this.inStart = inStart;
        this.split = split;
        this.retention = retention;
        this.firstOffset = firstOffset;
        this.endAtStart = endAtStart;
        boolean unread = split.offset() == PartitionSplit.BEGINNING;
        offset = unread ? firstOffset : split.offset();
        headLost = unread && firstOffset > 0;
        newestTime = split.newestTime();
        caughtUpAt = split.caughtUpAt();
        lookedItself = unread && inStart.firstNeeded() == PartitionSplit.ENDLESS;
        begunAt = lookedItself ? now : unread ? startReadAt : split.begunAt();
    }

    PartitionSplit split() {
        long next = headLost ? PartitionSplit.BEGINNING : offset;
        return new PartitionSplit(
                split.topicId(), split.partition(), next, split.end(), newestTime, caughtUpAt, begunAt);
    }

    int partition() {
        return split.partition();
    }

    Retention retention() {
        return retention;
    }

    long firstOffset() {
        return firstOffset;
    }

    long endAtStart() {
        return endAtStart;
    }

    /** What the snapshot from which the graph starts holds, if that is known. */
    Coverage inStart() {
        return inStart;
    }

    /** What a batch job's own graph holds. */
    Coverage coverage(long firstNeeded, long firstUnseen) {
        return new Coverage(inStart.partition(), firstNeeded, firstUnseen);
    }

    /** Of the next record. */
    long offset() {
        return offset;
    }

    /** Whether the first records were gone before they could be read, and it has yet to be decided if that matters. */
    boolean hasLostHead() {
        return headLost;
    }

    void acceptLostHead() {
        headLost = false;
    }

    /** Whether a gap that ends at an offset may hide a tombstone that was written after the partition was last read. */
    boolean mayHaveMissedTombstones(long gapEnd, long now) {
        boolean isInStart = inStart.firstNeeded() != PartitionSplit.ENDLESS && gapEnd <= inStart.firstNeeded();
        long kept = Math.max(retention.tombstoneMillis(), lookedItself ? LEAST_TIME_TO_READ_MILLIS : 0);
        return retention.compacted()
                && !isInStart
                && begunAt != Progress.NO_TIME
                && Math.max(begunAt, caughtUpAt) < now - kept;
    }

    boolean includes(long recordOffset) {
        return recordOffset < split.end();
    }

    boolean isFinished() {
        return offset >= split.end();
    }

    boolean isCaughtUp() {
        return end != null && offset >= end.offset();
    }

    /** When the broker last said that there is nothing more, or {@link Progress#NO_TIME}. */
    long caughtUpAt() {
        return caughtUpAt;
    }

    /** The consumer's position, which also passes offsets that hold a marker, an aborted record or nothing any more. */
    void moveTo(long position) {
        offset = position;
        if (end != null && isCaughtUp()) {
            caughtUpAt = end.askedAt();
            lookedItself = true;
        }
    }

    void endsAt(EndWatcher.End seen, long now) {
        end = seen;
        endsSeen.headMap(offset, true).clear();
        if (endsSeen.size() >= MOST_ENDS) {
            endsSeen.pollLastEntry();
        }
        endsSeen.putIfAbsent(seen.offset(), now);
    }

    /** A wall time by which a record stood in the topic. For one from before the start, its timestamp is all there is. */
    long knownAt(long recordOffset, long timestamp, long now) {
        Map.Entry<Long, Long> seen = endsSeen.higherEntry(recordOffset);
        return recordOffset < endAtStart ? Math.min(timestamp, now) : seen == null ? now : seen.getValue();
    }

    void note(long eventTime, long now) {
        if (eventTime <= now) {
            newestTime = Math.max(newestTime, eventTime);
        } else {
            soonestFutureTime = Math.min(soonestFutureTime, eventTime);
        }
    }

    /** The latest snapshot that can have closed, given what this partition has let the clock do. */
    long closedAtMost() {
        return Math.max(newestTime, caughtUpAt);
    }

    /** About how many offsets are known to be waiting. */
    long lag() {
        return Math.max(0, (end == null ? endAtStart : end.offset()) - offset);
    }

    Progress mark(int partitions, long now) {
        // Or a producer whose clock is a little ahead would never move ours.
        if (soonestFutureTime <= now) {
            newestTime = Math.max(newestTime, soonestFutureTime);
            soonestFutureTime = NONE;
        }
        return isCaughtUp()
                ? new Progress(split.partition(), partitions, Progress.State.CAUGHT_UP, newestTime, caughtUpAt)
                : new Progress(split.partition(), partitions, Progress.State.READING, newestTime, now);
    }
}
