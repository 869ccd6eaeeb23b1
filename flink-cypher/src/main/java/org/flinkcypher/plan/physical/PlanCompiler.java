package org.flinkcypher.plan.physical;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.GraphSchema;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.ClockSpec;
import org.flinkcypher.operator.LaterChangesSpec;
import org.flinkcypher.operator.ScanSpec;
import org.flinkcypher.operator.SharedIndex;
import org.flinkcypher.operator.UnionSpec;
import org.flinkcypher.operator.UnitSpec;
import org.flinkcypher.operator.UnwindSpec;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.physical.StepList.Inlet;

/** Adds the steps of one logical plan, with only the columns that are read and only the shuffles that are needed. */
final class PlanCompiler {
    private final GraphSchema schema;
    private final boolean continuous;
    private final StepList steps;
    private final Plan root;
    private final List<Variable> results;
    private final ReadVariables read;
    private final Map<Plan, Flow> flows = new HashMap<>();

    PlanCompiler(GraphSchema schema, boolean continuous, StepList steps, Plan root, List<Variable> results) {
        this.schema = schema;
        this.continuous = continuous;
        this.steps = steps;
        this.root = root;
        this.results = results;
        read = new ReadVariables(root, results);
    }

    Flow compile() {
        for (Plan plan : read.inputsFirst()) {
            Flow flow = compile(plan);
            flows.put(plan, read.hasSeveralReaders(plan) && flow.hasWork() ? steps.arrange(flow, read.of(plan)) : flow);
        }
        return steps.arrange(flow(root), results);
    }

    StepList steps() {
        return steps;
    }

    ReadVariables read() {
        return read;
    }

    Flow flow(Plan plan) {
        return Objects.requireNonNull(flows.get(plan));
    }

    Flow arranged(Plan plan, List<Variable> columns) {
        return steps.arrange(flow(plan), columns);
    }

    /** The steps for an index that is built apart from the query, and so can serve others too. */
    Step.Shared shared(Plan plan, List<Variable> columns, SharedIndex index) {
        StepList own = new StepList();
        Flow rows = new PlanCompiler(schema, continuous, own, plan, columns).compile();
        return new Step.Shared(own.steps(), rows.step(), index);
    }

    private Flow compile(Plan plan) {
        Node node = plan.node();
        if (node instanceof Node.Unit) {
            int step = steps.add(new UnitSpec(), List.of(), stateless("Start", ""));
            return new Flow(step, List.of(), Set.of(), new Flow.Traits(false, false, true, false));
        } else if (node instanceof Node.Scan scan) {
            return scan(plan, scan);
        } else if (node instanceof Node.Project project) {
            return project(plan, project);
        } else if (node instanceof Node.Filter filter) {
            return filter(plan, filter.predicate());
        } else if (node instanceof Node.Unwind unwind) {
            return unwind(plan, unwind);
        } else if (node instanceof Node.Union union) {
            return union(plan, union);
        } else if (node instanceof Node.LaterChanges) {
            Flow input = arranged(plan.input(), read.of(plan));
            int step = steps.add(new LaterChangesSpec(), List.of(Inlet.local(input)), stateless("LaterChanges", ""));
            return new Flow(step, input.columns(), input.partitionedBy(), input.traits());
        } else if (node instanceof Node.Clock clock) {
            return clock(plan, clock);
        } else if (node instanceof Node.Join join) {
            return read.isIdle(plan, join) ? flow(plan.input()) : new JoinCompiler(this, plan).join(join);
        } else if (node instanceof Node.Search search) {
            return new JoinCompiler(this, plan).search(search);
        }
        return new GroupCompiler(this, plan).compile();
    }

    private Flow scan(Plan plan, Node.Scan scan) {
        Map<Field, Variable> columns = new LinkedHashMap<>();
        Map<Variable, Expression> copies = new LinkedHashMap<>();
        for (Variable variable : read.of(plan)) {
            Variable first = columns.putIfAbsent(scan.fields().get(variable), variable);
            if (first != null) {
                copies.put(variable, new Read(first));
            }
        }
        TableSchema table = schema.table(scan.table());
        String details =
                table.name() + ": " + (columns.isEmpty() ? "no columns" : ExpressionText.names(columns.values()));
        int step = steps.add(
                new ScanSpec(table.name(), List.copyOf(columns.keySet())), List.of(), stateless("Scan", details));
        boolean changing = continuous && table.changing();
        Flow.Traits traits = new Flow.Traits(changing, changing, columns.containsKey(Field.ID), true);
        return new Flow(step, List.copyOf(columns.values()), Set.of(), traits).with(copies);
    }

    private Flow project(Plan plan, Node.Project project) {
        Map<Variable, Expression> values = new LinkedHashMap<>(project.values());
        values.keySet().retainAll(read.of(plan));
        Flow input = flow(plan.input());
        if (values.values().stream().anyMatch(input::wouldRepeatWork)) {
            input = steps.arrange(input, read.of(plan.input()));
        }
        Flow flow = input.with(values);
        return values.values().stream().anyMatch(Safety::isRandom) ? steps.arrange(flow, read.of(plan)) : flow;
    }

    /** A predicate that can fail must not see the rows that an earlier one drops. */
    private Flow filter(Plan plan, Expression predicate) {
        Flow input = flow(plan.input());
        boolean apart = input.wouldRepeatWork(predicate)
                || !(input.filter().equals(Expression.TRUE) || Safety.isSafePredicate(predicate));
        return (apart ? steps.arrange(input, read.of(plan.input())) : input).filtered(predicate);
    }

    private Flow unwind(Plan plan, Node.Unwind unwind) {
        List<Variable> kept = passed(plan);
        Flow input = arranged(plan.input(), ReadVariables.concat(kept, List.of(unwind.list())));
        String details = ExpressionText.of(unwind.list()) + " AS " + ExpressionText.of(unwind.item());
        int step = steps.add(new UnwindSpec(), List.of(Inlet.local(input)), stateless("Unwind", details));
        List<Variable> columns = ReadVariables.concat(kept, List.of(unwind.item(), unwind.position()));
        return new Flow(step, columns, input.partitionedBy(), input.traits());
    }

    private Flow union(Plan plan, Node.Union union) {
        List<Variable> columns = read.of(plan);
        if (union.factors().equals(List.of(1L))) {
            return flow(plan.input());
        }
        List<Flow> inputs =
                plan.inputs().stream().map(input -> arranged(input, columns)).toList();
        boolean subtracts = union.factors().stream().anyMatch(factor -> factor < 0);
        String details = inputs.isEmpty() ? "of nothing" : subtracts ? "with factors " + union.factors() : "";
        int step = steps.add(
                new UnionSpec(union.factors()),
                inputs.stream().map(Inlet::local).toList(),
                stateless("Union", details));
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

    private Flow clock(Plan plan, Node.Clock clock) {
        List<Variable> columns = ReadVariables.concat(passed(plan), List.of(clock.deadline()));
        Flow input = arranged(plan.input(), columns);
        Exchange exchange = new Exchange(Exchange.Kind.BY_IDENTITY, List.of(columns.size() - 1));
        int step = steps.add(
                new ClockSpec(columns.size(), clock.offset(), clock.every()),
                List.of(new Inlet(input, exchange)),
                new Dataflow.Label("Clock", "", "rows whose deadline has not passed"));
        List<Variable> outputs = ReadVariables.concat(columns, List.of(clock.reading()));
        return new Flow(step, outputs, Set.of(), new Flow.Traits(true, true, false, true));
    }

    /** The input's variables that are read after this operator. */
    private List<Variable> passed(Plan plan) {
        return read.of(plan).stream().filter(plan.input().outputs()::contains).toList();
    }

    static Dataflow.Label stateless(String name, String details) {
        return new Dataflow.Label(name, details, "none");
    }
}
