package org.flinkcypher.operator.path;

import java.util.List;
import org.flinkcypher.operator.OperatorContext;

/** Runs the search that a spec asks for, one start row at a time. */
final class Searcher {
    private final PathSearchSpec spec;
    private final PathGraph graph;
    private final Walk walk;
    private final Search search;
    private final HeldResults held = new HeldResults();

    Searcher(PathSearchSpec spec, PathGraph graph, OperatorContext context, long stepLimit) {
        this.spec = spec;
        this.graph = graph;
        walk = new Walk(spec, graph, context, stepLimit);
        Automaton automaton = spec.automaton();
        search = automaton != null
                ? searchOf(automaton)
                : switch (spec.mode()) {
                    case TRAILS -> new TrailSearch(spec, walk);
                    case CHEAPEST -> new CheapestSearch(walk);
                    case REACHABLE -> new ReachSearch(spec, walk);
                    case SHORTEST, ALL_SHORTEST ->
                        spec.pair() == null && spec.whole() == null
                                ? new ShortestSearch(spec, walk)
                                : new DeepeningSearch(spec, walk);
                };
    }

    private Search searchOf(Automaton automaton) {
        Moves moves = new Moves(automaton, spec.startWidth(), walk);
        if (!automaton.selects()) {
            return new PatternSearch(moves, walk);
        }
        Search general = new SelectiveSearch(automaton, moves, walk);
        return automaton.isOneStep() ? new OneStepSearch(automaton, new ShortestSearch(spec, walk), general) : general;
    }

    /** Gives all rows of a start, or else throws an {@link org.flinkcypher.error.EvaluationException} and gives none. */
    void find(List<Object> start, long weight, TrailChoice choice, PathRows rows) {
        held.clear();
        run(start, false, choice, held);
        if (held.isComplete()) {
            begin(start, weight, choice, rows);
            held.passOn(rows);
        } else {
            replay(start, weight, choice, rows);
        }
    }

    /** Gives again the rows of a start whose footprint no change has touched. */
    void replay(List<Object> start, long weight, TrailChoice choice, PathRows rows) {
        begin(start, weight, choice, rows);
        run(start, true, choice, rows);
    }

    /** Takes back the rows of a start whose footprint no change has touched. */
    void withdraw(Start start, TrailChoice choice, PathRows rows) {
        HeldResults kept = start.results();
        if (kept == null) {
            replay(start.row(), -start.weight(), choice, rows);
        } else {
            begin(start.row(), -start.weight(), choice, rows);
            start.setResults(kept.passOn(rows, edges -> choice.includes(edges, edges.size(), graph)));
        }
    }

    /** Keeps the results of a start that has just been searched, if they take no more room than its footprint. */
    void keepResults(SearchFootprint footprint, TrailChoice choice) {
        // Some of them can be withdrawn only if they name their edges.
        boolean canKeep = spec.mode() != PathSearchSpec.Mode.TRAILS || (spec.needsPath() && spec.automaton() == null);
        Start start = footprint.start();
        HeldResults standing = choice.takesOne() ? start.results() : new HeldResults();
        start.setResults(canKeep && standing != null ? held.copyIfAtMost(footprint.size(), standing) : null);
    }

    /** The footprint of the last search, which was for this start. */
    SearchFootprint footprint(Start start) {
        if (start.row().get(0) instanceof Long id && graph.node(id) == PathGraph.NONE) {
            return new SearchFootprint(start, new long[] {id}, SearchFootprint.NO_NODES, null, null);
        } else if (spec.hasTarget() && start.row().get(1) instanceof Long id && graph.node(id) == PathGraph.NONE) {
            return new SearchFootprint(start, SearchFootprint.NO_NODES, new long[] {id}, null, null);
        }
        return walk.reads().footprint(start);
    }

    private void begin(List<Object> start, long weight, TrailChoice choice, PathRows rows) {
        rows.begin(start, weight);
        if (spec.min() == 0
                && spec.automaton() == null
                && !choice.takesOne()
                && start.get(0) instanceof Long id
                && (!spec.hasTarget() || id.equals(start.get(1)))) {
            rows.emptyPath();
        }
    }

    private void run(List<Object> start, boolean replay, TrailChoice choice, Search.Found found) {
        search.choose(choice);
        walk.begin(start, replay);
        int from = node(start, 0);
        int to = spec.hasTarget() ? node(start, 1) : PathGraph.NONE;
        boolean haveEdges = from != PathGraph.NONE && (to != PathGraph.NONE || !spec.hasTarget());
        // An automaton decides for itself whether it matches the path of no edges.
        if ((haveEdges || (spec.automaton() != null && from == PathGraph.NONE)) && spec.min() <= spec.max()) {
            search.run(from, to, found);
        }
    }

    private int node(List<Object> start, int column) {
        return start.get(column) instanceof Long id ? graph.node(id) : PathGraph.NONE;
    }
}
