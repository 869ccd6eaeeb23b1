package org.flinkcypher.graph;

/** A snapshot is named by its time in epoch milliseconds. Two names are set aside. */
public final class Snapshots {
    /** The initial graph, before every change. It is the only snapshot of a batch query. */
    public static final long INITIAL = Long.MIN_VALUE;

    /** After every snapshot. */
    public static final long NEVER = Long.MAX_VALUE;

    private Snapshots() {}

    /** The first snapshot that shows what happened at {@code time}, where one is taken at each multiple of {@code every}. */
    public static long showing(long time, long every) {
        if (time == INITIAL) {
            return INITIAL;
        }
        return time > NEVER - every ? NEVER : time + Math.floorMod(-time, every);
    }

    /** The last snapshot that is not after {@code time}. */
    public static long atOrBefore(long time, long every) {
        return time < INITIAL + every ? INITIAL : time - Math.floorMod(time, every);
    }
}
