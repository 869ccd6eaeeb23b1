package org.flinkcypher.plan.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.operator.path.StepFilter;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Plan;
import org.jspecify.annotations.Nullable;

/** Plans an unbounded or shortest path: a search from each distinct start, joined back to the rows. */
final class Searches {
    private final Frame frame;
    private final Catalog catalog;
    private final VariableLength.Walk walk;
    private final Node.SearchEdge edge;
    private final Variable previous;

    /** The start, the target if there is one, and then the columns that the filters read. */
    private final List<Variable> start = new ArrayList<>();

    private Searches(Frame frame, VariableLength.Walk walk) {
        this.frame = frame;
        this.walk = walk;
        catalog = frame.catalog;
        edge = new Node.SearchEdge(
                catalog.fresh("from", Type.NODE),
                catalog.fresh("to", Type.NODE),
                catalog.fresh("", Type.RELATIONSHIP),
                catalog.fresh("step", Type.ANY),
                catalog.fresh("next", Type.ANY));
        previous = catalog.fresh("previous", Type.ANY);
    }

    static void plan(Frame frame, VariableLength.Walk walk, @Nullable Variable target, Node.Found found) {
        new Searches(frame, walk).plan(target, found);
    }

    private void plan(@Nullable Variable target, Node.Found found) {
        PathConditions path = walk.trail().conditions();
        start.add(walk.near());
        if (target != null) {
            Variable copy = catalog.fresh("target", Type.ANY);
            frame.plan = frame.plan.let(copy, new Read(target));
            start.add(copy);
        }
        Conditions eachStep = new Conditions(List.of());
        Map<Variable, Read> asIds = Map.of(path.relationship(), new Read(edge.id()), path.node(), new Read(edge.to()));
        List<Expression> tested = new ArrayList<>();
        for (Expression test : walk.eachStep()) {
            boolean onEdges = !frame.target().resident()
                    && Conditions.isMovable(test)
                    && asIds.keySet().containsAll(Expressions.variables(test));
            if (onEdges) {
                eachStep.add(Expressions.substitute(test, asIds));
            } else {
                tested.add(test);
            }
        }
        Frame edges = edges(eachStep);
        Expression step = overValues(tested);
        Expression pair = overValues(walk.eachPair());
        Expression whole = overLists(found);
        Node.Search search = new Node.Search(
                walk.details(),
                mode(),
                walk.trail().length(),
                walk.direction() == Pattern.Direction.BOTH,
                target != null,
                List.copyOf(start),
                edge,
                found,
                filter(step, edge.relationship(), edge.node()),
                filter(pair, previous, edge.relationship()),
                filter(whole, found.relationships(), found.nodes()),
                frame.target().resident());
        Plan paths = frame.plan.distinct(search.start(), List.of()).search(search, edges.plan);
        frame.plan = new Joining(Node.Role.JOIN, "paths").onIds(search.start()).of(frame.plan, paths);
        frame.nonNull.add(found.end());
    }

    private PathSearchSpec.Mode mode() {
        return switch (walk.trail().selector()) {
            case SHORTEST -> PathSearchSpec.Mode.SHORTEST;
            case ALL_SHORTEST -> PathSearchSpec.Mode.ALL_SHORTEST;
            case ALL -> walk.endsOnly() ? PathSearchSpec.Mode.REACHABLE : PathSearchSpec.Mode.TRAILS;
        };
    }

    private Frame edges(Conditions conditions) {
        Edge hop = new Edge(edge.id(), edge.from(), edge.to(), walk.edge().types(), walk.direction(), null);
        Map<Variable, LabelTest> labels = new LinkedHashMap<>(Map.of(edge.from(), LabelTest.NONE));
        labels.put(edge.to(), LabelTest.NONE);
        PatternGraph graph = new PatternGraph(Frame.unit(catalog), labels, List.of(hop));
        Frame edges = new Hops(catalog, graph, conditions)
                .side(hop, edge.from(), true, true)
                .rows();
        Lowering.let(edges, edge.relationship(), new Read(edge.id()));
        Lowering.let(edges, edge.node(), new Read(edge.to()));
        return edges;
    }

    /** The tests as one expression over the search's values and columns of the start row, which it adds there. */
    private Expression overValues(List<Expression> tests) {
        PathConditions path = walk.trail().conditions();
        Map<Variable, Read> values = Map.of(
                path.previous(), new Read(previous),
                path.relationship(), new Read(edge.relationship()),
                path.node(), new Read(edge.node()));
        return overStartRow(Expressions.substitute(Expressions.and(tests), values));
    }

    private Expression overLists(Node.Found found) {
        Expression relationships = new Read(found.relationships());
        Map<Variable, Expression> lists = new HashMap<>(Map.of(walk.edge().variable(), relationships));
        Variable path = walk.trail().path();
        if (path != null) {
            Expression first = new Operate(Operation.LIST, new Read(walk.near()));
            Expression nodes = new Operate(Operation.ADD, first, new Read(found.nodes()));
            lists.put(path, new Operate(Operation.PATH, nodes, relationships));
        }
        return overStartRow(Expressions.substitute(Expressions.and(walk.whole()), lists));
    }

    private Expression overStartRow(Expression test) {
        Expression lowered = Entities.lower(frame, test);
        Expressions.variables(lowered).stream()
                .filter(variable -> frame.has(variable) && !start.contains(variable))
                .forEach(start::add);
        return lowered;
    }

    private @Nullable StepFilter filter(Expression predicate, Variable first, Variable second) {
        List<Variable> layout = new ArrayList<>(start);
        layout.addAll(List.of(first, second));
        return predicate.equals(Expression.TRUE) ? null : new StepFilter(predicate, layout);
    }
}
