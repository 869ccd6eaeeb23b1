package org.flinkcypher.graph.change;

/**
 * The place of a change among all changes of its table. The greatest wins.
 *
 * @param origin the source in the high half, and its partition or split in the low half
 */
public record Version(long time, long origin, long offset) {
    public static final Version LEAST = new Version(Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE);

    public static int compare(long time, long origin, long offset, long otherTime, long otherOrigin, long otherOffset) {
        if (time != otherTime) {
            return Long.compare(time, otherTime);
        }
        return origin != otherOrigin ? Long.compare(origin, otherOrigin) : Long.compare(offset, otherOffset);
    }

    public boolean isAfter(long otherTime, long otherOrigin, long otherOffset) {
        return compare(time, origin, offset, otherTime, otherOrigin, otherOffset) > 0;
    }

    public boolean isAfter(Version other) {
        return isAfter(other.time, other.origin, other.offset);
    }
}
