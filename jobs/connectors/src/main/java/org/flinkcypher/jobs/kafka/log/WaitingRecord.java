package org.flinkcypher.jobs.kafka.log;

import org.flinkcypher.jobs.kafka.format.Stamp;

/**
 * A record that waits for its turn.
 *
 * @param before where its partition is read from again while it has not been emitted
 * @param written its timestamp, which follows the order in which the connector sent its records
 * @param knownAt a wall time by which it stood in its topic
 * @param notBefore the earliest time at which it may take effect
 */
record WaitingRecord<R>(
        R record,
        int bytes,
        Stamp stamp,
        Database database,
        Bookmark before,
        long written,
        long knownAt,
        long notBefore) {
    /** Whether it comes before another of its database, as far as the two tell. */
    boolean precedes(WaitingRecord<?> other) {
        if (stamp.isInitialRead() != other.stamp.isInitialRead()) {
            return stamp.isInitialRead()
                    ? isReadBefore(other.stamp.time(), other.written)
                    : !other.isReadBefore(stamp.time(), written);
        }
        if (isComparableWith(other.stamp)) {
            return stamp.position().compareTo(other.stamp.position()) < 0;
        }
        return stamp.time() != other.stamp.time()
                ? stamp.time() < other.stamp.time()
                : stamp.position().compareTo(other.stamp.position()) < 0;
    }

    /** A commit that was made while the tables were being read comes after their rows, yet may be stamped before them. */
    boolean isReadBefore(long commitTime, long commitWritten) {
        return written <= commitWritten || stamp.time() <= commitTime;
    }

    boolean isComparableWith(Stamp other) {
        return stamp.inCommitOrder() && other.inCommitOrder() && database.logOf(stamp) == database.logOf(other);
    }
}
