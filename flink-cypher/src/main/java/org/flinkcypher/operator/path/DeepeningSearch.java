package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.IntObjectCursor;

/**
 * Finds shortest paths under a condition on consecutive relationships or on the whole path. Such a path need not begin
 * with a shortest one, so trails are enumerated one length after another, leaving out those too far from the target.
 */
final class DeepeningSearch implements Search {
    private final PathSearchSpec spec;
    private final Walk walk;
    private final Trails trails;
    private final Ball reachable;
    private final Ball aroundTarget;

    /** Whether the last length may have cut a trail short. */
    private boolean anyTrail;

    DeepeningSearch(PathSearchSpec spec, Walk walk) {
        this.spec = spec;
        this.walk = walk;
        trails = new Trails(walk);
        reachable = new Ball(walk, true);
        aroundTarget = new Ball(walk, false);
    }

    @Override
    public void run(int start, int target, Found found) {
        IntHashSet open = ends(start, target);
        anyTrail = true;
        for (int length = 1; length <= spec.max() && anyTrail && !open.isEmpty(); length++) {
            if (target != PathGraph.NONE) {
                aroundTarget.growTo(length - 1);
            }
            for (IntObjectCursor<IntArrayList> least : searchLength(start, target, length, open, found)) {
                open.remove(least.key);
                if (spec.mode() == PathSearchSpec.Mode.SHORTEST) {
                    found.path(least.value);
                }
            }
        }
    }

    /** The nodes that can be reached at all. With a target, no more of the graph is read than tells that. */
    private IntHashSet ends(int start, int target) {
        IntHashSet ends = new IntHashSet();
        reachable.reset(start);
        if (target == PathGraph.NONE) {
            reachable.growTo(spec.max());
            for (int i = 1; i < reachable.size(); i++) {
                ends.add(reachable.node(i));
            }
            return ends;
        }
        aroundTarget.reset(target);
        if (Ball.connect(reachable, aroundTarget, spec.max(), false) > 0) {
            ends.add(target);
        }
        aroundTarget.reset(target);
        return ends;
    }

    /** The least trail of a length to each open end. */
    private IntObjectHashMap<IntArrayList> searchLength(
            int start, int target, int length, IntHashSet open, Found found) {
        IntObjectHashMap<IntArrayList> least = new IntObjectHashMap<>();
        anyTrail = false;
        Trails.Guide guide = (to, steps) -> target == PathGraph.NONE || mayArrive(to, length - steps);
        trails.enumerate(start, length, guide, (end, edges) -> {
            anyTrail |= edges.size() == length;
            if (edges.size() == length && open.contains(end) && walk.accepts(edges)) {
                if (spec.mode() == PathSearchSpec.Mode.ALL_SHORTEST) {
                    found.path(edges);
                }
                if (!least.containsKey(end) || precedes(edges, least.get(end))) {
                    least.put(end, new IntArrayList(edges));
                }
            }
            return true;
        });
        return least;
    }

    private boolean mayArrive(int node, int stepsLeft) {
        int distance = aroundTarget.distance(node);
        anyTrail |= distance == Ball.UNREACHED ? !aroundTarget.isComplete() : distance > stepsLeft;
        return distance != Ball.UNREACHED && distance <= stepsLeft;
    }

    private boolean precedes(IntArrayList path, IntArrayList other) {
        int step = 0;
        while (path.get(step) == other.get(step)) {
            step++;
        }
        return walk.graph().relationshipId(path.get(step)) < walk.graph().relationshipId(other.get(step));
    }
}
