package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntHashSet;

/**
 * Finds the nodes at which some trail of an allowed length ends.
 *
 * <p>A node whose distance is allowed is one. A nearer one needs a detour, and the start itself a real cycle. Every
 * long enough trail begins with one of the least length, so for those nodes it is enough to take each such beginning
 * and search on, breadth-first, without its relationships.
 */
final class ReachSearch implements Search {
    private final PathSearchSpec spec;
    private final Walk walk;
    private final Trails trails;
    private final Ball forward;
    private final Ball backward;

    ReachSearch(PathSearchSpec spec, Walk walk) {
        this.spec = spec;
        this.walk = walk;
        trails = new Trails(walk);
        forward = new Ball(walk, true);
        backward = new Ball(walk, false);
    }

    @Override
    public void run(int start, int target, Found found) {
        if (target == PathGraph.NONE) {
            toAnyEnd(start, found);
            return;
        }
        int distance = connect(start, target, spec.max());
        if (distance == Ball.UNREACHED || distance >= spec.min()) {
            walk.reads().distancesDecide(forward, backward);
            if (distance > 0) {
                found.end(target, distance, 1);
            }
        } else {
            searchDetours(start, IntHashSet.from(target), found);
        }
    }

    private void toAnyEnd(int start, Found found) {
        forward.reset(start);
        forward.growTo(spec.max());
        int near = 1;
        for (int i = 1; i < forward.size(); i++) {
            int distance = forward.distance(forward.node(i));
            if (distance < spec.min()) {
                near++;
            } else {
                found.end(forward.node(i), distance, 1);
            }
        }
        if (spec.min() == 0) {
            walk.reads().distancesDecide(forward, null);
        } else if (spec.min() == 1 && !spec.undirected()) {
            walk.reads().distancesDecide(forward, null);
            if (hasEdgeBack(start)) {
                found.end(start, 0, 1);
            }
        } else {
            IntHashSet undecided = new IntHashSet(near);
            for (int i = 0; i < near; i++) {
                undecided.add(forward.node(i));
            }
            searchDetours(start, undecided, found);
        }
    }

    private boolean hasEdgeBack(int start) {
        Adjacency in = walk.graph().in();
        for (int at = in.start(start); at < in.end(start); at++) {
            int distance = forward.distance(in.neighbour(at));
            if (distance != Ball.UNREACHED && distance < spec.max() && walk.allows(in.edge(at))) {
                return true;
            }
        }
        return false;
    }

    private void searchDetours(int start, IntHashSet undecided, Found found) {
        if (spec.min() > 1) {
            // Cheap, and it leaves few nodes for the searches below.
            trails.enumerate(
                    start, spec.min(), (to, length) -> length < spec.min() || undecided.contains(to), (end, edges) -> {
                        if (edges.size() == spec.min() && undecided.remove(end)) {
                            found.end(end, 0, 1);
                        }
                        return !undecided.isEmpty();
                    });
        }
        if (undecided.isEmpty() || (spec.min() > 1 && spec.min() == spec.max())) {
            return;
        }
        trails.enumerate(start, spec.min(), (to, length) -> true, (end, edges) -> {
            if (edges.size() == spec.min()) {
                decideFrom(end, undecided, found);
            }
            return !undecided.isEmpty();
        });
    }

    /** One search finds all that a beginning leads to, unless a search for each undecided node is the cheaper. */
    private void decideFrom(int end, IntHashSet undecided, Found found) {
        int limit = spec.max() - spec.min();
        forward.reset(end);
        if (forward.growWithin(limit, undecided.size())) {
            for (int i = 0; i < forward.size(); i++) {
                if (undecided.remove(forward.node(i))) {
                    found.end(forward.node(i), 0, 1);
                }
            }
            return;
        }
        for (int node : undecided.toArray()) {
            if (connect(end, node, limit) != Ball.UNREACHED) {
                undecided.remove(node);
                found.end(node, 0, 1);
            }
        }
    }

    private int connect(int from, int to, int limit) {
        forward.reset(from);
        backward.reset(to);
        return Ball.connect(forward, backward, limit, false);
    }
}
