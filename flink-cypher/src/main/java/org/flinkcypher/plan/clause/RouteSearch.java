package org.flinkcypher.plan.clause;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Literal;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.operator.path.Automaton;
import org.flinkcypher.operator.path.PathSearchSpec;
import org.flinkcypher.operator.path.StepFilter;
import org.flinkcypher.plan.clause.RouteConditions.Place;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.ExpressionText;
import org.flinkcypher.plan.logical.Joining;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Lowered;
import org.flinkcypher.plan.rows.Rows;

/** Plans a traversal as a search by an automaton from each distinct start, joined back to the rows. */
final class RouteSearch {
    private final Clause.Traversal traversal;
    private final RouteConditions conditions;
    private final Catalog catalog;
    private final RouteEdges edges;

    /** The start, the target if there is one, the columns that conditions read, and at last the start as a value. */
    private final List<Variable> start = new ArrayList<>();

    private final Node.Found found;
    private final boolean hasTarget;
    private Rows rows;

    RouteSearch(Lowering expressions, Rows input, Clause.Traversal traversal) {
        this.traversal = traversal;
        rows = input;
        catalog = input.catalog();
        conditions = new RouteConditions(traversal, input);
        edges = new RouteEdges(expressions, catalog, traversal);
        hasTarget = input.has(traversal.end());
        found = new Node.Found(
                hasTarget ? catalog.fresh("", Type.NODE) : traversal.end(),
                catalog.length(traversal.path()),
                traversal.counts(),
                traversal.path(),
                catalog.fresh("", Type.ANY));
    }

    RouteConditions conditions() {
        return conditions;
    }

    /** The rows with the end, the path and its counts. */
    Rows plan(Clause.Selection.Kind kind, long count) {
        start.add(idOf(traversal.start()));
        if (hasTarget) {
            start.add(idOf(traversal.end()));
        }
        List<Automaton.Stop> stops = new ArrayList<>();
        List<Automaton.Leg> legs = new ArrayList<>();
        List<Automaton.Step> steps = new ArrayList<>();
        int leg = -1;
        for (Place place : conditions.places()) {
            Pattern.Hop hop = place.hop();
            if (hop != null) {
                steps.add(step(place, hop));
                leg = place.leg();
                continue;
            }
            if (!steps.isEmpty()) {
                legs.add(leg(leg, List.copyOf(steps)));
                steps.clear();
            }
            stops.add(new Automaton.Stop(
                    place.elements().get(0), new Automaton.Check(lowered(place.local()), lowered(place.spanning()))));
        }
        Expression whole = lowered(conditions.whole());
        Variable origin = catalog.fresh("start", Type.ANY);
        rows = Entities.let(rows, origin, new Read(start.get(0)));
        start.add(origin);
        Set<Variable> layout = new LinkedHashSet<>(start);
        layout.addAll(List.of(traversal.path(), traversal.counts()));
        layout.addAll(traversal.route().elements());
        traversal.route().legs().forEach(one -> layout.addAll(one.lists()));
        return search(new Automaton(
                List.copyOf(layout),
                stops,
                legs,
                whole,
                traversal.fromLeft(),
                traversal.route().repeats(),
                kind,
                count,
                kind != Clause.Selection.Kind.ALL && count == 1 && isOneStep(),
                traversal.route().legs().stream()
                        .flatMap(one -> one.hops().stream())
                        .noneMatch(hop -> hop.direction() == Pattern.Direction.BOTH)));
    }

    private Rows search(Automaton automaton) {
        PathSearchSpec.Mode mode = switch (automaton.selection()) {
            case ALL -> PathSearchSpec.Mode.TRAILS;
            case PATHS -> PathSearchSpec.Mode.SHORTEST;
            case GROUPS -> PathSearchSpec.Mode.ALL_SHORTEST;
        };
        Node.Search search = new Node.Search(
                details(automaton),
                mode,
                new Pattern.Length(0, automaton.maxLength()),
                false,
                hasTarget,
                List.copyOf(start),
                edges.edge(),
                found,
                automaton.isOneStep()
                        ? stepFilter(automaton.legs().get(0).steps().get(0))
                        : null,
                null,
                null,
                automaton,
                rows.target().resident() && edges.isPlain());
        Plan paths = rows.plan().distinct(search.start(), List.of()).search(search, edges.plan());
        return rows.with(new Joining(Node.Role.PATHS, "").onIds(search.start()).of(rows.plan(), paths))
                .with(rows.facts().withNonNull(List.of(found.end(), traversal.path())))
                .with(rows.order().ofSingleRow(false));
    }

    private Variable idOf(Variable node) {
        Variable id = catalog.fresh(node.name(), Type.NODE);
        rows = Entities.let(rows, id, new Read(node)).withoutNull(id);
        return id;
    }

    /** Over a resident graph the search tests all that it can, so that it can read the edges which all queries share. */
    private Automaton.Step step(Place place, Pattern.Hop hop) {
        List<Expression> ofEdges = place.local().stream()
                .filter(test -> !EarlyTests.isMovable(test)
                        || (!rows.target().resident() && conditions.readsOnlyEdge(test, place)))
                .toList();
        List<Variable> elements = place.elements();
        int flag = edges.addFlag(
                hop,
                traversal,
                conditions.followsPattern() == traversal.fromLeft() ? elements : Lists.reverse(elements),
                ofEdges);
        Expression local = lowered(
                place.local().stream().filter(test -> !ofEdges.contains(test)).toList());
        return new Automaton.Step(
                flag,
                elements.get(0),
                elements.get(1),
                elements.get(2),
                new Automaton.Check(local, lowered(place.spanning())));
    }

    private Automaton.Leg leg(int number, List<Automaton.Step> steps) {
        GeneralPath.Leg leg = traversal.route().legs().get(number);
        Set<Variable> read = Expressions.variables(Expressions.and(conditions.soFar(number)));
        List<List<Variable>> lists = IntStream.range(0, leg.lists().size())
                .filter(i -> read.contains(leg.lists().get(i)))
                .mapToObj(i -> List.of(leg.elements().get(i), leg.lists().get(i)))
                .toList();
        return new Automaton.Leg(steps, leg.min(), leg.max(), lists, lowered(conditions.soFar(number)));
    }

    /** The pattern alone decides this, since the two searches choose differently among equal paths. */
    private boolean isOneStep() {
        List<Place> places = conditions.places();
        return hasTarget
                && places.size() == 3
                && traversal.route().legs().get(0).min() <= 1
                && conditions.whole().isEmpty()
                && places.stream()
                        .allMatch(place -> place.spanning().isEmpty()
                                && (place.hop() != null || place.local().isEmpty()))
                && !Expressions.variables(Expressions.and(places.get(1).local()))
                        .contains(places.get(1).elements().get(2));
    }

    /** The automaton goes back to the start, so the node that its step leaves is the one that an edge leads to. */
    private StepFilter stepFilter(Automaton.Step step) {
        Node.SearchEdge edge = edges.edge();
        Expression relationship = new Operate(Operation.INDEX, new Read(edge.relationship()), new Literal(0L));
        return new StepFilter(
                Expressions.substitute(
                        step.check().local(),
                        Map.of(step.relationship(), relationship, step.from(), new Read(edge.node()))),
                Stream.concat(start.stream(), Stream.of(edge.relationship(), edge.node()))
                        .toList());
    }

    /** The tests over the search's values and columns of the start row, which it adds there. */
    private Expression lowered(List<Expression> tests) {
        Lowered lowered = Entities.lower(
                rows, Expressions.and(tests.stream().map(EarlyTests::mayHold).toList()));
        rows = lowered.rows();
        Expressions.variables(lowered.value()).stream()
                .filter(variable -> rows.has(variable) && !start.contains(variable))
                .forEach(start::add);
        return lowered.value();
    }

    private String details(Automaton automaton) {
        String legs = traversal.route().legs().stream()
                .map(leg -> leg.hops().stream()
                                .map(hop -> "[" + ExpressionText.of(hop.types()) + "]")
                                .collect(Collectors.joining())
                        + (leg.times() == null
                                ? ""
                                : "{" + leg.min() + "," + (leg.max() == Pattern.Length.UNBOUNDED ? "" : leg.max())
                                        + "}"))
                .collect(Collectors.joining(" "));
        return "from (" + traversal.start().name() + ") along " + legs
                + (automaton.count() > 1 ? ", " + automaton.count() : ",");
    }
}
