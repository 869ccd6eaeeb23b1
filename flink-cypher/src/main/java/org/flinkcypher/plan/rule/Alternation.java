package org.flinkcypher.plan.rule;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.Safety;
import org.flinkcypher.plan.rows.Tables;

/**
 * The kinds of node that some repeating hops pass in turn. Where no table holds nodes of two turns, a node tells which hop comes
 * next, so one hop of all their types follows the same paths.
 */
final class Alternation {
    private final GeneralPath.Leg leg;
    private final Tables tables;
    private final Pattern.Hop merged;

    /** For each hop, the tables of the nodes that it leaves. */
    private final List<Set<String>> turns = new ArrayList<>();

    private Alternation(GeneralPath.Leg leg, Tables tables, Variable relationship) {
        this.leg = leg;
        this.tables = tables;
        Set<Pattern.Direction> directions =
                leg.hops().stream().map(Pattern.Hop::direction).collect(Collectors.toSet());
        merged = new Pattern.Hop(
                relationship,
                LabelTest.anyOf(leg.hops().stream().map(Pattern.Hop::types).toList()),
                directions.size() == 1 ? directions.iterator().next() : Pattern.Direction.BOTH,
                null);
        leg.hops().forEach(hop -> turns.add(new LinkedHashSet<>()));
        for (int hop = 0; hop < turns.size(); hop++) {
            for (Tables.Way way : waysOf(leg.hops().get(hop))) {
                if (tables.nodes(labelsAt(hop)).contains(way.near())
                        && tables.nodes(labelsAt(hop + 1)).contains(way.far())) {
                    turns.get(hop).add(way.near());
                    turns.get((hop + 1) % turns.size()).add(way.far());
                }
            }
        }
    }

    /** A leg of one hop, which has the same paths as the other between nodes that pass {@code ends}, if all their nodes pass a test of its first. */
    record Merged(GeneralPath.Leg leg, LabelTest ends, Expression ofEachNode) {}

    static Optional<Merged> merge(GeneralPath.Leg leg, Surroundings surroundings) {
        Alternation alternation = new Alternation(leg, surroundings.tables(), surroundings.fresh(Type.RELATIONSHIP));
        return (long) leg.min() * leg.hops().size() < Pattern.Length.UNBOUNDED
                        && IntStream.range(0, leg.hops().size()).allMatch(alternation::isForced)
                ? alternation.merged(surroundings)
                : Optional.empty();
    }

    /** Whether a hop's nodes can be told by their labels, and the merged hop has no other way on from them. */
    private boolean isForced(int hop) {
        Set<String> turn = turns.get(hop);
        Pattern.Hop own = leg.hops().get(hop);
        return !turn.isEmpty()
                && turns.subList(0, hop).stream().allMatch(earlier -> Collections.disjoint(earlier, turn))
                && tables.labelsOf(turn).isPresent()
                && waysFrom(hop).stream()
                        .allMatch(way -> waysOf(own).contains(way)
                                && (own.types().equals(merged.types())
                                        || tables.allPass(
                                                own.types(), List.of(way.table().name()))));
    }

    private Optional<Merged> merged(Surroundings surroundings) {
        List<Variable> nodes = List.of(surroundings.fresh(Type.NODE), surroundings.fresh(Type.NODE));
        List<Expression> tests = new ArrayList<>();
        List<Expression> ofEachNode = new ArrayList<>();
        for (Expression test : Expressions.conjuncts(leg.where())) {
            Set<Variable> read = Sets.intersection(Expressions.variables(test), Set.copyOf(leg.elements()));
            int hop = Iterables.indexOf(
                    leg.hops(), each -> elementsOf(leg.hops().indexOf(each)).containsAll(read));
            if (hop < 0 || !Safety.isSafePredicate(test)) {
                return Optional.empty();
            } else if (isImplied(test, hop)) {
                continue;
            }
            int stop = read.size() == 1 ? leg.nodes().indexOf(Iterables.getOnlyElement(read)) : -1;
            if (stop < 0) {
                List<Variable> own = elementsOf(hop);
                Map<Variable, Read> names = Map.of(
                        own.get(0),
                        new Read(nodes.get(0)),
                        own.get(1),
                        new Read(merged.variable()),
                        own.get(2),
                        new Read(nodes.get(1)));
                tests.add(inTurn(hop, nodes.get(0), Expressions.substitute(test, names)));
            } else {
                // No end is of an inner turn, so a test of one may as well be made of all the nodes.
                Variable node = nodes.get(stop == turns.size() ? 1 : 0);
                (stop % turns.size() == 0 ? tests : ofEachNode)
                        .add(inTurn(
                                stop % turns.size(),
                                node,
                                Expressions.substitute(test, Map.of(leg.nodes().get(stop), new Read(node)))));
            }
        }
        // Both ends are of the first turn, so only whole repetitions match, and the least length may be rounded down.
        Pattern.Length length = new Pattern.Length(
                Math.max(0, (leg.min() - 1) * turns.size() + 1), IntMath.saturatedMultiply(leg.max(), turns.size()));
        List<Variable> lists = Stream.of(Type.NODE, Type.NODE, Type.RELATIONSHIP)
                .map(type -> surroundings.fresh(Type.listOf(type)))
                .toList();
        return Optional.of(new Merged(
                new GeneralPath.Leg(nodes, List.of(merged), length, lists, Expressions.and(tests)),
                labelsOfTurn(0),
                Expressions.and(ofEachNode)));
    }

    private Expression inTurn(int turn, Variable node, Expression test) {
        return new Operate(
                Operation.OR, new Operate(Operation.NOT, new HasLabels(new Read(node), labelsOfTurn(turn))), test);
    }

    private boolean isImplied(Expression test, int hop) {
        return test instanceof HasLabels has
                && LabelConditions.testsOneOf(leg.nodes(), test)
                && tables.allPass(
                        has.test(),
                        has.target().equals(new Read(leg.nodes().get(hop)))
                                ? turns.get(hop)
                                : waysFrom(hop).stream().map(Tables.Way::far).toList());
    }

    private List<Variable> elementsOf(int hop) {
        return List.of(
                leg.nodes().get(hop),
                leg.hops().get(hop).variable(),
                leg.nodes().get(hop + 1));
    }

    private LabelTest labelsAt(int node) {
        return LabelConditions.of(leg.nodes().get(node), leg.where());
    }

    private LabelTest labelsOfTurn(int hop) {
        return tables.labelsOf(turns.get(hop)).orElseThrow();
    }

    private List<Tables.Way> waysOf(Pattern.Hop hop) {
        return tables.ways(hop.types(), hop.direction());
    }

    private List<Tables.Way> waysFrom(int hop) {
        return waysOf(merged).stream()
                .filter(way -> turns.get(hop).contains(way.near()))
                .toList();
    }
}
