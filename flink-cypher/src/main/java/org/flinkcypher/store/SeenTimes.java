package org.flinkcypher.store;

import org.flinkcypher.graph.Snapshots;

/**
 * A summary of some changes. A time is {@link Snapshots#INITIAL} where there is none.
 *
 * @param last the greatest time
 * @param newest the greatest time that was not in the future
 * @param horizon the greatest time at which one of the changes takes effect or expires
 */
public record SeenTimes(boolean any, long last, long newest, long horizon) {
    static final SeenTimes NONE = new SeenTimes(false, Snapshots.INITIAL, Snapshots.INITIAL, Snapshots.INITIAL);

    SeenTimes and(SeenTimes other) {
        return new SeenTimes(
                any || other.any,
                Math.max(last, other.last),
                Math.max(newest, other.newest),
                Math.max(horizon, other.horizon));
    }
}
