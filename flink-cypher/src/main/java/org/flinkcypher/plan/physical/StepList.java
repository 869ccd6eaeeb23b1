package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.graph.Field;
import org.flinkcypher.graph.TableSchema;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.CalcSpec;
import org.flinkcypher.operator.CombineSpec;
import org.flinkcypher.operator.LaterChangesSpec;
import org.flinkcypher.operator.Layout;
import org.flinkcypher.operator.OperatorSpec;
import org.flinkcypher.operator.ScanSpec;
import org.flinkcypher.operator.UnionSpec;
import org.flinkcypher.operator.join.IndexSpec;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Safety;
import org.jspecify.annotations.Nullable;

/** The steps of a dataflow as they are added. A step that equals an earlier one is that step, whichever query asks. */
final class StepList {
    private final List<Step> steps = new ArrayList<>();
    private final List<Dataflow.Label> labels = new ArrayList<>();
    private final Map<Step, Integer> known = new HashMap<>();
    private SourceNotes notes = new SourceNotes(Map.of());

    /** A flow on its way into a step. */
    record Inlet(Flow flow, Exchange exchange) {
        static Inlet local(Flow flow) {
            return new Inlet(flow, Exchange.LOCAL);
        }
    }

    /** Starts on the steps of another query. */
    void begin(SourceNotes ofQuery) {
        notes = ofQuery;
    }

    SourceNotes notes() {
        return notes;
    }

    List<Step> steps() {
        return List.copyOf(steps);
    }

    List<Dataflow.Label> labels() {
        return List.copyOf(labels);
    }

    int add(OperatorSpec spec, List<Inlet> inlets, Dataflow.Label label) {
        return add(spec, inlets, null, label);
    }

    int add(OperatorSpec spec, List<Inlet> inlets, Step.@Nullable Shared shared, Dataflow.Label label) {
        return add(spec, inlets, shared, firstStage(inlets), label);
    }

    /** Has a step make the same rows in another way. */
    void replace(int step, OperatorSpec spec, Dataflow.Label label) {
        steps.set(step, steps.get(step).with(spec, steps.get(step).stage()));
        labels.set(step, label);
    }

    Flow scan(TableSchema table, List<Field> fields, List<Variable> columns, Flow.Traits traits) {
        String details = table.name() + ": " + (columns.isEmpty() ? "no columns" : ExpressionText.names(columns));
        int step = add(
                new ScanSpec(table.name(), List.copyOf(fields)), List.of(), PlanCompiler.stateless("Scan", details));
        return new Flow(step, columns, Set.of(), traits);
    }

    /** The first stage that all these can reach. */
    private int firstStage(List<Inlet> inlets) {
        return inlets.stream()
                .mapToInt(inlet -> steps.get(inlet.flow().step()).stage()
                        + (inlet.exchange().equals(Exchange.LOCAL) ? 0 : 1))
                .max()
                .orElse(0);
    }

    private int add(
            OperatorSpec spec, List<Inlet> inlets, Step.@Nullable Shared shared, int stage, Dataflow.Label label) {
        List<Step.Input> inputs = new ArrayList<>();
        boolean changing = false;
        boolean mayRetract = false;
        for (Inlet inlet : inlets) {
            Flow flow = inlet.flow();
            inputs.add(new Step.Input(flow.step(), inlet.exchange()));
            changing |= flow.traits().changing();
            mayRetract |= flow.traits().mayRetract();
        }
        Step step = new Step(spec, List.copyOf(inputs), stage, changing, mayRetract, shared);
        boolean random = spec instanceof CalcSpec calc && calc.perCopy();
        Integer whole =
                random ? null : withInitialSnapshot(step).map(known::get).orElse(null);
        if (whole != null) {
            return laterChanges(whole);
        }
        return random ? append(step, label) : unlessKnown(step, label);
    }

    /** Drops a step's initial snapshot. */
    int laterChanges(int of) {
        Step whole = steps.get(of);
        return unlessKnown(
                new Step(
                        new LaterChangesSpec(),
                        List.of(new Step.Input(of, Exchange.LOCAL)),
                        whole.stage(),
                        whole.changing(),
                        whole.mayRetract(),
                        null),
                PlanCompiler.stateless("LaterChanges", ""));
    }

    /** For a step that takes later changes row by row, the same over all rows. The terms of a delta plan often begin alike. */
    private Optional<Step> withInitialSnapshot(Step step) {
        int streamed = step.spec() instanceof JoinSpec join
                ? (join.timing() == JoinSpec.Timing.STANDING ? 0 : 1)
                : step.spec() instanceof CalcSpec || step.spec() instanceof UnionSpec
                        ? step.inputs().size()
                        : 0;
        List<Step.Input> inputs = new ArrayList<>(step.inputs());
        for (int port = 0; port < streamed; port++) {
            Step source = steps.get(inputs.get(port).step());
            if (!(source.spec() instanceof LaterChangesSpec)) {
                return Optional.empty();
            }
            inputs.set(
                    port,
                    new Step.Input(
                            source.inputs().get(0).step(), inputs.get(port).exchange()));
        }
        return streamed == 0
                ? Optional.empty()
                : Optional.of(
                        new Step(step.spec(), inputs, step.stage(), step.changing(), step.mayRetract(), step.shared()));
    }

    private int unlessKnown(Step step, Dataflow.Label label) {
        return known.computeIfAbsent(step, unknown -> append(unknown, label));
    }

    private int append(Step step, Dataflow.Label label) {
        steps.add(step);
        labels.add(label);
        return steps.size() - 1;
    }

    /** A flow on its way to the owners of some columns. Rows that are nothing but a key are likely to repeat, so they merge first. */
    Inlet routed(Flow flow, List<Integer> route) {
        if (route.size() == 1 && flow.partitionedBy().contains(flow.columns().get(0))) {
            return Inlet.local(flow);
        }
        return new Inlet(
                flow.columns().size() <= 1 && !flow.traits().distinct() ? combined(flow) : flow,
                Exchange.byIdentity(route));
    }

    /** An index of the plan's own. Like any step, it is shared by all that want the same. */
    Flow index(Flow rows, List<Variable> columns, JoinSpec.Keys keys, boolean lasting, String contents) {
        int step = add(
                new IndexSpec(keys.byId() ? JoinSpec.Keys.ONE_ID : keys, columns.size(), true, lasting),
                List.of(routed(arrange(rows, columns), keys.route())),
                new Dataflow.Label(
                        "Index",
                        ExpressionText.names(columns),
                        lasting ? contents : contents + " until the answer is known"));
        return new Flow(step, columns, Set.of(), rows.traits());
    }

    Flow combined(Flow flow) {
        int step = add(
                new CombineSpec(flow.columns().size()),
                List.of(Inlet.local(flow)),
                PlanCompiler.stateless("Combine", ExpressionText.names(flow.columns())));
        return new Flow(step, flow.columns(), flow.partitionedBy(), flow.traits());
    }

    /** Notes about how many rows a step has, unless that is known. */
    void estimate(int step, double rows) {
        Dataflow.Label label = labels.get(step);
        if (label.rows() < 0) {
            labels.set(step, new Dataflow.Label(label.name(), label.details(), label.state(), rows));
        }
    }

    /** A flow whose step has exactly these columns, and nothing put off. */
    Flow arrange(Flow flow, List<Variable> wanted) {
        List<Expression> values = wanted.stream()
                .map(variable -> flow.resolve(new Read(variable)))
                .toList();
        List<Expression> outputs =
                values.stream().map(value -> byPosition(value, flow.columns())).toList();
        int width = flow.columns().size();
        int step = flow.step();
        if (!flow.filter().equals(Expression.TRUE)
                || !outputs.equals(Layout.columns(width).stream().map(Read::new).toList())) {
            boolean random = Safety.isRandom(flow.filter()) || values.stream().anyMatch(Safety::isRandom);
            CalcSpec calc = new CalcSpec(width, byPosition(flow.filter(), flow.columns()), outputs, random);
            step = add(calc, List.of(Inlet.local(flow)), label(flow.filter(), wanted, values));
            notes.expressions(step, calc, flow.columns());
        }
        return new Flow(step, wanted, flow.partitionedBy(), flow.traits()).groupedBy(flow.groupedBy());
    }

    static Expression byPosition(Expression expression, List<Variable> columns) {
        Map<Variable, Read> positions = new HashMap<>();
        for (Variable variable : Expressions.variables(expression)) {
            int column = columns.indexOf(variable);
            if (column < 0) {
                throw new IllegalStateException("No column holds " + variable);
            }
            positions.put(variable, new Read(Layout.column(column)));
        }
        return Expressions.substitute(expression, positions);
    }

    static List<Integer> positions(List<Variable> variables, List<Variable> columns) {
        return variables.stream().map(columns::indexOf).toList();
    }

    private static Dataflow.Label label(Expression filter, List<Variable> wanted, List<Expression> values) {
        List<String> outputs = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            String value = ExpressionText.of(values.get(i));
            String name = ExpressionText.of(wanted.get(i));
            outputs.add(name.equals(value) ? name : value + " AS " + name);
        }
        String projection = outputs.isEmpty() ? "no columns" : String.join(", ", outputs);
        return filter.equals(Expression.TRUE)
                ? new Dataflow.Label("Project", projection, "none")
                : new Dataflow.Label("Filter", ExpressionText.of(filter) + "; keeps " + projection, "none");
    }

    int stageOf(Flow flow) {
        return steps.get(flow.step()).stage();
    }
}
