package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.stream.IntStream;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;

/** Finds shortest paths breadth-first: from the start to every node, or from both sides to a target. */
final class ShortestSearch implements Search {
    private final PathSearchSpec spec;
    private final boolean findsAll;
    private final Walk walk;
    private final PathGraph graph;
    private final Adjacency out;
    private final Trails trails;
    private final Ball forward;
    private final Ball backward;

    ShortestSearch(PathSearchSpec spec, Walk walk) {
        this.spec = spec;
        this.walk = walk;
        findsAll = spec.mode() == PathSearchSpec.Mode.ALL_SHORTEST;
        graph = walk.graph();
        out = graph.out();
        trails = new Trails(walk);
        forward = new Ball(walk, true);
        backward = new Ball(walk, false);
    }

    @Override
    public void run(int start, int target, Found found) {
        forward.reset(start);
        if (target == PathGraph.NONE) {
            toEveryEnd(start, found);
        } else if (target != start) {
            toTarget(start, target, found);
        }
    }

    /** One shortest cycle. The edges must be directed, or it would go back along the one that it took. */
    void around(int start, Found found) {
        forward.reset(start);
        backward.reset(start);
        forward.grow(null, false);
        boolean hasLoop = IntStream.range(out.start(start), out.end(start)).anyMatch(at -> leadsToTarget(at, 0));
        int length = hasLoop ? 1 : Ball.close(forward, backward, spec.max());
        walk.reads().distancesDecide(forward, backward);
        if (length != Ball.UNREACHED) {
            extendBackward(length);
            found.path(leastPathToTarget(start, length));
        }
    }

    private void toEveryEnd(int start, Found found) {
        forward.growTo(spec.max());
        walk.reads().distancesDecide(forward, null);
        if (!spec.needsPath()) {
            IntLongHashMap paths = findsAll ? countPaths(start) : null;
            for (int i = 1; i < forward.size(); i++) {
                int end = forward.node(i);
                found.end(end, forward.distance(end), paths == null ? 1 : paths.get(end));
            }
        } else if (findsAll) {
            trails.enumerate(start, spec.max(), (to, length) -> forward.distance(to) == length, (end, edges) -> {
                found.path(edges);
                return true;
            });
        } else {
            leastPaths(start, found);
        }
    }

    private IntLongHashMap countPaths(int start) {
        IntLongHashMap paths = new IntLongHashMap(forward.size());
        paths.put(start, 1);
        for (int i = 0; i < forward.size(); i++) {
            int node = forward.node(i);
            for (int at = out.start(node); at < out.end(node); at++) {
                if (forward.distance(out.neighbour(at)) == forward.distance(node) + 1 && walk.allows(out.edge(at))) {
                    addPaths(paths, out.neighbour(at), paths.get(node));
                }
            }
        }
        return paths;
    }

    private static void addPaths(IntLongHashMap paths, int node, long count) {
        if (paths.addTo(node, count) < 0) {
            throw new EvaluationException(
                    ErrorCode.VALUE_OUT_OF_RANGE, "allShortestPaths finds more paths than an integer can count");
        }
    }

    /** Visiting nodes in the order of their least paths, and edges by id, reaches each node first by its least path. */
    private void leastPaths(int start, Found found) {
        IntIntHashMap lastEdges = new IntIntHashMap(forward.size());
        IntArrayList queue = IntArrayList.from(start);
        IntArrayList candidates = new IntArrayList();
        IntArrayList path = new IntArrayList();
        for (int i = 0; i < queue.size(); i++) {
            int node = queue.get(i);
            int length = forward.distance(node) + 1;
            candidates.elementsCount = 0;
            for (int at = out.start(node); at < out.end(node); at++) {
                int next = out.neighbour(at);
                if (forward.distance(next) == length && !lastEdges.containsKey(next) && walk.allows(out.edge(at))) {
                    candidates.add(out.edge(at));
                }
            }
            for (int edge : IndirectSort.mergesort(candidates.toArray(), this::compareIds)) {
                if (lastEdges.putIfAbsent(graph.target(edge), edge)) {
                    queue.add(graph.target(edge));
                    path.resize(length);
                    for (int step = length - 1, at = graph.target(edge); step >= 0; step--) {
                        path.set(step, lastEdges.get(at));
                        at = graph.source(path.get(step));
                    }
                    found.path(path);
                }
            }
        }
    }

    private int compareIds(int edge, int other) {
        return Long.compare(graph.relationshipId(edge), graph.relationshipId(other));
    }

    private void toTarget(int start, int target, Found found) {
        boolean lengthOnly = !findsAll && !spec.needsPath();
        backward.reset(target);
        int length = Ball.connect(forward, backward, spec.max(), !lengthOnly);
        walk.reads().distancesDecide(forward, backward);
        if (length == Ball.UNREACHED) {
            return;
        } else if (lengthOnly) {
            found.end(target, length, 1);
            return;
        }
        extendBackward(length);
        if (!spec.needsPath()) {
            found.end(target, length, countPathsToTarget(start, target));
        } else if (findsAll) {
            trails.enumerate(start, length, (to, steps) -> backward.distance(to) == length - steps, (end, edges) -> {
                if (end == target) {
                    found.path(edges);
                }
                return true;
            });
        } else {
            found.path(leastPathToTarget(start, length));
        }
    }

    /** Gives every node that lies on a shortest path its distance to the target. */
    private void extendBackward(int length) {
        Adjacency in = graph.in();
        for (int i = backward.frontier(); i < backward.size(); i++) {
            int node = backward.node(i);
            int before = forward.distance(node) - 1;
            for (int at = in.start(node); before >= 0 && at < in.end(node); at++) {
                int previous = in.neighbour(at);
                if (forward.distance(previous) == before
                        && backward.distance(previous) == Ball.UNREACHED
                        && walk.allows(in.edge(at))) {
                    backward.label(previous, length - before);
                }
            }
        }
    }

    private boolean leadsToTarget(int at, int stepsLeft) {
        return backward.distance(out.neighbour(at)) == stepsLeft && walk.allows(out.edge(at));
    }

    private long countPathsToTarget(int start, int target) {
        IntLongHashMap paths = new IntLongHashMap();
        paths.put(start, 1);
        IntArrayList queue = IntArrayList.from(start);
        for (int i = 0; queue.get(i) != target; i++) {
            int node = queue.get(i);
            for (int at = out.start(node); at < out.end(node); at++) {
                if (leadsToTarget(at, backward.distance(node) - 1)) {
                    if (!paths.containsKey(out.neighbour(at))) {
                        queue.add(out.neighbour(at));
                    }
                    addPaths(paths, out.neighbour(at), paths.get(node));
                }
            }
        }
        return paths.get(target);
    }

    private IntArrayList leastPathToTarget(int start, int length) {
        IntArrayList path = new IntArrayList(length);
        for (int node = start; path.size() < length; ) {
            int least = PathGraph.NONE;
            for (int at = out.start(node); at < out.end(node); at++) {
                if (leadsToTarget(at, length - path.size() - 1)
                        && (least == PathGraph.NONE || compareIds(out.edge(at), least) < 0)) {
                    least = out.edge(at);
                }
            }
            path.add(least);
            node = graph.target(least);
        }
        return path;
    }
}
