package org.flinkcypher.graph.change;

import java.io.Serializable;

/**
 * How a source bears on the clock.
 *
 * @param live false for a source that ends: no snapshot closes before it has, so its rows may stand in any order. A live
 *     source emits {@link Progress} marks, and its changes can be late.
 * @param disorder by how many milliseconds a change may lag behind the newest of its partition and still be on time
 * @param eventTimeOnly whether a partition that is caught up still holds the clock at its event time
 */
public record SourceTiming(boolean live, long disorder, boolean eventTimeOnly) implements Serializable {
    public static final SourceTiming FINITE = new SourceTiming(false, 0, false);

    public static SourceTiming live(long disorder, boolean eventTimeOnly) {
        return new SourceTiming(true, disorder, eventTimeOnly);
    }
}
