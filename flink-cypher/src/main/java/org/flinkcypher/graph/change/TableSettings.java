package org.flinkcypher.graph.change;

import java.io.Serializable;

/**
 * How the store treats one table.
 *
 * @param keyed whether a change replaces the element with its key; if not, each row is an element of its own
 * @param retain for how many milliseconds after its time an element is present, or {@link #FOREVER}
 * @param initialThrough changes up to this time belong to the initial graph, though they expire by their own times
 */
public record TableSettings(boolean keyed, long retain, long initialThrough, DecimalProperties decimals)
        implements Serializable {
    public static final long FOREVER = Long.MAX_VALUE;
    public static final TableSettings KEYED = new TableSettings(true, FOREVER);
    public static final TableSettings GROW_ONLY = new TableSettings(false, FOREVER);

    public TableSettings {
        if (retain <= 0) {
            throw new IllegalArgumentException("retain must be at least a millisecond");
        }
    }

    public TableSettings(boolean keyed, long retain) {
        this(keyed, retain, Long.MIN_VALUE);
    }

    public TableSettings(boolean keyed, long retain, long initialThrough) {
        this(keyed, retain, initialThrough, DecimalProperties.NONE);
    }

    public TableSettings withInitialThrough(long time) {
        return new TableSettings(keyed, retain, time, decimals);
    }

    public TableSettings withDecimals(DecimalProperties properties) {
        return new TableSettings(keyed, retain, initialThrough, properties);
    }

    /** Whether the table goes on from a snapshot. */
    public boolean hasStart() {
        return initialThrough != Long.MIN_VALUE;
    }

    public boolean expires() {
        return retain != FOREVER;
    }

    /** The first time at which an element is gone. The initial graph never expires. */
    public long expiry(long time) {
        boolean lasts = time == Long.MIN_VALUE || !expires() || time > Long.MAX_VALUE - retain;
        return lasts ? Long.MAX_VALUE : time + retain;
    }
}
