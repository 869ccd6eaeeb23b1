package org.flinkcypher.graph.change;

/** Where a change stands in its database's log, such as a binlog's file and the place in that file. */
public record LogPosition(long major, long minor) implements Comparable<LogPosition> {
    /** Of a change that has no position. */
    public static final LogPosition NONE = new LogPosition(Long.MIN_VALUE, 0);

    public boolean isKnown() {
        return major != NONE.major;
    }

    @Override
    public int compareTo(LogPosition other) {
        return major != other.major ? Long.compare(major, other.major) : Long.compare(minor, other.minor);
    }
}
