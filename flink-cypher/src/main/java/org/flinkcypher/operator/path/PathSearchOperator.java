package org.flinkcypher.operator.path;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.state.column.Batch;
import org.flinkcypher.state.column.Netting;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the paths from each start row current. With A the starts that change, or whose {@link Footprint} holds a
 * changed edge:
 *
 * <pre>
 * dOut = search(A after, edges after) - search(A before, edges before)
 * </pre>
 *
 * Results are not stored: the old ones are found again before the edges change. The first search that fails ends the
 * snapshot's work, so that many runaway starts cost no more than one; the next snapshot takes the error back and goes
 * on from there.
 *
 * <p>State, in plain memory and rebuilt after a restore: the edges, the start rows and their footprints.
 */
final class PathSearchOperator implements Operator {
    private final OperatorContext context;
    private final PathGraph graph;
    private final Searcher searcher;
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
        boolean withdrew = withdrawAffected(edges);
        if (context.hasLaterChanges()) {
            startChanges.drain(this::changeStarts);
        }
        if (!edges.isEmpty()) {
            graph.apply(edges);
        }
        edgeChanges.clear();
        if (context.hasLaterChanges()) {
            searchAndRemember(withdrew ? netted : direct);
        } else {
            startChanges.drain(this::searchOnce);
        }
        direct.flush();
        netted.flush();
        difference.drain(context::emit);
    }

    private boolean withdrawAffected(List<Batch> edges) {
        if (starts.isEmpty()) {
            return false;
        }
        int before = unsearched.size();
        for (Batch batch : edges) {
            long[] from = batch.column(PathGraph.FROM).bits();
            long[] to = batch.column(PathGraph.TO).bits();
            for (int row = 0; row < batch.size(); row++) {
                footprints.forEachAffected(from[row], to[row], footprint -> withdraw(footprint, netted));
            }
        }
        return unsearched.size() > before;
    }

    private void changeStarts(Batch changes) {
        for (int row = 0; row < changes.size(); row++) {
            Start start = starts.computeIfAbsent(changes.row(row), Start::new);
            Footprint footprint = start.footprint();
            if (footprint != null) {
                withdraw(footprint, direct);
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

    private void withdraw(Footprint footprint, PathRows rows) {
        Start start = footprint.start();
        searcher.replay(start.row(), -start.weight(), rows);
        footprints.remove(footprint);
        unsearched.add(start);
    }

    private void searchAndRemember(PathRows rows) {
        Set<Start> postponed = new LinkedHashSet<>();
        for (Start start : unsearched) {
            if (search(start.row(), start.weight(), rows)) {
                footprints.add(searcher.footprint(start));
            } else {
                postponed.add(start);
            }
        }
        unsearched = postponed;
        footprints.compactIfWorthwhile(starts.values());
    }

    private void searchOnce(Batch rows) {
        for (int row = 0; row < rows.size(); row++) {
            search(rows.row(row), rows.weight(row), direct);
        }
    }

    private boolean search(List<Object> start, long weight, PathRows rows) {
        if (failure == null) {
            try {
                searcher.find(start, weight, rows);
            } catch (EvaluationException error) {
                failure = new Failure(error, start);
                context.fail(error, start, 1);
            }
        }
        return failure == null;
    }
}
