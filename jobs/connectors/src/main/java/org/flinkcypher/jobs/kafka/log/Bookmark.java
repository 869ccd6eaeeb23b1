package org.flinkcypher.jobs.kafka.log;

import org.flinkcypher.graph.change.LogPosition;
import org.flinkcypher.jobs.kafka.format.Stamp;

/**
 * A place between two records of a partition, with what it takes to know a record that the connector sends again.
 *
 * @param offset of the next record; negative before the first
 * @param major with {@code minor}, the greatest position so far, and {@code number} that change's in its transaction
 * @param time the greatest so far
 * @param afterDelete whether the record before was a delete, which a tombstone only repeats
 */
public record Bookmark(
        long offset, String database, long major, long minor, int number, long time, boolean afterDelete) {
    public static Bookmark at(long offset, long time) {
        return new Bookmark(offset, "", LogPosition.NONE.major(), 0, 0, time, false);
    }

    /** Whether a restarted connector has gone back in the log, and sends this change for the second time. */
    boolean hasSeen(Stamp stamp) {
        int order = compareWith(stamp);
        return stamp.time() <= time && (order < 0 || (order == 0 && stamp.hasMetadata() && stamp.number() <= number));
    }

    /** Whether positions have begun anew, as after a restore or a failover of the database: they fall, but time goes on. */
    boolean isRestartedBy(Stamp stamp) {
        return stamp.time() > time && compareWith(stamp) < 0;
    }

    Bookmark after(long recordOffset, Stamp stamp, boolean deletes) {
        long newest = Math.max(time, stamp.time());
        if (!stamp.inCommitOrder() || hasSeen(stamp)) {
            return new Bookmark(recordOffset + 1, database, major, minor, number, newest, deletes);
        }
        LogPosition position = stamp.position();
        return new Bookmark(
                recordOffset + 1,
                stamp.database(),
                position.major(),
                position.minor(),
                stamp.number(),
                newest,
                deletes);
    }

    Bookmark beyondGap() {
        return new Bookmark(offset, database, major, minor, number, time, false);
    }

    Bookmark movedTo(long next) {
        return new Bookmark(next, database, major, minor, number, time, afterDelete);
    }

    private int compareWith(Stamp stamp) {
        return stamp.inCommitOrder() && stamp.database().equals(database)
                ? stamp.position().compareTo(new LogPosition(major, minor))
                : 1;
    }
}
