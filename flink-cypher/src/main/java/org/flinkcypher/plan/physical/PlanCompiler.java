package org.flinkcypher.plan.physical;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.DigitsSpec;
import org.flinkcypher.operator.MergeSpec;
import org.flinkcypher.operator.SharedIndex;
import org.flinkcypher.operator.UnionSpec;
import org.flinkcypher.operator.UnitSpec;
import org.flinkcypher.operator.UnwindSpec;
import org.flinkcypher.plan.cost.Estimator;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.physical.StepList.Inlet;
import org.jspecify.annotations.Nullable;

/** Adds the steps of one logical plan, with only the columns that are read and only the shuffles that are needed. */
final class PlanCompiler {
    /** Bounds the recursion over them. */
    private static final int MOST_PLANS_OVER_SCANS = 12;

    private final TableFlows tables;
    private final StepList steps;
    private final ReadVariables read;
    private final Estimator estimator;
    private final Map<Plan, Flow> flows = new HashMap<>();

    /**
     * The plans that do nothing but filter, compute and unite the rows of scans, with their depth. Relationships can be
     * had by either end, so these are compiled only when a reader says how it wants them placed.
     */
    private final Map<Plan, Integer> overScans = new HashMap<>();

    private final Map<Placed, Flow> placedFlows = new HashMap<>();

    private record Placed(Plan plan, @Nullable Variable by) {}

    PlanCompiler(TableFlows tables, StepList steps, ReadVariables read, Estimator estimator) {
        this.estimator = estimator;
        this.tables = tables;
        this.steps = steps;
        this.read = read;
    }

    Flow compile(Plan root, List<Variable> results) {
        for (Plan plan : read.inputsFirst()) {
            int depth = depthOverScans(plan);
            if (depth <= MOST_PLANS_OVER_SCANS) {
                overScans.put(plan, depth);
            } else if (!(plan.node() instanceof Node.Merge)) {
                flows.put(plan, compileOnce(plan, null));
            }
        }
        return steps.arrange(flow(root, null), results);
    }

    TableFlows tables() {
        return tables;
    }

    StepList steps() {
        return steps;
    }

    Estimator estimator() {
        return estimator;
    }

    /** For a reader that merges the rows itself. A merge becomes a step only when some other reader asks for it. */
    static Plan unmerged(Plan plan) {
        return plan.node() instanceof Node.Merge ? plan.input() : plan;
    }

    ReadVariables read() {
        return read;
    }

    /** @param placedBy the variable by which the reader would like the rows to be partitioned */
    Flow flow(Plan plan, @Nullable Variable placedBy) {
        if (plan.node() instanceof Node.Merge merge) {
            if (!flows.containsKey(plan)) {
                flows.put(plan, merge(plan, merge));
            }
            return Objects.requireNonNull(flows.get(plan));
        } else if (!overScans.containsKey(plan)) {
            return Objects.requireNonNull(flows.get(plan));
        }
        Placed placed = new Placed(plan, placedBy);
        Flow flow = placedFlows.get(placed);
        if (flow == null) {
            flow = compileOnce(plan, placedBy);
            placedFlows.put(placed, flow);
        }
        return flow;
    }

    Flow arranged(Plan plan, List<Variable> columns) {
        return steps.arrange(flow(plan, null), columns);
    }

    /** The same for a reader that groups by these keys. */
    Flow arranged(Plan plan, List<Variable> columns, List<Variable> keys) {
        Variable node = keys.stream()
                .filter(key -> key.type().kind() == Type.Kind.NODE)
                .findFirst()
                .orElse(null);
        return steps.arrange(flow(plan, node), columns);
    }

    /** The steps for an index that is built apart from the query, and so can serve others too. */
    Step.Shared shared(Plan plan, List<Variable> columns, SharedIndex index) {
        StepList own = new StepList();
        Flow rows = new PlanCompiler(
                        TableFlows.resident(tables.statistics(), own),
                        own,
                        new ReadVariables(unmerged(plan), columns),
                        estimator)
                .compile(unmerged(plan), columns);
        return new Step.Shared(new Step.Subplan(own.steps(), rows.step()), index);
    }

    private int depthOverScans(Plan plan) {
        Node node = plan.node();
        boolean isIdle = node instanceof Node.Join join && read.isIdle(plan, join);
        boolean keepsPlacement = isIdle
                || node instanceof Node.Scan
                || node instanceof Node.Union
                || node instanceof Node.LaterChanges
                || (node instanceof Node.Filter filter && !Safety.isRandom(filter.predicate()))
                || (node instanceof Node.Project project
                        && project.values().values().stream().noneMatch(Safety::isRandom));
        int depth = keepsPlacement ? 0 : MOST_PLANS_OVER_SCANS;
        for (Plan input : isIdle ? List.of(plan.input()) : plan.inputs()) {
            depth = Math.max(depth, overScans.getOrDefault(input, MOST_PLANS_OVER_SCANS));
        }
        return depth + 1;
    }

    private Flow compileOnce(Plan plan, @Nullable Variable placedBy) {
        Flow flow = compile(plan, placedBy);
        if (flow.filter().equals(Expression.TRUE)) {
            steps.estimate(flow.step(), estimator.of(plan).rows());
        }
        return read.hasSeveralReaders(plan) && flow.hasWork() ? steps.arrange(flow, read.of(plan)) : flow;
    }

    private Flow compile(Plan plan, @Nullable Variable placedBy) {
        Node node = plan.node();
        if (node instanceof Node.Unit) {
            int step = steps.add(new UnitSpec(), List.of(), stateless("Start", ""));
            return new Flow(step, List.of(), Set.of(), new Flow.Traits(false, false, true, false));
        } else if (node instanceof Node.Scan scan) {
            return tables.scan(scan, read.of(plan), placedBy);
        } else if (node instanceof Node.Project project) {
            return project(plan, project, placedBy);
        } else if (node instanceof Node.Filter filter) {
            return filter(plan, filter.predicate(), placedBy);
        } else if (node instanceof Node.Unwind unwind) {
            return unwind(plan, unwind);
        } else if (node instanceof Node.Digits digits) {
            return digits(plan, digits);
        } else if (node instanceof Node.Union union) {
            return union(plan, union, placedBy);
        } else if (node instanceof Node.LaterChanges) {
            Flow input = steps.arrange(flow(plan.input(), placedBy), read.of(plan));
            return new Flow(steps.laterChanges(input.step()), input.columns(), input.partitionedBy(), input.traits());
        } else if (node instanceof Node.Clock clock) {
            return new ClockCompiler(this, plan).clock(clock);
        } else if (node instanceof Node.TimedValue timed) {
            return new ClockCompiler(this, plan).timed(timed);
        } else if (node instanceof Node.HeldFor held) {
            return new ClockCompiler(this, plan).held(held);
        } else if (node instanceof Node.Join join) {
            return read.isIdle(plan, join) ? flow(plan.input(), placedBy) : new JoinCompiler(this, plan).join(join);
        } else if (node instanceof Node.Search search) {
            return new PathCompiler(this, plan).search(search);
        } else if (node instanceof Node.Reach reach) {
            return new PathCompiler(this, plan).reach(reach);
        }
        return new GroupCompiler(this, plan).compile();
    }

    private Flow project(Plan plan, Node.Project project, @Nullable Variable placedBy) {
        Map<Variable, Expression> values = new LinkedHashMap<>(project.values());
        values.keySet().retainAll(read.of(plan));
        Flow input = flow(
                plan.input(),
                placedBy != null && values.get(placedBy) instanceof Read copy ? copy.variable() : placedBy);
        if (values.values().stream().anyMatch(input::wouldRepeatWork)) {
            input = steps.arrange(input, read.of(plan.input()));
        }
        Flow flow = input.with(values);
        return values.values().stream().anyMatch(Safety::isRandom) ? steps.arrange(flow, read.of(plan)) : flow;
    }

    /** A predicate that can fail must not see the rows that an earlier one drops. */
    private Flow filter(Plan plan, Expression predicate, @Nullable Variable placedBy) {
        Flow input = flow(plan.input(), placedBy);
        boolean apart = input.wouldRepeatWork(predicate)
                || !(input.filter().equals(Expression.TRUE) || Safety.isSafePredicate(predicate));
        return tables.sought((apart ? steps.arrange(input, read.of(plan.input())) : input).filtered(predicate));
    }

    private Flow merge(Plan plan, Node.Merge merge) {
        List<Variable> columns =
                List.copyOf(new LinkedHashSet<>(ReadVariables.concat(List.of(merge.key()), read.of(plan))));
        Flow input = arranged(plan.input(), columns, List.of(merge.key()));
        int step = steps.add(
                new MergeSpec(columns.size()),
                List.of(steps.routed(input, List.of(0))),
                new Dataflow.Label("Merge", ExpressionText.names(columns), "one snapshot's rows"));
        steps.estimate(step, estimator.of(plan).rows());
        return new Flow(
                step,
                columns,
                Set.of(merge.key()),
                new Flow.Traits(input.traits().changing(), input.traits().mayRetract(), true, true));
    }

    private Flow digits(Plan plan, Node.Digits digits) {
        Flow input = arranged(plan.input(), read.of(plan));
        List<Variable> summed =
                digits.summed().stream().filter(input.columns()::contains).toList();
        int step = steps.add(
                new DigitsSpec(StepList.positions(summed, input.columns())),
                List.of(Inlet.local(input)),
                stateless("Digits", ExpressionText.names(summed) + " as weights"));
        return new Flow(
                step,
                input.columns(),
                input.partitionedBy(),
                new Flow.Traits(
                        input.traits().changing(), true, false, input.traits().spread()));
    }

    private Flow unwind(Plan plan, Node.Unwind unwind) {
        List<Variable> kept = passed(plan);
        Flow input = arranged(plan.input(), ReadVariables.concat(kept, List.of(unwind.list())));
        String details = ExpressionText.of(unwind.list()) + " AS " + ExpressionText.of(unwind.item());
        int step = steps.add(new UnwindSpec(), List.of(Inlet.local(input)), stateless("Unwind", details));
        List<Variable> columns = ReadVariables.concat(kept, List.of(unwind.item(), unwind.position()));
        return new Flow(step, columns, input.partitionedBy(), input.traits());
    }

    private Flow union(Plan plan, Node.Union union, @Nullable Variable placedBy) {
        List<Variable> columns = read.of(plan);
        if (union.factors().equals(List.of(1L))) {
            return flow(plan.input(), placedBy);
        }
        List<Flow> inputs = plan.inputs().stream()
                .map(input -> steps.arrange(flow(input, placedBy), columns))
                .toList();
        return sum(inputs, union.factors(), columns);
    }

    /** The plans whose rows together are those of this one. */
    List<Plan> terms(Plan plan) {
        if (plan.node() instanceof Node.Join join && read.isIdle(plan, join)) {
            return terms(plan.input());
        }
        boolean adds = overScans.containsKey(plan)
                && plan.node() instanceof Node.Union union
                && union.factors().stream().allMatch(factor -> factor == 1);
        return adds ? plan.inputs() : List.of(plan);
    }

    /** Takes flows that have just these columns. */
    Flow sum(List<Flow> inputs, List<Long> factors, List<Variable> columns) {
        boolean subtracts = factors.stream().anyMatch(factor -> factor < 0);
        String details = inputs.isEmpty() ? "of nothing" : subtracts ? "with factors " + factors : "";
        int step = steps.add(
                new UnionSpec(factors), inputs.stream().map(Inlet::local).toList(), stateless("Union", details));
        Set<Variable> partitioning = new HashSet<>(columns);
        inputs.forEach(input -> partitioning.retainAll(input.partitionedBy()));
        List<Flow.Traits> all = inputs.stream().map(Flow::traits).toList();
        return new Flow(
                step,
                columns,
                partitioning,
                new Flow.Traits(
                        all.stream().anyMatch(Flow.Traits::changing),
                        subtracts || all.stream().anyMatch(Flow.Traits::mayRetract),
                        all.stream().allMatch(Flow.Traits::distinct),
                        all.stream().anyMatch(Flow.Traits::spread)));
    }

    /** The input's variables that are read after this operator. */
    List<Variable> passed(Plan plan) {
        return read.of(plan).stream().filter(plan.input().outputs()::contains).toList();
    }

    static Dataflow.Label stateless(String name, String details) {
        return new Dataflow.Label(name, details, "none");
    }
}
