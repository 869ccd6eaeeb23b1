package org.flinkcypher.operator.path;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the result of one start depends on.
 *
 * @param sources the ids of the nodes whose outgoing edges it read
 * @param targets the ids of the nodes whose incoming edges it read
 * @param fromStart distances from the start, if they decide which outgoing edges matter
 * @param toTarget likewise for incoming edges
 */
record Footprint(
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
                + (fromStart == null ? 0 : fromStart.distances().length)
                + (toTarget == null ? 0 : toTarget.distances().length);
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

    /** The distances in a ball, by node id. */
    record Distances(long[] sortedIds, int[] distances) {
        static Distances of(Ball ball, PathGraph graph) {
            long[] ids = new long[ball.size()];
            Arrays.setAll(ids, i -> graph.nodeId(ball.node(i)));
            Arrays.sort(ids);
            int[] distances = new int[ids.length];
            Arrays.setAll(distances, i -> ball.distance(graph.node(ids[i])));
            return new Distances(ids, distances);
        }

        int of(long id) {
            int index = Arrays.binarySearch(sortedIds, id);
            return index < 0 ? Integer.MAX_VALUE : distances[index];
        }
    }
}
