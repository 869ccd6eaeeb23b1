package org.flinkcypher.worker;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The snapshots that the first stage has taken and the last has not finished. Under a backlog they are taken in bursts,
 * so that one packet carries many of them, and one burst can be on its way while the next is worked on.
 */
final class Window {
    private static final int SNAPSHOTS_IN_A_BURST = 64;
    private static final long ROWS_IN_A_BURST = 1 << 15;
    private static final int BURSTS_BEHIND_A_PEER = 4;

    private final Deque<long[]> open = new ArrayDeque<>();
    private long rows;
    private int snapshotsBeforeBurst;
    private long rowsBeforeBurst;

    void add(long snapshot, int count) {
        if (open.isEmpty() || open.getLast()[0] != snapshot) {
            open.add(new long[] {snapshot, 0});
        }
        open.getLast()[1] += count;
        rows += count;
    }

    void finishThrough(long snapshot) {
        while (!open.isEmpty() && open.element()[0] <= snapshot) {
            rows -= open.remove()[1];
        }
    }

    void startBurst() {
        snapshotsBeforeBurst = open.size();
        rowsBeforeBurst = rows;
    }

    boolean hasRoomToLead() {
        return holdsAtMost(1);
    }

    /** A peer with no changes of its own passes a whole backlog at once, so following it needs a bound too. */
    boolean hasRoomToFollow() {
        return holdsAtMost(BURSTS_BEHIND_A_PEER);
    }

    boolean burstHasRoom() {
        return open.size() - snapshotsBeforeBurst < SNAPSHOTS_IN_A_BURST && rows - rowsBeforeBurst < ROWS_IN_A_BURST;
    }

    private boolean holdsAtMost(int bursts) {
        return open.size() <= bursts * SNAPSHOTS_IN_A_BURST && rows <= bursts * ROWS_IN_A_BURST;
    }
}
