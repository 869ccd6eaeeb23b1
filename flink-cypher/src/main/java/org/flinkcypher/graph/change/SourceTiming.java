package org.flinkcypher.graph.change;

import java.io.Serializable;

/**
 * How a source bears on the clock, and what orders its changes.
 *
 * @param live false for a source that ends: no snapshot closes before it has, so its rows may stand in any order. A live
 *     source emits {@link Progress} marks, and its changes can be late.
 * @param disorder by how many milliseconds a change may lag behind the newest of its partition and still be on time
 * @param eventTimeOnly whether a partition that is caught up still holds the clock at its event time
 */
public record SourceTiming(boolean live, long disorder, boolean eventTimeOnly, Order order) implements Serializable {
    public static final SourceTiming FINITE = new SourceTiming(false, 0, false, Order.TIME);

    /** What decides between two changes of one element. */
    public enum Order {
        TIME,
        /** Within a partition its offsets, and between partitions the times. */
        OFFSET,
        /**
         * A database's log. The changes wait for a {@link Commit}. One source of a graph, with one reader, sends those
         * of all databases.
         */
        DATABASE
    }

    public static SourceTiming live(long disorder, boolean eventTimeOnly) {
        return new SourceTiming(true, disorder, eventTimeOnly, Order.TIME);
    }

    public SourceTiming orderedBy(Order other) {
        return new SourceTiming(live, disorder, eventTimeOnly, other);
    }
}
