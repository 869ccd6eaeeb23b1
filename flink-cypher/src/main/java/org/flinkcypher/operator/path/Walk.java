package org.flinkcypher.operator.path;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.error.EvaluationException;
import org.flinkcypher.expression.RowExpression;
import org.flinkcypher.function.Operations;
import org.flinkcypher.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** What the searches for one start share: the graph, the filters, the relationships in use and the count of steps. */
final class Walk {
    private static final int STEPS_BETWEEN_CHECKS = 1 << 14;

    private final PathGraph graph;
    private final OperatorContext context;
    private final long stepLimit;
    private final boolean hasTarget;
    private final int startWidth;
    private final @Nullable RowExpression step;
    private final @Nullable RowExpression pair;
    private final @Nullable RowExpression whole;
    private final @Nullable Object[] row;
    private final Reads reads;
    private LongHashSet used = new LongHashSet();

    private boolean replaying;
    private boolean enumerating;
    private long steps;
    private long stepsSinceCheck;

    Walk(PathSearchSpec spec, PathGraph graph, OperatorContext context, long stepLimit) {
        this.graph = graph;
        this.context = context;
        this.stepLimit = stepLimit;
        hasTarget = spec.hasTarget();
        step = compile(spec.step());
        pair = compile(spec.pair());
        whole = compile(spec.whole());
        startWidth = spec.startWidth();
        row = new Object[startWidth + 3];
        reads = new Reads(graph, context.hasLaterChanges());
    }

    private static @Nullable RowExpression compile(@Nullable StepFilter filter) {
        return filter == null ? null : RowExpression.compile(filter.predicate(), filter.layout());
    }

    /**
     * A replay finds again what an earlier search found. It cannot fail, though it may come across edges that the first
     * did not.
     */
    void begin(List<Object> start, boolean replay) {
        for (int c = 0; c < start.size(); c++) {
            row[c] = start.get(c);
        }
        replaying = replay;
        enumerating = false;
        steps = 0;
        if (!used.isEmpty()) {
            used = new LongHashSet();
        }
        reads.clear();
    }

    PathGraph graph() {
        return graph;
    }

    @Nullable
    Object startColumn(int column) {
        return row[column];
    }

    /** Whether a node is the target, if there is one. */
    boolean mayEndAt(long id) {
        return !hasTarget || Long.valueOf(id).equals(row[1]);
    }

    Reads reads() {
        return reads;
    }

    /** The ids of the relationships on the trail so far, which no edge may use again. */
    LongHashSet used() {
        return used;
    }

    /** Whether {@link #allows} is true of every edge. */
    boolean allowsAll() {
        return step == null && used.isEmpty();
    }

    boolean allows(int edge) {
        return (used.isEmpty() || !used.contains(graph.relationshipId(edge)))
                && (step == null || holds(step, graph.relationship(edge), graph.targetValue(edge)));
    }

    /** For a cheapest path. */
    double weight(int edge) {
        row[startWidth] = graph.relationship(edge);
        return (Double) Objects.requireNonNull(Objects.requireNonNull(step).evaluate(row));
    }

    boolean allowsAfter(int previous, int edge) {
        if (pair == null) {
            return true;
        }
        row[startWidth + 2] = graph.targetValue(previous);
        return holds(pair, graph.relationship(previous), graph.relationship(edge));
    }

    boolean accepts(IntArrayList path) {
        if (whole == null) {
            return true;
        }
        List<@Nullable Object> relationships = new ArrayList<>();
        List<@Nullable Object> nodes = new ArrayList<>();
        for (int index = 0; index < path.size(); index++) {
            relationships.add(graph.relationship(path.get(index)));
            nodes.add(graph.targetValue(path.get(index)));
        }
        spend(path.size());
        return holds(whole, relationships, nodes);
    }

    /** From here on steps count towards the limit. One breadth-first search is linear, and needs none. */
    void startEnumerating() {
        enumerating = true;
    }

    void spend(long count) {
        steps += enumerating ? count : 0;
        if (steps > stepLimit && !replaying) {
            throw new EvaluationException(
                    ErrorCode.LIMIT_EXCEEDED,
                    String.format(
                            Locale.ROOT,
                            "A path search tried more than %,d relationships from one node. Give the pattern a smaller upper"
                                    + " bound, as in *1..4, put a condition on its relationships, or ask only for DISTINCT end"
                                    + " nodes or a shortestPath",
                            stepLimit));
        }
        stepsSinceCheck += count;
        if (stepsSinceCheck >= STEPS_BETWEEN_CHECKS) {
            stepsSinceCheck = 0;
            context.checkCancelled();
        }
    }

    private boolean holds(RowExpression filter, @Nullable Object first, @Nullable Object second) {
        row[startWidth] = first;
        row[startWidth + 1] = second;
        try {
            return Boolean.TRUE.equals(Operations.truth(filter.evaluate(row)));
        } catch (EvaluationException error) {
            if (replaying) {
                return false;
            }
            throw error;
        }
    }
}
