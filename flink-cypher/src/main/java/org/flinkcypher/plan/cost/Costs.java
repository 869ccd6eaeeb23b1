package org.flinkcypher.plan.cost;

import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.flinkcypher.graph.Field;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.operator.join.KeyRange;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;

/** What plans cost in time and state. The unit is the time to make one row of a join, about ten nanoseconds. */
public final class Costs {
    private static final double SCAN = 0.3;

    /** A table's relationships come in no order, so what is looked up for them misses the cache. A CSR's come by node. */
    private static final double UNORDERED_SCAN = 1.5;

    private static final double FILTER = 0.3;
    private static final double PROBE = 4;
    private static final double SHUFFLE = 1.5;
    /** To write a row into an index of the plan's own, and what keeping it there is worth. */
    private static final double INDEX = 10;

    private static final double KEEP = 10;
    private static final double MERGE = 3;

    /** Neighbours that travel as a packed list, or lie outside a range, cost this share of a row. */
    private static final double PACKED = 0.3;

    private static final double IN_RANGE = 0.1;
    /** Even a step that has nearly no rows takes this long. */
    private static final double STEP = 100;

    private static final double SHUFFLED_STEP = 3000;
    /** A search of a replica starts over whenever a relationship that it has read changes. */
    private static final double SEARCHES_AGAIN = 400;

    private static final double READ = 0.5;

    private final Estimator estimator;
    private final boolean resident;
    private final boolean probesKeptGraph;
    private final Map<Plan, Double> known = new HashMap<>();

    public Costs(Estimator estimator, boolean resident, boolean probesKeptGraph) {
        this.probesKeptGraph = probesKeptGraph;
        this.estimator = estimator;
        this.resident = resident;
    }

    /** The cost of a plan, less that of one which it builds on. What it reads twice counts once. */
    public double of(Plan plan, Plan given) {
        double cost = 0;
        Set<Plan> seen = Sets.newHashSet(given);
        Deque<Plan> open = new ArrayDeque<>(List.of(plan));
        for (Plan next = open.poll(); next != null; next = open.poll()) {
            if (seen.add(next)) {
                cost += known.computeIfAbsent(next, this::ofStep);
                open.addAll(
                        next.node().readsSharedIndex() || readsKeptIndex(next) ? List.of(next.input()) : next.inputs());
            }
        }
        return cost;
    }

    private double ofStep(Plan plan) {
        Node node = plan.node();
        Estimate output = estimator.of(plan);
        if (plan.inputs().isEmpty()) {
            return (resident && node instanceof Node.Scan scan && scan.fields().containsValue(Field.START)
                            ? UNORDERED_SCAN
                            : SCAN)
                    * output.traffic();
        }
        Estimate input = estimator.of(plan.input());
        if (node instanceof Node.Join join) {
            return join.role() == Node.Role.FAILURES ? STEP : join(plan, join);
        } else if (node instanceof Node.Filter) {
            return STEP + FILTER * input.traffic();
        } else if (node instanceof Node.Merge) {
            return input.changes() > 0 ? MERGE / 3 * input.traffic() : SHUFFLED_STEP + MERGE * input.traffic();
        } else if (node instanceof Node.Distinct || node instanceof Node.Aggregate || node instanceof Node.Top) {
            return SHUFFLED_STEP + 2 * MERGE * input.traffic() + (input.changes() > 0 ? KEEP * output.rows() : 0);
        } else if (node instanceof Node.Clock) {
            return SHUFFLED_STEP + (SHUFFLE + INDEX) * input.traffic() + KEEP * input.rows();
        } else if (node instanceof Node.Reach reach) {
            Estimate edges = estimator.of(plan.inputs().get(1));
            double offers = Math.max(
                    1,
                    Estimator.branching(edges, reach.edge().get(0), reach.edge().get(1)));
            // Each change reads all the labels of its node, so of two ways to the same pairs the one with fewer
            // searches is better.
            double labelsRead = Math.min(Estimator.searches(reach, input) * edges.traffic(), offers * output.traffic());
            return SHUFFLED_STEP + (INDEX + PROBE * offers) * output.traffic() + PROBE * labelsRead;
        } else if (node instanceof Node.Search search) {
            return search(search, input, estimator.of(plan.inputs().get(1)), output);
        }
        return node instanceof Node.Unwind || node instanceof Node.Digits ? STEP + output.traffic() : 0;
    }

    private double join(Plan plan, Node.Join join) {
        Plan leftPlan = plan.input();
        Plan rightPlan = plan.inputs().get(1);
        Estimate left = estimator.of(leftPlan);
        Estimate right = estimator.of(rightPlan);
        double pairs = join.summary() != null || join.role().joinsBack()
                ? estimator.of(plan).traffic()
                : estimator.pairs(plan, join).traffic();
        boolean sifts = join.shared()
                && join.kind() == JoinSpec.Kind.INNER
                && join.range() == null
                && !join.condition().equals(Expression.TRUE);
        double cost = (sifts ? estimator.of(plan).traffic() : 0)
                + pairs
                        * (join.kind() == JoinSpec.Kind.LIST || sifts
                                ? PACKED
                                : join.range() != null && join.range().kind() instanceof KeyRange.Window ? IN_RANGE : 1)
                + left.traffic()
                        * (join.kind() == JoinSpec.Kind.INTERSECT || join.kind() == JoinSpec.Kind.NARROW
                                ? PACKED
                                : join.shared() ? PROBE : PROBE + SHUFFLE);
        if (join.shared() || readsKeptIndex(plan)) {
            return (join.shared() ? STEP : SHUFFLED_STEP) + cost;
        }
        // Each change of a node's neighbours makes its lists anew, for every row that has the node.
        boolean remakesLists =
                right.changes() > 0 && (join.kind() == JoinSpec.Kind.NEIGHBOURS || join.kind() == JoinSpec.Kind.MEETS);
        cost += remakesLists
                ? (2 * INDEX + PACKED * right.rowsAtHubs(join.rightKeys().get(0)))
                        * estimator.pairs(plan, join).changes()
                : 0;
        boolean isStanding = join.timing() == JoinSpec.Timing.STANDING;
        boolean keepsLeft = isStanding && right.changes() > 0;
        // Terms of a delta plan share their indexes.
        double ofRight = indexing(rightPlan, keepsLeft || left.changes() > 0, join) * (isStanding ? 1 : PACKED);
        return SHUFFLED_STEP
                + cost
                + ofRight
                + (keepsLeft ? indexing(leftPlan, true, join) + PROBE * (right.traffic() - right.rows()) : 0);
    }

    /** A table's own index serves all queries, so it costs this one little. */
    private double indexing(Plan side, boolean lasting, Node.Join join) {
        Estimate rows = estimator.of(side);
        // State that outgrows the graph itself is soon more than the machine has.
        double excess = Math.max(1, rows.rows() / estimator.largestTable());
        double cost = INDEX * rows.traffic() + (lasting ? KEEP * rows.rows() * excess : 0);
        return isTable(side) && join.byId() && join.range() == null && !resident
                ? (rows.changes() > 0 ? 0.1 : 0.7) * cost
                : cost;
    }

    private boolean readsKeptIndex(Plan plan) {
        if (probesKeptGraph && plan.node() instanceof Node.Join join && join.byId() && join.range() == null) {
            Plan right = plan.inputs().get(1);
            return isTable(right.node() instanceof Node.Merge ? right.input() : right);
        }
        return false;
    }

    private static boolean isTable(Plan plan) {
        Node node = plan.node();
        boolean onlyDropsLoops = node instanceof Node.Filter filter
                && filter.predicate() instanceof Operate e
                && e.operation() == Operation.NOT_EQUAL
                && plan.input().node() instanceof Node.Project;
        return (node instanceof Node.Scan
                        || node instanceof Node.Project
                        || node instanceof Node.Union
                        || onlyDropsLoops)
                && plan.inputs().stream().allMatch(Costs::isTable);
    }

    private double search(Node.Search search, Estimate starts, Estimate edges, Estimate output) {
        // Each relationship that is read makes a trail, from either end. Other searches read many to keep one.
        Estimate read = search.hasTarget()
                ? starts.times(Math.sqrt(edges.rows()))
                : output.times(
                        search.mode() == PathSearchSpec.Mode.TRAILS
                                ? 1
                                : edges.rowsForEach(search.edge().from()));
        return output.traffic()
                + READ * read.traffic()
                + (edges.changes() > 0 ? SEARCHES_AGAIN * read.rows() : 0)
                + (search.shared() ? STEP : 3 * (INDEX * edges.traffic() + KEEP * edges.rows()));
    }
}
