package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.IntCursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.flinkcypher.operator.path.Moves.Partial;
import org.flinkcypher.operator.path.Moves.Place;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first search from the start over pairs of a node and a step of an automaton. It heeds only local conditions, and lets
 * relationships repeat, so its distances are lower bounds for a match that grows from its end back to the start.
 */
final class WaysBack {
    static final int NO_WAY = Integer.MAX_VALUE;

    private final Moves moves;
    private final Walk walk;
    private final PathGraph graph;

    /** By node and step. */
    private final LongObjectHashMap<Departure> departures = new LongObjectHashMap<>();

    private final LongObjectHashMap<Arrival> arrivals = new LongObjectHashMap<>();
    private final Queue<Arrival> queue = new ArrayDeque<>();

    /** The nodes at which a match may end, by id. */
    private final Map<Long, Place> ends = new LinkedHashMap<>();

    /** Having just taken a step to a node, with so many left. It is compared by identity. */
    static final class Arrival {
        final Place place;
        final int step;
        final int distance;
        private final List<Departure> onward = new ArrayList<>(1);

        Arrival(Place place, int step, int distance) {
            this.place = place;
            this.step = step;
            this.distance = distance;
        }
    }

    record Way(int edge, long relationship, Arrival arrival) {}

    /** Being ready for a step at a node. */
    private static final class Departure {
        final List<Way> ways = new ArrayList<>(1);
        boolean isSorted;
    }

    WaysBack(Moves moves, Walk walk, Place start, int maxLength) {
        this.moves = moves;
        this.walk = walk;
        graph = walk.graph();
        arrive(start, Moves.END, null, 0);
        while (!queue.isEmpty() && queue.element().distance < maxLength && start.node() != PathGraph.NONE) {
            spread(queue.remove());
        }
    }

    Collection<Place> ends() {
        return ends.values();
    }

    /** The edges that a partial match can take next: the nearest to the start first, and then by id. */
    List<Way> from(Partial partial) {
        Departure departure = departures.get(key(partial.place(), partial.step()));
        if (departure == null) {
            return List.of();
        }
        if (!departure.isSorted) {
            departure.ways.sort(
                    Comparator.<Way>comparingInt(way -> way.arrival().distance).thenComparingLong(Way::relationship));
            departure.isSorted = true;
        }
        return departure.ways;
    }

    /** How many more edges a partial match needs at least, without those that it has used. */
    int distanceAvoiding(Partial partial) {
        record Open(Arrival arrival, int length) {}
        Queue<Open> open =
                new PriorityQueue<>(Comparator.<Open>comparingInt(one -> one.length() + one.arrival().distance)
                        .thenComparingInt(one -> -one.length()));
        ObjIntConsumer<List<Way>> offer = (ways, length) -> {
            walk.spend(ways.size());
            ways.stream()
                    .filter(way -> moves.isNew(partial, way.edge(), way.arrival().place))
                    .forEach(way -> open.add(new Open(way.arrival(), length)));
        };
        offer.accept(from(partial), 1);
        Set<Arrival> seen = new HashSet<>();
        while (!open.isEmpty() && open.element().arrival().distance > 0) {
            Open nearest = open.remove();
            if (seen.add(nearest.arrival())) {
                nearest.arrival().onward.forEach(departure -> offer.accept(departure.ways, nearest.length() + 1));
            }
        }
        return open.isEmpty() ? NO_WAY : open.element().length();
    }

    private void spread(Arrival arrival) {
        Adjacency out = graph.out();
        int node = arrival.place.node();
        walk.reads().edgesOf(node, true);
        walk.spend(out.degree(node));
        for (int at = out.start(node); at < out.end(node); at++) {
            int edge = out.edge(at);
            Place far = moves.targetOf(edge);
            if (moves.fits(arrival.step, far, edge, arrival.place)) {
                Departure departure = departures.get(key(far, arrival.step));
                if (departure == null) {
                    departure = new Departure();
                    departures.put(key(far, arrival.step), departure);
                    arrive(far, arrival.step, departure, arrival.distance + 1);
                }
                departure.ways.add(new Way(edge, graph.relationshipId(edge), arrival));
            }
        }
    }

    /** Notes the steps that can lead to a node before the given one. */
    private void arrive(Place place, int next, @Nullable Departure departure, int distance) {
        for (IntCursor step : moves.before(next, place)) {
            if (step.value == Moves.END) {
                ends.putIfAbsent(place.id(), place);
                continue;
            }
            Arrival arrival = arrivals.get(key(place, step.value));
            if (arrival == null) {
                arrival = new Arrival(place, step.value, distance);
                arrivals.put(key(place, step.value), arrival);
                queue.add(arrival);
            }
            if (departure != null) {
                arrival.onward.add(departure);
            }
        }
    }

    private long key(Place place, int step) {
        return (long) place.node() * moves.stepCount() + step;
    }
}
