package org.flinkcypher.plan.translate;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.PathConditions;

/**
 * Plans a variable-length hop. A bounded length unrolls into single hops, which stay partitioned. An unbounded or
 * shortest one is a search over a replica of its relationship types.
 */
final class VariableLength {
    /** Each unrolled hop is a shuffle and a CSR of its own. */
    static final int MOST_UNROLLED = 16;

    private final Frame frame;
    private final PatternGraph graph;
    private final Conditions conditions;
    private final Edge edge;
    private final Edge.Trail trail;
    private final Variable near;

    VariableLength(Frame frame, PatternGraph graph, Conditions conditions, Edge edge, Variable near) {
        this.frame = frame;
        this.graph = graph;
        this.conditions = conditions;
        this.edge = edge;
        this.near = near;
        trail = Objects.requireNonNull(edge.trail());
    }

    /**
     * A walk from the near end, for either way of planning it.
     *
     * @param eachStep conditions over the variables of the trail's {@link PathConditions}
     * @param eachPair the same, with {@code previous} as the step that is taken first
     * @param whole for a shortest path from the left end, conditions that read the path or its relationships
     * @param endsOnly whether nothing needs the trails themselves, nor how many there are
     */
    record Walk(
            Edge edge,
            Edge.Trail trail,
            Variable near,
            String details,
            List<Expression> eachStep,
            List<Expression> eachPair,
            List<Expression> whole,
            boolean endsOnly) {

        Pattern.Direction direction() {
            return edge.directionFrom(near);
        }
    }

    static boolean isSearched(Edge edge) {
        Edge.Trail trail = edge.trail();
        return trail != null && (edge.isShortest() || trail.length().max() > MOST_UNROLLED);
    }

    static int unrolledHops(Edge edge) {
        Edge.Trail trail = edge.trail();
        return trail == null || isSearched(edge) ? 1 : trail.length().max();
    }

    void plan(Demand demand) {
        Walk walk = walk(demand);
        Variable far = edge.far(near);
        boolean into = frame.has(far);
        Catalog catalog = frame.catalog;
        Node.Found found = new Node.Found(
                into ? catalog.fresh("", Type.NODE) : far,
                trail.hops(),
                trail.ids(),
                catalog.fresh("relationships", Type.ANY),
                catalog.fresh("nodes", Type.ANY));
        if (isSearched(edge)) {
            Searches.plan(frame, walk, into ? far : null, found);
        } else {
            Unrolling.plan(frame, walk, found);
            if (into) {
                frame.plan = frame.plan.filter(new Operate(Operation.EQUAL, new Read(found.end()), new Read(far)));
            }
        }
        if (!into) {
            new Hops(catalog, graph, conditions).lookUpReached(frame, far);
        }
        putInPatternOrder(found);
        frame.singleRow = false;
        conditions.applyEarly(frame);
    }

    private Walk walk(Demand demand) {
        PathConditions path = trail.conditions();
        List<Expression> eachStep = new ArrayList<>();
        List<Expression> eachPair = new ArrayList<>();
        List<Expression> whole = new ArrayList<>();
        Multiset<Variable> settledReads = HashMultiset.create();
        for (Expression condition : conditions.pending()) {
            Optional<PathConditions.Step> step = path.forEachStep(condition, frame::has);
            Optional<Expression> pair = path.forEachPair(condition, frame::has);
            step.ifPresent(found -> eachStep.add(found.predicate()));
            pair.ifPresent(found -> eachPair.add(near.equals(edge.left()) ? found : swapped(found)));
            if (pair.isPresent() || step.filter(PathConditions.Step::suffices).isPresent()) {
                conditions.remove(condition);
                Expressions.addReads(condition, settledReads);
            } else if (edge.isShortest() && path.needsWholePath(condition, frame::has)) {
                conditions.remove(condition);
                whole.add(condition);
            }
        }
        Usage usage = frame.catalog.usage();
        Variable named = trail.path();
        boolean endsOnly = demand.use() == Demand.Use.SET
                && !usage.isRandom()
                && eachPair.isEmpty()
                && usage.reads(edge.variable()) == settledReads.count(edge.variable()) + 1
                && (named == null || usage.reads(named) == settledReads.count(named))
                && conditions.pending().stream()
                        .noneMatch(condition -> Expressions.variables(condition).contains(trail.ids()));
        return new Walk(edge, trail, near, graph.describe(edge, near), eachStep, eachPair, whole, endsOnly);
    }

    private Expression swapped(Expression pair) {
        PathConditions path = trail.conditions();
        return Expressions.substitute(
                pair,
                Map.of(path.previous(), new Read(path.relationship()), path.relationship(), new Read(path.previous())));
    }

    private void putInPatternOrder(Node.Found found) {
        Expression relationships = new Read(found.relationships());
        Expression nodes = new Read(found.nodes());
        if (!near.equals(edge.left())) {
            relationships = new Expression.Call("reverse", relationships);
            Expression all = new Operate(Operation.ADD, new Operate(Operation.LIST, new Read(near)), nodes);
            nodes = new Expression.Call("tail", new Expression.Call("reverse", all));
        }
        Lowering.let(frame, edge.variable(), relationships);
        Lowering.let(frame, trail.nodes(), nodes);
    }
}
