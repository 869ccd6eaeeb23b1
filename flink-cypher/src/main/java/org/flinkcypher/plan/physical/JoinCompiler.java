package org.flinkcypher.plan.physical;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.dataflow.Dataflow;
import org.flinkcypher.dataflow.Exchange;
import org.flinkcypher.dataflow.Step;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.CombineSpec;
import org.flinkcypher.operator.join.IndexSpec;
import org.flinkcypher.operator.join.JoinSpec;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.physical.StepList.Inlet;

/** Compiles the operators with two inputs. */
final class JoinCompiler {
    private final PlanCompiler compiler;
    private final StepList steps;
    private final ReadVariables read;
    private final Plan plan;

    JoinCompiler(PlanCompiler compiler, Plan plan) {
        this.compiler = compiler;
        this.plan = plan;
        steps = compiler.steps();
        read = compiler.read();
    }

    Flow join(Node.Join join) {
        JoinColumns columns = JoinColumns.of(plan, join, read);
        Flow left = compiler.arranged(plan.input(), columns.left());
        if (join.shared()) {
            return joinShared(join, columns, left);
        }
        Flow right = compiler.arranged(plan.inputs().get(1), columns.right());
        List<Integer> route = columns.keys().route();
        List<Inlet> inlets = List.of(routed(left, route), routed(right, route));
        int stage = steps.firstStage(inlets);
        boolean indexed =
                join.timing() != JoinSpec.Timing.STANDING && left.traits().changing() && steps.stageOf(left) < stage;
        JoinSpec spec =
                columns.spec(join, left.traits().changing(), right.traits().changing(), indexed);
        if (indexed) {
            inlets = List.of(inlets.get(0), index(inlets.get(1), stage));
        }
        int step = steps.add(spec, inlets, label(join, spec, columns.payload()));
        steps.notes().expressions(step, spec, columns.numbering());
        Set<Variable> partitioning = new HashSet<>();
        if (route.size() == 1 && spec.keys().byId()) {
            partitioning.add(left.columns().get(0));
        }
        boolean changing = spec.leftChanges() || spec.rightChanges();
        boolean mayRetract =
                changing || left.traits().mayRetract() || right.traits().mayRetract();
        return new Flow(
                step, columns.outputs(), partitioning, new Flow.Traits(changing, mayRetract, false, !route.isEmpty()));
    }

    private Inlet index(Inlet rows, int stage) {
        Flow flow = rows.flow();
        Dataflow.Label label = new Dataflow.Label("Index", ExpressionText.names(flow.columns()), "edges as CSR");
        int step = steps.addInStage(stage, new IndexSpec(flow.columns().size()), List.of(rows), label);
        return Inlet.local(new Flow(step, flow.columns(), Set.of(), flow.traits()));
    }

    /** Rows stay where they are, except once: those that come from one start are dealt out to all threads. */
    private Flow joinShared(Node.Join join, JoinColumns columns, Flow left) {
        JoinSpec spec = columns.spec(join, left.traits().changing(), false, false);
        Flow.Traits traits = left.traits();
        boolean expands = join.role() == Node.Role.EXPAND;
        boolean dealsOut = expands && !traits.spread() && !traits.distinct();
        Inlet inlet = dealsOut ? new Inlet(left, byIdentity(spec.keys().route())) : Inlet.local(left);
        Step.Shared shared = compiler.shared(plan.inputs().get(1), columns.right(), spec.sharedRight());
        int step = steps.add(spec, List.of(inlet), shared, label(join, spec, columns.payload()));
        steps.notes().expressions(step, spec, columns.numbering());
        return new Flow(
                step,
                columns.outputs(),
                dealsOut ? Set.of(left.columns().get(0)) : left.partitionedBy(),
                new Flow.Traits(
                        false, traits.mayRetract(), traits.distinct() && !expands, traits.spread() || dealsOut));
    }

    /** Rows that are nothing but a key are likely to repeat, so they merge before they travel. */
    private Inlet routed(Flow flow, List<Integer> route) {
        if (route.size() == 1 && flow.partitionedBy().contains(flow.columns().get(0))) {
            return Inlet.local(flow);
        }
        Flow sent = flow;
        if (flow.columns().size() <= 1 && !flow.traits().distinct()) {
            int step = steps.add(
                    new CombineSpec(flow.columns().size()),
                    List.of(Inlet.local(flow)),
                    PlanCompiler.stateless("Combine", ExpressionText.names(flow.columns())));
            sent = new Flow(step, flow.columns(), flow.partitionedBy(), flow.traits());
        }
        return new Inlet(sent, byIdentity(route));
    }

    private static Exchange byIdentity(List<Integer> columns) {
        return new Exchange(Exchange.Kind.BY_IDENTITY, columns);
    }

    private static Dataflow.Label label(Node.Join join, JoinSpec spec, List<Variable> payload) {
        StringBuilder details = new StringBuilder(join.details());
        if (join.role() == Node.Role.EXPAND) {
            details.append(join.kind() == JoinSpec.Kind.OUTER ? " outer" : "");
            boolean onlyMarks =
                    payload.stream().allMatch(variable -> variable.type().equals(Type.BOOLEAN));
            details.append(onlyMarks && join.leftKeys().size() == 1 ? " degree" : "");
            details.append(join.kind() == JoinSpec.Kind.LIST ? " in lists" : "");
            details.append(join.kind() == JoinSpec.Kind.INTERSECT ? ", by intersection" : "");
        } else if (join.role() == Node.Role.NODE_LOOKUP && !payload.isEmpty()) {
            details.append(": ").append(ExpressionText.names(payload));
        }
        if (!join.condition().equals(Expression.TRUE)) {
            details.append(" where ").append(ExpressionText.of(join.condition()));
        }
        if (join.timing() != JoinSpec.Timing.STANDING) {
            details.append(join.timing() == JoinSpec.Timing.BEFORE ? ", as it was" : ", as it is");
        }
        return new Dataflow.Label(join.role().title(), details.toString(), state(join, spec));
    }

    private static String state(Node.Join join, JoinSpec spec) {
        String right = switch (join.role()) {
            case EXPAND, PATH_EXISTS -> "edges as CSR";
            case NODE_LOOKUP, NODE_SEEK -> "nodes";
            case APPLY, JOIN -> "second input";
        };
        if (join.shared()) {
            return "none, reads shared " + right;
        } else if (spec.indexed()) {
            return "none, reads the index";
        } else if (spec.keepsOnlyDegrees()) {
            return "rows, and a count for each key";
        } else if (spec.keepsLeft()) {
            return spec.keepsRight() ? "rows and " + right : "rows";
        }
        return spec.keepsRight() ? right : right + " until the answer is known";
    }

    Flow search(Node.Search search) {
        Node.Found found = search.found();
        List<Variable> wanted = read.of(plan);
        boolean needsPath = search.mode() != PathSearchSpec.Mode.REACHABLE
                && Stream.of(found.ids(), found.relationships(), found.nodes()).anyMatch(wanted::contains);
        PathSearchSpec spec = new PathSearchSpec(
                search.mode(),
                search.length().min(),
                search.length().max(),
                search.undirected(),
                search.hasTarget(),
                search.start().size(),
                needsPath,
                search.step(),
                search.pair(),
                search.whole());
        Flow starts = compiler.arranged(plan.input(), search.start());
        List<Inlet> inlets = new ArrayList<>(List.of(routed(starts, List.of(0))));
        Node.SearchEdge edge = search.edge();
        List<Variable> edgeColumns = List.of(edge.from(), edge.to(), edge.id(), edge.relationship(), edge.node());
        Map<Variable, Expression> unread = new LinkedHashMap<>();
        edgeColumns.subList(3, 5).forEach(value -> unread.put(value, Expression.NULL));
        unread.keySet().removeAll(read.edgeValues(plan, search));
        Step.Shared shared = null;
        if (search.shared()) {
            shared = compiler.shared(plan.inputs().get(1).project(unread), edgeColumns, PathSearchSpec.sharedEdges());
        } else {
            Flow edges = steps.arrange(compiler.flow(plan.inputs().get(1)).with(unread), edgeColumns);
            inlets.add(new Inlet(edges, Exchange.BROADCAST));
        }
        String mode = search.mode().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        String state = shared != null
                ? "none, reads shared edges"
                : "starts and what they reach, and all these edges in every subtask";
        int step =
                steps.add(spec, inlets, shared, new Dataflow.Label("PathSearch", search.details() + " " + mode, state));
        List<Variable> named =
                List.of(found.relationships(), found.end(), search.start().get(0));
        steps.notes().expressions(step, spec, search.start(), steps.notes().declaration(named));
        boolean changing =
                inlets.stream().anyMatch(inlet -> inlet.flow().traits().changing());
        return new Flow(
                step,
                ReadVariables.concat(search.start(), found.all()),
                Set.of(search.start().get(0)),
                new Flow.Traits(changing, changing || starts.traits().mayRetract(), false, false));
    }
}
