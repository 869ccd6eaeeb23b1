package org.flinkcypher.plan.match;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.operator.path.StepFilter;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.DerivedFields;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/** Plans a path as a search of a replica of its relationships from each distinct start, joined back to the rows. */
public final class Searches {
    private final DirectedHop walk;
    private final Catalog catalog;
    private final Node.SearchEdge edge;
    /** The start, the target if there is one, and then the columns that the filters read. */
    private final List<Variable> start = new ArrayList<>();

    private Rows rows;

    private Searches(DirectedHop walk) {
        this.walk = walk;
        rows = walk.from().rows();
        catalog = rows.catalog();
        edge = newEdge(catalog);
    }

    public static Node.SearchEdge newEdge(Catalog catalog) {
        return new Node.SearchEdge(
                catalog.fresh("from", Type.NODE),
                catalog.fresh("to", Type.NODE),
                catalog.fresh("", Type.RELATIONSHIP),
                catalog.fresh("step", Type.ANY),
                catalog.fresh("next", Type.ANY));
    }

    /** The edges with each relationship, and the node that it leads to, as values. */
    static Rows withValues(Rows edges, Node.SearchEdge edge, Expression node) {
        return Entities.let(Entities.let(edges, edge.relationship(), new Read(edge.id())), edge.node(), node);
    }

    static Part plan(DirectedHop walk, Node.Found found) {
        return new Searches(walk).plan(found);
    }

    /** A test that can fail prunes what it can, and its condition then raises the error on the paths that are found. */
    private Part plan(Node.Found found) {
        start.add(walk.near());
        if (walk.hasTarget()) {
            start.add(catalog.fresh("target", Type.ANY));
            rows = rows.let(start.get(1), new Read(walk.far()));
        }
        Variable previous = catalog.fresh("previous", Type.ANY);
        Predicate<DirectedHop.Test> settles =
                test -> mode() == PathSearchSpec.Mode.REACHABLE || Safety.isSafePredicate(test.predicate());
        Rows edges = walk.edges(edge.id(), edge.from(), edge.to(), true);
        List<Expression> eachStep = new ArrayList<>();
        List<Expression> eachPair = new ArrayList<>();
        for (DirectedHop.Test test : walk.tests()) {
            if (test.place() == DirectedHop.Place.INNER_NODES) {
                eachPair.add(walk.at(test, previous, edge.node(), edge.relationship(), edge.node()));
            } else if ((!rows.target().resident() || mustFilterEdges(test))
                    && walk.readsOnlyStep(test)
                    && (Safety.isSafePredicate(test.predicate()) || !settles.test(test))) {
                edges = Entities.lower(
                                edges, EarlyTests.mayHold(walk.at(test, previous, edge.from(), edge.id(), edge.to())))
                        .asFilter();
            } else {
                Expression predicate = walk.at(test, previous, edge.from(), edge.relationship(), edge.node());
                (test.place() == DirectedHop.Place.PAIRS ? eachPair : eachStep)
                        .add(settles.test(test) ? predicate : EarlyTests.mayHold(predicate));
            }
        }

        CarriedFields carried = new CarriedFields(edge, Iterables.concat(eachStep, eachPair));
        Expression step = overStartRow(carried.readIn(Expressions.and(eachStep)));
        Expression pair = overStartRow(carried.readIn(Expressions.and(eachPair)));
        Node.Found listed = carried.listing(found, catalog);
        Expression whole = overStartRow(
                mode() == PathSearchSpec.Mode.TRAILS
                        ? ofRelationships(found)
                        : overLists(found, carried.nodesOf(listed, catalog)));
        Node.Search search = new Node.Search(
                walk.details(),
                mode(),
                walk.length(),
                walk.direction() == Pattern.Direction.BOTH,
                walk.hasTarget(),
                List.copyOf(start),
                edge,
                listed,
                filter(step, edge.relationship(), edge.node()),
                filter(pair, previous, edge.relationship(), edge.node()),
                filter(whole, found.relationships(), listed.nodes()),
                null,
                rows.target().resident() && walk.tests().stream().noneMatch(this::mustFilterEdges));
        Plan paths = rows.plan()
                .distinct(search.start(), List.of())
                .search(search, carried.withValues(edges).plan());
        paths = listed.equals(found) ? paths : paths.let(found.nodes(), carried.nodesOf(listed, catalog));
        return walk.arriving(
                rows.with(new Joining(Node.Role.PATHS, "").onIds(search.start()).of(rows.plan(), paths)), settles);
    }

    /** A search does not know the node that a step leaves, and the relationships that all queries share have no derived fields. */
    private boolean mustFilterEdges(DirectedHop.Test test) {
        return walk.readsOrigin(test)
                || !DerivedFields.readsIn(test.predicate()).isEmpty();
    }

    private PathSearchSpec.Mode mode() {
        return switch (walk.trail().selector()) {
            case SHORTEST -> PathSearchSpec.Mode.SHORTEST;
            case ALL_SHORTEST -> PathSearchSpec.Mode.ALL_SHORTEST;
            case ALL ->
                findsLeastLength(walk)
                        ? PathSearchSpec.Mode.SHORTEST
                        : walk.use() == PathUse.EXISTENCE && !walk.testsPairs()
                                ? PathSearchSpec.Mode.REACHABLE
                                : PathSearchSpec.Mode.TRAILS;
        };
    }

    /** Whether a shortest path, which never returns to its start, does for all. */
    static boolean findsLeastLength(DirectedHop walk) {
        return walk.matching().target().fast()
                && walk.use() == PathUse.LEAST_LENGTH
                && !walk.testsPairs()
                && walk.length().min() <= (walk.endsDiffer() ? 1 : 0)
                && walk.tests().stream().allMatch(test -> Safety.isSafePredicate(test.predicate()));
    }

    /** What the conditions that no step settles ask of the relationships alone. A trail that fails it never becomes a row. */
    private Expression ofRelationships(Node.Found found) {
        Variable list = walk.hop().variable();
        List<Condition> tests = walk.from().pending().stream()
                .filter(condition -> walk.matching().target().fast()
                        && condition.isMovable()
                        && condition.variables().equals(Set.of(list))
                        && walk.tests().stream()
                                .noneMatch(test ->
                                        test.suffices() && test.condition().equals(condition)))
                .toList();
        Expression followed = new Read(found.relationships());
        return Expressions.substitute(
                Matching.mayHold(tests),
                Map.of(
                        list,
                        walk.near().equals(walk.hop().left()) ? followed : new Expression.Call("reverse", followed)));
    }

    private Expression overLists(Node.Found found, Expression reached) {
        Expression relationships = new Read(found.relationships());
        Map<Variable, Expression> lists = new HashMap<>(Map.of(walk.hop().variable(), relationships));
        Variable path = walk.trail().path();
        if (path != null) {
            Expression nodes = new Operate(Operation.ADD, new Operate(Operation.LIST, new Read(walk.near())), reached);
            lists.put(path, new Operate(Operation.PATH, nodes, relationships));
        }
        return Expressions.substitute(Expressions.and(walk.whole()), lists);
    }

    /** The test over the search's values and columns of the start row, which it adds there. */
    private Expression overStartRow(Expression test) {
        Lowered lowered = Entities.lower(rows, test);
        rows = lowered.rows();
        Expressions.variables(lowered.value()).stream()
                .filter(variable -> rows.has(variable) && !start.contains(variable))
                .forEach(start::add);
        return lowered.value();
    }

    private @Nullable StepFilter filter(Expression predicate, Variable... values) {
        List<Variable> layout = new ArrayList<>(start);
        layout.addAll(List.of(values));
        return predicate.equals(Expression.TRUE) ? null : new StepFilter(predicate, layout);
    }
}
