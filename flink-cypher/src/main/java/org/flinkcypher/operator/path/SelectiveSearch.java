package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.flinkcypher.function.Limits;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.operator.path.Moves.Partial;
import org.flinkcypher.operator.path.Moves.Place;

/**
 * Finds the shortest matches of an automaton to each end. They grow from the end back to the start, best first by the bounds of
 * {@link WaysBack}, so a shortest one takes no wrong turn. One that must make a detour is first asked how long that is without
 * the relationships it has used: otherwise it would try every trail behind a bridge that it has crossed.
 */
final class SelectiveSearch implements Search {
    private static final int MOST_CANDIDATES = 1_000_000;

    private final Automaton automaton;
    private final Moves moves;
    private final Walk walk;

    /**
     * A partial match with the next edge that it might take. The one after that is offered only when this one has been tried.
     *
     * @param floor what is known of its final length, whichever edge it takes
     */
    private record Candidate(Partial partial, List<WaysBack.Way> ways, int way, int floor) {
        int bound() {
            return isComplete()
                    ? partial.length()
                    : Math.max(floor, partial.length() + 1 + ways.get(way).arrival().distance);
        }

        boolean isComplete() {
            return partial.step() == Moves.END;
        }
    }

    SelectiveSearch(Automaton automaton, Moves moves, Walk walk) {
        this.automaton = automaton;
        this.moves = moves;
        this.walk = walk;
    }

    @Override
    public void run(int start, int target, Found found) {
        Place origin = moves.start(start);
        WaysBack ways = new WaysBack(moves, walk, origin, automaton.maxLength());
        walk.startEnumerating();
        for (Place end : ways.ends()) {
            if (walk.mayEndAt(end.id())) {
                new ToOneEnd(origin, ways).search(end, found);
            }
        }
    }

    /** The steps and relationships that a candidate has taken or is about to. They decide among paths of one length. */
    private long[] course(Candidate candidate) {
        Partial part = candidate.partial();
        long[] course = new long[2 * part.length() + (candidate.isComplete() ? 0 : 2)];
        if (!candidate.isComplete()) {
            course[course.length - 2] = part.step();
            course[course.length - 1] = candidate.ways().get(candidate.way()).relationship();
        }
        for (; part.previous() != null; part = part.previous()) {
            course[2 * part.length() - 2] = part.previous().step();
            course[2 * part.length() - 1] = walk.graph().relationshipId(part.edge());
        }
        return course;
    }

    private final class ToOneEnd {
        private final Place origin;
        private final WaysBack ways;
        private final Queue<Candidate> open = new PriorityQueue<>(
                Comparator.comparingInt(Candidate::bound).thenComparing(SelectiveSearch.this::course, Arrays::compare));

        ToOneEnd(Place origin, WaysBack ways) {
            this.origin = origin;
            this.ways = ways;
        }

        void search(Place end, Found found) {
            moves.begin(end).forEach(partial -> offer(partial, 0, false));
            int direct = open.isEmpty() ? 0 : open.element().bound();
            boolean byGroups = automaton.selection() == Clause.Selection.Kind.GROUPS;
            long wanted = automaton.count();
            int lastLength = -1;
            while (!open.isEmpty() && (wanted > 0 || (byGroups && open.element().bound() == lastLength))) {
                Candidate best = open.remove();
                if (!best.isComplete()) {
                    advance(best, best.bound() > direct);
                    continue;
                }
                IntArrayList match = moves.accepted(best.partial());
                if (match != null) {
                    found.path(match);
                    wanted -= byGroups && best.bound() == lastLength ? 0 : 1;
                    lastLength = best.bound();
                }
            }
        }

        private void advance(Candidate candidate, boolean isDetour) {
            if (candidate.way() + 1 < candidate.ways().size()) {
                add(new Candidate(candidate.partial(), candidate.ways(), candidate.way() + 1, candidate.floor()));
            }
            WaysBack.Way way = candidate.ways().get(candidate.way());
            moves.take(candidate.partial(), way.edge(), way.arrival().place)
                    .forEach(partial -> offer(partial, candidate.bound(), isDetour));
        }

        private void offer(Partial partial, int floor, boolean isDetour) {
            if (partial.step() == Moves.END) {
                if (partial.place().id() == origin.id()) {
                    add(new Candidate(partial, List.of(), 0, floor));
                }
                return;
            }
            int left = ways.from(partial).isEmpty() ? WaysBack.NO_WAY : isDetour ? ways.distanceAvoiding(partial) : 0;
            if (left != WaysBack.NO_WAY) {
                add(new Candidate(partial, ways.from(partial), 0, Math.max(floor, partial.length() + left)));
            }
        }

        private void add(Candidate candidate) {
            if (open.size() == MOST_CANDIDATES) {
                throw Limits.exceeded(
                        "A search for shortest paths would keep more than %,d unfinished ones", MOST_CANDIDATES);
            }
            if (candidate.bound() <= automaton.maxLength()) {
                open.add(candidate);
            }
        }
    }
}
