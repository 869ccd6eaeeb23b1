package org.flinkcypher.jobs.kafka;

import org.flinkcypher.graph.change.Progress;
import org.flinkcypher.jobs.kafka.format.Decoded;
import org.jspecify.annotations.Nullable;

/** A reader's place in one partition, and what it can therefore say about time. */
final class PartitionCursor {
    private static final long NONE = Long.MAX_VALUE;

    private final PartitionSplit split;
    private long offset;
    private long newestTime;
    private long previousTime;
    private long initialReadTime;
    private long soonestFutureTime = NONE;
    private EndWatcher.@Nullable End end;

    PartitionCursor(PartitionSplit split) {
        this.split = split;
        offset = split.offset();
        newestTime = split.newestTime();
        previousTime = split.previousTime();
        initialReadTime = split.initialReadTime();
    }

    PartitionSplit split() {
        return new PartitionSplit(
                split.topicId(), split.partition(), offset, split.end(), newestTime, previousTime, initialReadTime);
    }

    boolean includes(long recordOffset) {
        return recordOffset < split.end();
    }

    boolean isFinished() {
        return offset >= split.end();
    }

    /** The consumer's position, which also passes offsets that hold a marker, an aborted record or nothing any more. */
    void moveTo(long position) {
        offset = position;
    }

    void endsAt(EndWatcher.End seen) {
        end = seen;
    }

    /** A commit made while a table was being read comes after its rows, yet may be stamped before them. */
    Decoded afterInitialReads(Decoded decoded) {
        Decoded ordered = decoded.notBefore(initialReadTime);
        if (decoded.kind() == Decoded.Kind.INITIAL_READ) {
            initialReadTime = ordered.change().time();
        }
        return ordered;
    }

    long previousTimeOr(long fallback) {
        return previousTime == Progress.NO_TIME ? fallback : previousTime;
    }

    /**
     * @param recordTime what the decoder made of the record
     * @param eventTime when its change takes effect
     */
    void note(long recordTime, long eventTime, long now) {
        previousTime = recordTime;
        if (eventTime <= now) {
            newestTime = Math.max(newestTime, eventTime);
        } else {
            soonestFutureTime = Math.min(soonestFutureTime, eventTime);
        }
    }

    /** About how many offsets are known to be waiting. */
    long lag() {
        return end == null ? 0 : Math.max(0, end.offset() - offset);
    }

    Progress mark(int partitions, long now) {
        // Or a producer whose clock is a little ahead would never move ours.
        if (soonestFutureTime <= now) {
            newestTime = Math.max(newestTime, soonestFutureTime);
            soonestFutureTime = NONE;
        }
        return end != null && offset >= end.offset()
                ? new Progress(split.partition(), partitions, Progress.State.CAUGHT_UP, newestTime, end.askedAt())
                : new Progress(split.partition(), partitions, Progress.State.READING, newestTime, now);
    }
}
