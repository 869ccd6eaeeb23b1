package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayDeque;
import java.util.Deque;
import org.flinkcypher.operator.path.Moves.Partial;

/** Lists every match of an automaton, depth first. */
final class PatternSearch implements Search {
    private final Walk walk;
    private final Moves moves;
    private TrailChoice choice = TrailChoice.ALL;

    PatternSearch(Moves moves, Walk walk) {
        this.moves = moves;
        this.walk = walk;
    }

    @Override
    public void choose(TrailChoice wanted) {
        choice = wanted;
    }

    @Override
    public void run(int start, int target, Found found) {
        Adjacency out = walk.graph().out();
        walk.startEnumerating();
        Deque<Partial> open = new ArrayDeque<>(moves.begin(moves.start(start)));
        while (!open.isEmpty()) {
            Partial partial = open.pop();
            int node = partial.place().node();
            if (partial.step() == Moves.END) {
                IntArrayList match = walk.mayEndAt(partial.place().id()) ? moves.accepted(partial) : null;
                if (match != null && choice.includes(match, partial.length(), walk.graph())) {
                    found.path(match);
                }
            } else if (node != PathGraph.NONE) {
                walk.reads().edgesOf(node, true);
                for (int at = out.start(node); at < out.end(node); at++) {
                    moves.take(partial, out.edge(at), moves.targetOf(out.edge(at)))
                            .forEach(open::push);
                }
            }
        }
    }
}
