package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the paths from each start row current. With A the starts that change, or whose {@link SearchFootprint} holds a
 * changed edge:
 *
 * <pre>
 * dOut = search(A after, edges after) - search(A before, edges before)
 * </pre>
 *
 * Few results are kept, and many are found again before the edges change. Of trails, only those that take a changed edge are
 * replaced. The first search that fails ends the
 * snapshot's work, so that many runaway starts cost no more than one; the next snapshot takes the error back and goes
 * on from there.
 *
 * <p>State, in plain memory and rebuilt after a restore: the edges, the start rows and their footprints.
 */
final class PathSearchOperator implements Operator {
    private final OperatorContext context;
    private final PathGraph graph;
    private final Searcher searcher;
    private final boolean findsTrails;
    private final Netting startChanges;
    private final List<Batch> edgeChanges = new ArrayList<>();
    private final Netting difference;
    private final PathRows direct;
    private final PathRows netted;

    private final Map<List<Object>, Start> starts = new HashMap<>();
    private final FootprintIndex footprints = new FootprintIndex();
    private Set<Start> unsearched = new LinkedHashSet<>();
    private @Nullable Failure failure;

    private record Failure(EvaluationException error, List<Object> start) {}

    PathSearchOperator(PathSearchSpec spec, OperatorContext context, PathGraph graph, long stepLimit) {
        this.context = context;
        this.graph = graph;
        searcher = new Searcher(spec, graph, context, stepLimit);
        findsTrails = spec.mode() == PathSearchSpec.Mode.TRAILS;
        startChanges = new Netting(spec.startWidth());
        difference = new Netting(spec.outputWidth());
        direct = new PathRows(spec, graph, context::emit);
        netted = new PathRows(spec, graph, difference::add);
    }

    @Override
    public void accept(int port, Batch changes) {
        if (port == PathSearchSpec.STARTS) {
            startChanges.add(changes);
        } else {
            edgeChanges.add(changes);
        }
    }

    @Override
    public void endSnapshot() {
        if (failure != null) {
            context.fail(failure.error(), failure.start(), -1);
            failure = null;
        }
        List<Batch> edges = PathGraph.net(edgeChanges);
        if (context.hasLaterChanges()) {
            startChanges.drain(this::changeStarts);
        }
        TrailChoice replaced = findsTrails && !starts.isEmpty() ? taking(edges) : TrailChoice.ALL;
        Set<Start> affected = withdrawAffected(edges, replaced);
        if (!edges.isEmpty()) {
            graph.apply(edges);
        }
        edgeChanges.clear();
        if (context.hasLaterChanges()) {
            unsearched = searchAndRemember(unsearched, TrailChoice.ALL, direct);
            postpone(searchAndRemember(affected, replaced, netted), replaced, edges);
            footprints.compactIfWorthwhile(starts.values());
        } else {
            startChanges.drain(this::searchOnce);
        }
        direct.flush();
        netted.flush();
        difference.drain(context::emit);
    }

    private static TrailChoice taking(List<Batch> edges) {
        LongHashSet ids = new LongHashSet();
        edges.forEach(batch -> IntStream.range(0, batch.size())
                .forEach(row -> ids.add(batch.column(PathGraph.ID).bits(row))));
        return new TrailChoice(ids, true);
    }

    private Set<Start> withdrawAffected(List<Batch> edges, TrailChoice replaced) {
        Set<Start> affected = new LinkedHashSet<>();
        for (Batch batch : starts.isEmpty() ? List.<Batch>of() : edges) {
            long[] from = batch.column(PathGraph.FROM).bits();
            long[] to = batch.column(PathGraph.TO).bits();
            for (int row = 0; row < batch.size(); row++) {
                footprints.forEachAffected(from[row], to[row], footprint -> {
                    withdraw(footprint, replaced, netted);
                    affected.add(footprint.start());
                });
            }
        }
        return affected;
    }

    /** A start that waits for a later snapshot has no rows, so those that were left standing go too. */
    private void postpone(Set<Start> waiting, TrailChoice replaced, List<Batch> edges) {
        if (replaced.takesOne() && !waiting.isEmpty()) {
            graph.apply(edges.stream().map(Batch::negated).toList());
            waiting.forEach(start -> searcher.replay(start.row(), -start.weight(), replaced.others(), netted));
            graph.apply(edges);
            // The new edges now have other numbers than those by which kept results name them.
            starts.values().forEach(start -> start.setResults(null));
        }
        unsearched.addAll(waiting);
    }

    private void changeStarts(Batch changes) {
        for (int row = 0; row < changes.size(); row++) {
            Start start = starts.computeIfAbsent(changes.row(row), Start::new);
            SearchFootprint footprint = start.footprint();
            if (footprint != null) {
                withdraw(footprint, TrailChoice.ALL, direct);
            }
            start.addWeight(changes.weight(row));
            if (start.weight() == 0) {
                starts.remove(start.row());
                unsearched.remove(start);
            } else {
                unsearched.add(start);
            }
        }
    }

    private void withdraw(SearchFootprint footprint, TrailChoice choice, PathRows rows) {
        searcher.withdraw(footprint.start(), choice, rows);
        footprints.remove(footprint);
    }

    /** Gives the starts that a failure has left unsearched. */
    private Set<Start> searchAndRemember(Set<Start> wanted, TrailChoice choice, PathRows rows) {
        Set<Start> postponed = new LinkedHashSet<>();
        for (Start start : wanted) {
            if (search(start.row(), start.weight(), choice, rows)) {
                SearchFootprint footprint = searcher.footprint(start);
                footprints.add(footprint);
                searcher.keepResults(footprint, choice);
            } else {
                postponed.add(start);
            }
        }
        return postponed;
    }

    private void searchOnce(Batch rows) {
        for (int row = 0; row < rows.size(); row++) {
            search(rows.row(row), rows.weight(row), TrailChoice.ALL, direct);
        }
    }

    private boolean search(List<Object> start, long weight, TrailChoice choice, PathRows rows) {
        if (failure == null) {
            try {
                searcher.find(start, weight, choice, rows);
            } catch (EvaluationException error) {
                failure = new Failure(error, start);
                context.fail(error, start, 1);
            }
        }
        return failure == null;
    }
}
