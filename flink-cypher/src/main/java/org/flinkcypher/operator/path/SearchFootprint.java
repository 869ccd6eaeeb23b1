package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.LongIntHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the result of one start depends on.
 *
 * @param sources the ids of the nodes whose outgoing edges it read
 * @param targets the ids of the nodes whose incoming edges it read
 * @param fromStart distances from the start, if they decide which outgoing edges matter
 * @param toTarget likewise for incoming edges
 */
record SearchFootprint(
        Start start,
        long[] sources,
        long[] targets,
        @Nullable Distances fromStart,
        @Nullable Distances toTarget) {

    static final long[] NO_NODES = {};

    /** False once the start has gone or has been searched again. */
    boolean isCurrent() {
        return start.footprint() == this;
    }

    /** How many nodes it holds. */
    long size() {
        return (long) sources.length
                + targets.length
                + (fromStart == null ? 0 : fromStart.byId().size())
                + (toTarget == null ? 0 : toTarget.byId().size());
    }

    /** Whether an edge matters that joins a node which was read, in the given direction, to another. */
    boolean dependsOn(long read, long other, boolean outgoing) {
        Distances distances = outgoing ? fromStart : toTarget;
        if (distances == null) {
            return true;
        }
        int distance = distances.of(other);
        return distance == 0 || distance > distances.of(read);
    }

    /** The distances in a ball, by node id. Its last level, which is most of it, was never read and so counts as beyond it. */
    record Distances(LongIntHashMap byId) {
        static Distances of(Ball ball, PathGraph graph) {
            LongIntHashMap byId = new LongIntHashMap(ball.frontier());
            for (int i = 0; i < ball.frontier(); i++) {
                byId.put(graph.nodeId(ball.node(i)), ball.distance(ball.node(i)));
            }
            return new Distances(byId);
        }

        int of(long id) {
            return byId.getOrDefault(id, Integer.MAX_VALUE);
        }
    }
}
