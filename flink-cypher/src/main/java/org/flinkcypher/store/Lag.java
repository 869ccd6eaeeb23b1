package org.flinkcypher.store;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How old the input is that the answers are known to reflect. The clock sends a {@link Pulse} now and then. Once the result
 * has completed a pulse's frontier, the answers are current as of that pulse's wall time.
 *
 * <p>So the lag grows if a source cannot tell that it is caught up, if the stages fall behind the clock, and if pulses stop
 * coming at all. Changes that only wait for their snapshot to be due do not count.
 */
public final class Lag {
    private final long startedAt;

    /** The wall time of the last pulse for each frontier that the result has yet to reach. */
    private final TreeMap<Long, Long> awaited = new TreeMap<>();

    private @Nullable Long complete;
    private volatile long currentAsOf = Pulse.UNKNOWN;

    /** All that the sources held at the wall time {@code readAsOf} has been read, and snapshots are closed to {@code frontier}. */
    public record Pulse(long frontier, long readAsOf) {
        static final long UNKNOWN = Long.MIN_VALUE;
    }

    public Lag(long startedAt) {
        this.startedAt = startedAt;
    }

    public void note(Pulse pulse) {
        awaited.put(pulse.frontier(), pulse.readAsOf());
        advance();
    }

    public void completeThrough(long snapshot) {
        complete = snapshot;
        advance();
    }

    /** Any thread may ask. Until the first answer, it counts from the start. */
    public long millis(long now) {
        long asOf = currentAsOf;
        return Math.max(0, now - (asOf == Pulse.UNKNOWN ? startedAt : asOf));
    }

    private void advance() {
        while (complete != null && !awaited.isEmpty() && awaited.firstKey() <= complete) {
            currentAsOf = Math.max(currentAsOf, awaited.pollFirstEntry().getValue());
        }
    }
}
