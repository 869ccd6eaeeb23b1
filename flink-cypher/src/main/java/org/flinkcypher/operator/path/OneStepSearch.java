package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;

/** For an automaton that repeats one step: a search from both sides where both ends are given. */
record OneStepSearch(Automaton automaton, ShortestSearch betweenTwo, Search general) implements Search {
    @Override
    public void run(int start, int target, Found found) {
        if ((start == target && !automaton.wantsOneCycle()) || start == PathGraph.NONE || target == PathGraph.NONE) {
            general.run(start, target, found);
            return;
        }
        Found withCount = new Found() {
            @Override
            public void path(IntArrayList edges) {
                IntArrayList match = new IntArrayList(edges);
                match.add(edges.size());
                found.path(match);
            }

            @Override
            public void end(int node, int length, long paths) {
                found.end(node, length, paths);
            }
        };
        if (start == target) {
            betweenTwo.around(start, withCount);
        } else {
            betweenTwo.run(start, target, withCount);
        }
    }
}
