package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A breadth-first search from one node, along the edges or against them, that grows a level at a time. */
final class Ball {
    static final int UNREACHED = -1;

    private static final long UNCOUNTED = -1;

    private final Walk walk;
    private final boolean forward;
    private final Adjacency edges;

    /** The nodes reached, nearest first. */
    private final IntArrayList nodes = new IntArrayList();

    /** Each node's distance plus one, or 0. */
    private int[] labels = {};

    private int frontier;
    private int radius;

    /** Counted only when asked for, as the last level, which is the largest, mostly is not. */
    private long frontierEdges;

    Ball(Walk walk, boolean forward) {
        this.walk = walk;
        this.forward = forward;
        edges = forward ? walk.graph().out() : walk.graph().in();
    }

    void reset(int centre) {
        int bound = walk.graph().nodeBound();
        if (labels.length < bound) {
            labels = Arrays.copyOf(labels, Math.max(bound, labels.length + labels.length / 2));
        }
        for (int i = 0; i < nodes.size(); i++) {
            labels[nodes.get(i)] = 0;
        }
        nodes.elementsCount = 0;
        frontier = 0;
        radius = 0;
        frontierEdges = edges.degree(centre);
        label(centre, 0);
    }

    int size() {
        return nodes.size();
    }

    int node(int index) {
        return nodes.get(index);
    }

    int distance(int node) {
        return labels[node] - 1;
    }

    int radius() {
        return radius;
    }

    /** Where the nodes of the last level begin. */
    int frontier() {
        return frontier;
    }

    /** Whether no further node can be reached. */
    boolean isComplete() {
        return frontier == nodes.size();
    }

    void growTo(int limit) {
        while (radius < limit && !isComplete()) {
            grow(null, false);
        }
    }

    /** Like {@link #growTo}, but gives up, and says false, rather than read more than so many edges. */
    boolean growWithin(int limit, long mostEdges) {
        for (long read = 0; radius < limit && !isComplete(); ) {
            read += frontierEdges();
            if (read > mostEdges) {
                return false;
            }
            grow(null, false);
        }
        return true;
    }

    /** Adds a level and says whether it meets the other ball. With {@code stopThere}, the level may be left unfinished. */
    boolean grow(@Nullable Ball other, boolean stopThere) {
        int from = frontier;
        frontier = nodes.size();
        frontierEdges = UNCOUNTED;
        radius++;
        boolean met = false;
        boolean allowsAll = walk.allowsAll();
        for (int i = from; i < frontier && !(met && stopThere); i++) {
            int node = nodes.get(i);
            walk.reads().edgesOf(node, forward);
            walk.spend(1L + edges.degree(node));
            for (int at = edges.start(node), end = edges.end(node); at < end; at++) {
                int next = edges.neighbour(at);
                if (labels[next] == 0 && (allowsAll || walk.allows(edges.edge(at)))) {
                    label(next, radius);

                    met |= other != null && other.labels[next] != 0;
                }
            }
        }
        return met;
    }

    private long frontierEdges() {
        if (frontierEdges == UNCOUNTED) {
            frontierEdges = 0;
            for (int i = frontier; i < nodes.size(); i++) {
                frontierEdges += edges.degree(nodes.get(i));
            }
        }
        return frontierEdges;
    }

    /** Records a distance that is known by other means. The ball cannot grow afterwards. */
    void label(int node, int distance) {
        labels[node] = distance + 1;
        nodes.add(node);
    }

    /**
     * Grows both balls, the cheaper first, until they meet.
     *
     * @return the distance from one centre to the other, or {@link #UNREACHED} if it is above the limit
     */
    static int connect(Ball from, Ball to, int limit, boolean finishLevel) {
        return to.distance(from.node(0)) == 0 ? 0 : growUntilMet(from, to, limit, finishLevel);
    }

    /** The same for two balls around one centre, which has no loop: the length of a shortest cycle. The first has one level. */
    static int close(Ball from, Ball to, int limit) {
        if (limit < 2) {
            return UNREACHED;
        }
        return to.grow(from, false) ? 2 : growUntilMet(from, to, limit, true);
    }

    private static int growUntilMet(Ball from, Ball to, int limit, boolean finishLevel) {
        while (from.radius + to.radius < limit && !from.isComplete() && !to.isComplete()) {
            boolean met = from.frontierEdges() <= to.frontierEdges()
                    ? from.grow(to, !finishLevel)
                    : to.grow(from, !finishLevel);
            if (met) {
                return from.radius + to.radius;
            }
        }
        return UNREACHED;
    }
}
