package org.flinkcypher.operator.path;

import java.util.List;
import java.util.function.UnaryOperator;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.operator.Operator;
import org.flinkcypher.operator.OperatorContext;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.SharedIndex;
import org.flinkcypher.state.column.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Searches for paths of {@code min} to {@code max} relationships, none of them twice, from each start row.
 *
 * <p>Port {@link #STARTS} takes distinct rows: the start's id, the target's id if there is one, and what the filters
 * read. Port {@link #EDGES} takes, in every subtask, the rows that {@link PathGraph} describes. An output row is the
 * start row, the end's id, the length, and lists of the relationships' ids, the relationships and the nodes after the
 * start. The lists are null unless {@code needsPath}.
 *
 * @param undirected whether each relationship but a loop comes in both orientations
 * @param step reads the start row, a relationship and the node that it leads to
 * @param pair reads the start row, the previous relationship, this one, and the node between them
 * @param whole for a trail or a shortest path of at least one relationship, reads the start row and the two lists of values
 * @param automaton if given, says which paths are wanted. The first two lists of a row are then the counts of its legs, and the path
 */
public record PathSearchSpec(
        Mode mode,
        int min,
        int max,
        boolean undirected,
        boolean hasTarget,
        int startWidth,
        boolean needsPath,
        @Nullable StepFilter step,
        @Nullable StepFilter pair,
        @Nullable StepFilter whole,
        @Nullable Automaton automaton)
        implements OperatorSpec {

    public static final int STARTS = 0;
    public static final int EDGES = 1;

    /** How many relationships one start may try while it enumerates paths, before the query fails. */
    public static final long STEP_LIMIT = 100_000_000;

    public enum Mode {
        /** Every path. */
        TRAILS,
        /** Each end once, with null for its length. */
        REACHABLE,
        /** For each end, the shortest path with the least sequence of relationship ids. With min 1, not for the start. */
        SHORTEST,
        /** For each end, every shortest path. With min 1, not for the start. */
        ALL_SHORTEST,
        /** The path to the target whose steps weigh least. {@code step} gives the weight of one. */
        CHEAPEST
    }

    public PathSearchSpec {
        if (mode == Mode.REACHABLE && (pair != null || needsPath)) {
            throw new IllegalArgumentException("A search for ends alone has no paths to test or to give");
        }
        if ((mode == Mode.SHORTEST || mode == Mode.ALL_SHORTEST) && min > 1) {
            throw new IllegalArgumentException("A shortest path has a least length of 0 or 1, not " + min);
        }
    }

    @Override
    public Operator create(OperatorContext context) {
        PathGraph shared = context.sharedIndex(PathGraph.class);
        return create(context, shared == null ? new PathGraph() : shared);
    }

    @Override
    public PathSearchSpec mapExpressions(UnaryOperator<Expression> change) {
        UnaryOperator<@Nullable StepFilter> each =
                filter -> filter == null ? null : new StepFilter(change.apply(filter.predicate()), filter.layout());
        return new PathSearchSpec(
                mode,
                min,
                max,
                undirected,
                hasTarget,
                startWidth,
                needsPath,
                each.apply(step),
                each.apply(pair),
                each.apply(whole),
                automaton == null ? null : automaton.mapExpressions(change));
    }

    /** The edges as one graph that queries over a resident graph share. */
    public static SharedIndex sharedEdges() {
        return new SharedEdges();
    }

    private record SharedEdges() implements SharedIndex {
        @Override
        public PathGraph build(List<Batch> rows) {
            return PathGraph.of(rows);
        }
    }

    /** An operator over a graph that is built already. If that is shared, nothing may come on {@link #EDGES}. */
    public Operator create(OperatorContext context, PathGraph shared) {
        return new PathSearchOperator(this, context, shared, STEP_LIMIT);
    }

    int outputWidth() {
        return startWidth + 5;
    }
}
