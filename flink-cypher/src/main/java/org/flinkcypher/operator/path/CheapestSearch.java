package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Dijkstra's search, from both ends. Each side in turn settles its nearest node, and ties go by ids, so the graph alone
 * decides which of several cheapest paths is found.
 */
final class CheapestSearch implements Search {
    private static final Comparator<Label> NEAREST_FIRST = Comparator.comparingDouble(Label::cost)
            .thenComparingInt(Label::hops)
            .thenComparingLong(Label::nodeId)
            .thenComparingLong(Label::relationshipId);

    private final Walk walk;
    private final PathGraph graph;

    /** A way to a node, whose last edge leads from the {@code previous} way's. */
    private record Label(
            int node,
            long nodeId,
            double cost,
            int hops,
            int edge,
            long relationshipId,
            @Nullable Label previous) {}

    /** A way from the start and one to the target, which end at the same node. */
    private record Meeting(Label forward, Label backward) {
        static final Comparator<Meeting> CHEAPEST_FIRST = Comparator.comparingDouble(Meeting::cost)
                .thenComparingInt(meeting -> meeting.forward.hops() + meeting.backward.hops())
                .thenComparing(Meeting::forward, NEAREST_FIRST)
                .thenComparing(Meeting::backward, NEAREST_FIRST);

        double cost() {
            return forward.cost() + backward.cost();
        }
    }

    CheapestSearch(Walk walk) {
        this.walk = walk;
        graph = walk.graph();
    }

    @Override
    public void run(int start, int target, Found found) {
        Frontier forward = new Frontier(start, true);
        Frontier backward = new Frontier(target, false);
        Meeting best = null;
        while (start != target
                && !forward.open.isEmpty()
                && !backward.open.isEmpty()
                && (best == null
                        || forward.open.first().cost() + backward.open.first().cost() < best.cost())) {
            boolean forwards = forward.edgesRead <= backward.edgesRead;
            for (Label reached : (forwards ? forward : backward).settleNearest()) {
                Label other = (forwards ? backward : forward).best.get(reached.node());
                Meeting meeting =
                        other == null ? null : forwards ? new Meeting(reached, other) : new Meeting(other, reached);
                best = meeting != null && (best == null || Meeting.CHEAPEST_FIRST.compare(meeting, best) < 0)
                        ? meeting
                        : best;
            }
        }
        if (best != null) {
            found.path(edgesOf(best));
        }
    }

    private static IntArrayList edgesOf(Meeting meeting) {
        IntArrayList edges = new IntArrayList();
        for (Label way = meeting.forward(); way.previous() != null; way = way.previous()) {
            edges.add(way.edge());
        }
        edges.reverse();
        for (Label way = meeting.backward(); way.previous() != null; way = way.previous()) {
            edges.add(way.edge());
        }
        return edges;
    }

    private final class Frontier {
        final IntObjectHashMap<Label> best = new IntObjectHashMap<>();
        final NavigableSet<Label> open = new TreeSet<>(NEAREST_FIRST);
        long edgesRead;
        private final boolean forwards;

        Frontier(int centre, boolean forwards) {
            this.forwards = forwards;
            offer(new Label(centre, graph.nodeId(centre), 0, 0, PathGraph.NONE, 0, null));
        }

        /** Gives the ways that it has improved. */
        List<Label> settleNearest() {
            Label nearest = Objects.requireNonNull(open.pollFirst());
            Adjacency edges = forwards ? graph.out() : graph.in();
            walk.reads().edgesOf(nearest.node(), forwards);
            walk.spend(edges.degree(nearest.node()));
            edgesRead += 1 + edges.degree(nearest.node());
            List<Label> improved = new ArrayList<>();
            for (int at = edges.start(nearest.node()); at < edges.end(nearest.node()); at++) {
                int edge = edges.edge(at);
                Label way = new Label(
                        edges.neighbour(at),
                        graph.nodeId(edges.neighbour(at)),
                        nearest.cost() + walk.weight(edge),
                        nearest.hops() + 1,
                        edge,
                        graph.relationshipId(edge),
                        nearest);
                if (offer(way)) {
                    improved.add(way);
                }
            }
            return improved;
        }

        private boolean offer(Label way) {
            Label known = best.get(way.node());
            if (known != null && NEAREST_FIRST.compare(way, known) >= 0) {
                return false;
            }
            if (known != null) {
                open.remove(known);
            }
            best.put(way.node(), way);
            return open.add(way);
        }
    }
}
