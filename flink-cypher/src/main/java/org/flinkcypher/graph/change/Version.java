package org.flinkcypher.graph.change;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What places a change among all changes of its table.
 *
 * @param time when it takes effect
 * @param origin the source in the high half and its partition or split in the low half, or one {@link #originOfLog}
 * @param offset its place in that partition; from a database, its number among all that the job has read from any
 */
public record Version(long time, long origin, long offset, LogPosition position) {
    public static final Version LEAST = new Version(Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE);

    private static final long DATABASE = 1L << 62;

    public Version(long time, long origin, long offset) {
        this(time, origin, offset, LogPosition.NONE);
    }

    public static long originOfPartition(int source, int partition) {
        return (long) source << Integer.SIZE | partition;
    }

    /** All changes of a database's log have one origin, whichever topics and partitions they came through. */
    public static long originOfLog(int log) {
        return DATABASE | log;
    }

    public static boolean isFromDatabase(long origin) {
        return origin >= DATABASE;
    }

    public static int sourceOf(long origin) {
        return (int) (origin >> Integer.SIZE);
    }

    /** The order of changes that no log orders: by time, then by source, partition and offset. */
    public static int compareByTime(
            long time, long origin, long offset, long otherTime, long otherOrigin, long otherOffset) {
        if (time != otherTime) {
            return Long.compare(time, otherTime);
        }
        return origin != otherOrigin ? Long.compare(origin, otherOrigin) : Long.compare(offset, otherOffset);
    }

    public void write(DataOutput out) throws IOException {
        for (long part : new long[] {time, origin, offset, position.major(), position.minor()}) {
            out.writeLong(part);
        }
    }

    public static Version read(DataInput in) throws IOException {
        return new Version(in.readLong(), in.readLong(), in.readLong(), new LogPosition(in.readLong(), in.readLong()));
    }
}
