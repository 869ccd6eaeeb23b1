package org.flinkcypher.plan.clause;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Quantified;
import org.flinkcypher.ir.Expression.Quantifier;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.Folds;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.RouteParts;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.GraphAccess;
import org.flinkcypher.plan.logical.PathConditions;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Rows;
import org.jspecify.annotations.Nullable;

/** Puts each condition of a traversal at the earliest place where its search can test it. */
final class RouteConditions {
    private final Clause.Traversal traversal;
    private final Rows rows;
    private final Catalog catalog;
    private final RouteParts parts;
    private final Map<Variable, Expression> values;

    /** In the order in which the search passes them. */
    private final List<Place> places = new ArrayList<>();

    private final ListMultimap<Integer, Expression> soFar = ArrayListMultimap.create();
    private final List<Expression> whole = new ArrayList<>();
    private final List<Expression> filters = new ArrayList<>();
    private final List<Expression> raising = new ArrayList<>();

    /**
     * A stop, which has no hop, or a hop of a leg.
     *
     * @param elements its node or, in the search's order, a node, the relationship and the other node
     */
    record Place(
            int leg,
            Pattern.@Nullable Hop hop,
            List<Variable> elements,
            List<Expression> local,
            List<Expression> spanning) {
        Place(int leg, Pattern.@Nullable Hop hop, List<Variable> elements) {
            this(leg, hop, elements, new ArrayList<>(), new ArrayList<>());
        }
    }

    RouteConditions(Clause.Traversal traversal, Rows rows) {
        this.traversal = traversal;
        this.rows = rows;
        catalog = rows.catalog();
        parts = new RouteParts(traversal, () -> catalog.fresh("i", Type.INTEGER));
        values = parts.values();
        GeneralPath route = traversal.route();
        for (int leg = 0; leg <= route.legs().size(); leg++) {
            places.add(new Place(-1, null, List.of(route.stops().get(leg))));
            for (int i = 0; leg < route.legs().size() && i < leg(leg).hops().size(); i++) {
                List<Variable> elements = List.of(
                        leg(leg).nodes().get(i),
                        leg(leg).hops().get(i).variable(),
                        leg(leg).nodes().get(i + 1));
                places.add(
                        new Place(leg, leg(leg).hops().get(i), followsPattern() ? elements : Lists.reverse(elements)));
            }
        }
        if (!followsPattern()) {
            Collections.reverse(places);
        }
        for (int leg = 0; leg < route.legs().size(); leg++) {
            for (Expression test : Expressions.conjuncts(leg(leg).where())) {
                place(test, leg);
            }
        }
        Expressions.conjuncts(route.where()).forEach(this::placeOnce);
    }

    /** A search that selects goes back from the ends to the start. */
    boolean followsPattern() {
        return traversal.fromLeft() == (traversal.selection().kind() == Clause.Selection.Kind.ALL);
    }

    List<Place> places() {
        return places;
    }

    /** What must hold of a leg's lists after each repetition. */
    List<Expression> soFar(int leg) {
        return soFar.get(leg);
    }

    /** What the search tests on the whole path. */
    List<Expression> whole() {
        return whole;
    }

    /** What only operators can test, on the paths that the search has found. */
    List<Expression> filters() {
        return filters;
    }

    /** The conditions that can fail. The search lets such a path pass, so these are tested again to raise the error. */
    List<Expression> raising() {
        return raising;
    }

    private GeneralPath.Leg leg(int number) {
        return traversal.route().legs().get(number);
    }

    private void placeOnce(Expression test) {
        for (int leg = 0; leg < traversal.route().legs().size(); leg++) {
            List<Variable> lists = leg(leg).lists();
            if (test instanceof Quantified each
                    && each.quantifier() == Quantifier.ALL
                    && each.list() instanceof Read list
                    && lists.contains(list.variable())) {
                place(
                        Expressions.substitute(
                                each.predicate(),
                                Map.of(each.item(), new Read(leg(leg).elements().get(lists.indexOf(list.variable()))))),
                        leg);
                return;
            }
            if (followsPattern() && holdsOfEachBeginning(test, lists)) {
                soFar.put(leg, test);
            }
        }
        place(test, -1);
    }

    /** @param leg the one in each of whose repetitions it must hold, or -1 */
    private void place(Expression test, int leg) {
        Set<Variable> read = new HashSet<>(Expressions.variables(test));
        read.removeIf(variable -> !isOwn(variable));
        boolean movable = EarlyTests.isMovable(test);
        Expression onPath = leg < 0
                ? withValues(test, values)
                : parts.inEachRepetition(
                        leg,
                        once -> withValues(
                                test,
                                ImmutableMap.<Variable, Expression>builder()
                                        .putAll(values)
                                        .putAll(once)
                                        .buildKeepingLast()));
        Set<Variable> passed = new HashSet<>();
        Place earliest = null;
        for (Place place : places) {
            boolean repeats = place.hop() != null && leg(place.leg()).times() != null;
            if (leg < 0 ? repeats : repeats && place.leg() != leg) {
                continue;
            }
            passed.addAll(place.elements());
            boolean isInside = leg < 0 || place.leg() == leg;
            boolean isOfEdge = place.hop() != null && canRunOnAllEdges(test) && readsOnlyEdge(test, place);
            if (isInside && place.elements().containsAll(read) && (movable || isOfEdge)) {
                place.local().add(test);
                raiseLater(test, onPath);
                return;
            }
            earliest = earliest == null && isInside && passed.containsAll(read) ? place : earliest;
        }
        if (movable && earliest != null) {
            earliest.spanning().add(test);
            raiseLater(test, onPath);
        } else if (movable && traversal.selection().kind() != Clause.Selection.Kind.ALL) {
            whole.add(onPath);
            raiseLater(onPath, onPath);
        } else {
            filters.add(onPath);
        }
    }

    /** The error of a subquery could not wait until its relationship is on a path. */
    private static boolean canRunOnAllEdges(Expression test) {
        return !Safety.isRandom(test)
                && !Expressions.contains(test, part -> part instanceof Expression.Subquery && !Safety.isSafe(part));
    }

    /** Whether a condition reads nothing of the rows, so that it can filter the relationships once for all searches. */
    boolean readsOnlyEdge(Expression test, Place place) {
        return Expressions.variables(test).stream()
                .noneMatch(variable -> rows.has(variable)
                        || (isOwn(variable) && !place.elements().contains(variable)));
    }

    private void raiseLater(Expression test, Expression onPath) {
        if (!Safety.isSafePredicate(test)) {
            raising.add(onPath);
        }
    }

    private boolean isOwn(Variable variable) {
        return values.containsKey(variable)
                || variable.equals(traversal.path())
                || traversal.route().elements().contains(variable);
    }

    private boolean holdsOfEachBeginning(Expression test, List<Variable> lists) {
        List<Variable> read =
                Expressions.variables(test).stream().filter(this::isOwn).toList();
        if (!EarlyTests.isMovable(test) || read.size() != 1 || !lists.contains(read.get(0))) {
            return false;
        }
        Pattern.Hop hop = new Pattern.Hop(read.get(0), LabelTest.NONE, Pattern.Direction.OUT, null);
        PathConditions path = new PathConditions(
                new Pattern(null, Pattern.Selector.ALL, List.of(), List.of(hop)), hop, catalog.variables());
        return Folds.listOf(test).equals(Optional.of(read.get(0)))
                || path.isUpperLimit(test)
                || path.forEachStep(test, variable -> true).isPresent()
                || path.forEachPair(test, variable -> true).isPresent();
    }

    /** A pattern can match only a variable, so where the graph is read each value is named by a loop over just it. */
    private Expression withValues(Expression test, Map<Variable, Expression> given) {
        if (!GraphAccess.occursIn(test)) {
            return Expressions.substitute(test, given);
        }
        Expression bound = test;
        for (Variable variable : Expressions.variables(test)) {
            Expression value = given.get(variable);
            if (value != null) {
                Variable name = catalog.fresh(variable.name(), Type.ANY);
                bound = new Quantified(
                        Quantifier.ALL,
                        name,
                        new Operate(Operation.LIST, value),
                        Expressions.substitute(bound, Map.of(variable, new Read(name))));
            }
        }
        return bound;
    }
}
