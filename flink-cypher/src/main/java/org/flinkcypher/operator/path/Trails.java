package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntStack;

/** A depth-first enumeration of trails on a stack of its own, so that their length has no limit. */
final class Trails {
    private final Walk walk;
    private final IntStack path = new IntStack();
    private final IntStack nextIndexes = new IntStack();

    /** Decides whether an edge may bring a trail to a node at a length. */
    interface Guide {
        boolean admits(int to, int length);
    }

    /** Is shown each trail, whose relationships are then in use, and says whether to go on searching. */
    interface Visitor {
        boolean visit(int end, IntArrayList edges);
    }

    Trails(Walk walk) {
        this.walk = walk;
    }

    /** Visits the trails of one to {@code max} edges. */
    void enumerate(int start, int max, Guide guide, Visitor visitor) {
        PathGraph graph = walk.graph();
        Adjacency out = graph.out();
        walk.startEnumerating();
        path.elementsCount = 0;
        nextIndexes.elementsCount = 0;
        int node = start;
        int index = enter(node, max);
        while (index < out.end(node) || !path.isEmpty()) {
            if (index == out.end(node)) {
                int edge = path.pop();
                walk.used().remove(graph.relationshipId(edge));
                node = graph.source(edge);
                index = nextIndexes.pop();
                continue;
            }
            int next = out.neighbour(index);
            int edge = out.edge(index++);
            if (guide.admits(next, path.size() + 1)
                    && walk.allows(edge)
                    && (path.isEmpty() || walk.allowsAfter(path.peek(), edge))) {
                path.push(edge);
                nextIndexes.push(index);
                walk.used().add(graph.relationshipId(edge));
                if (!visitor.visit(next, path)) {
                    break;
                }
                node = next;
                index = enter(node, max);
            }
        }
        while (!path.isEmpty()) {
            walk.used().remove(graph.relationshipId(path.pop()));
        }
    }

    /** The index of the first edge to try from the end of the trail. */
    private int enter(int node, int max) {
        Adjacency out = walk.graph().out();
        if (path.size() >= max) {
            return out.end(node);
        }
        walk.reads().edgesOf(node, true);
        walk.spend(out.degree(node));
        return out.start(node);
    }
}
