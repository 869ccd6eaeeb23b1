package org.flinkcypher.plan.rule;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.flinkcypher.error.Position;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Clauses;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;

/** A short route as single hops, for one number of repetitions of each leg. */
final class UnrolledRoute {
    private static final int MOST_HOPS = 8;
    private static final int MOST_VARIANTS = 6;

    private final GeneralPath route;
    private final Surroundings surroundings;
    private final Map<Variable, Read> names;
    private final List<Pattern> patterns = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();

    /** All that the path passes, in order. */
    private final List<Variable> nodes = new ArrayList<>();

    private UnrolledRoute(GeneralPath route, Map<Variable, Read> given, Surroundings surroundings) {
        this.route = route;
        this.surroundings = surroundings;
        names = new HashMap<>(given);
        route.elements().forEach(element -> names.computeIfAbsent(element, this::fresh));
    }

    /**
     * Between them they have each path once. There are none for a route that is too long.
     *
     * @param names for those of the route's variables that the query reads
     */
    static List<Clause.Match> variants(
            Clause.Traversal traversal, Map<Variable, Read> names, Surroundings surroundings) {
        GeneralPath route = traversal.route();
        if (route.legs().stream()
                                .mapToLong(leg -> (long) leg.max() * leg.hops().size())
                                .sum()
                        > MOST_HOPS
                || !Clauses.expressions(List.of(traversal)).stream().allMatch(EarlyTests::isMovable)) {
            return List.of();
        }
        List<List<Integer>> counts = Lists.cartesianProduct(route.legs().stream()
                .map(leg -> IntStream.rangeClosed(leg.min(), leg.max()).boxed().toList())
                .toList());
        return counts.size() > MOST_VARIANTS
                ? List.of()
                : counts.stream()
                        .map(each -> new UnrolledRoute(route, names, surroundings).match(each, traversal.position()))
                        .toList();
    }

    private Clause.Match match(List<Integer> counts, Position position) {
        route.stops().forEach(stop -> patterns.add(Pattern.of(node(stop, route.where(), names))));
        nodes.add(nameOf(route.stops().get(0), names));
        for (int number = 0; number < counts.size(); number++) {
            Variable stop = nameOf(route.stops().get(number + 1), names);
            for (int left = counts.get(number); left > 0; left--) {
                addRepetition(route.legs().get(number), left == 1 ? stop : surroundings.fresh(Type.NODE));
            }
            if (counts.get(number) == 0) {
                conditions.add(
                        new Operate(Operation.EQUAL, new Read(nodes.set(nodes.size() - 1, stop)), new Read(stop)));
            }
        }
        require(route.where(), route.stops(), names);
        for (int i = 0; route.repeats() == GeneralPath.Repeats.NOTHING && i < nodes.size(); i++) {
            for (Variable earlier : nodes.subList(0, i)) {
                conditions.add(new Operate(Operation.NOT_EQUAL, new Read(earlier), new Read(nodes.get(i))));
            }
        }
        return new Clause.Match(false, List.copyOf(patterns), Expressions.and(conditions), position);
    }

    private void addRepetition(GeneralPath.Leg leg, Variable last) {
        Map<Variable, Read> own = new HashMap<>(names);
        if (leg.times() != null) {
            leg.elements().forEach(element -> own.put(element, fresh(element)));
            own.put(leg.nodes().get(0), new Read(nodes.get(nodes.size() - 1)));
            own.put(Iterables.getLast(leg.nodes()), new Read(last));
        }
        for (int i = 0; i < leg.hops().size(); i++) {
            Pattern.Hop hop = leg.hops().get(i);
            patterns.add(new Pattern(
                    null,
                    Pattern.Selector.ALL,
                    leg.nodes().subList(i, i + 2).stream()
                            .map(node -> node(node, leg.where(), own))
                            .toList(),
                    List.of(new Pattern.Hop(nameOf(hop.variable(), own), hop.types(), hop.direction(), null)),
                    route.repeats() == GeneralPath.Repeats.ANYTHING ? patterns.size() : 0));
            nodes.add(nameOf(leg.nodes().get(i + 1), own));
        }
        require(leg.where(), leg.nodes(), own);
    }

    private void require(Expression condition, List<Variable> labelled, Map<Variable, Read> own) {
        LabelConditions.besides(condition, labelled).forEach(test -> conditions.add(Expressions.substitute(test, own)));
    }

    private static Pattern.Node node(Variable node, Expression condition, Map<Variable, Read> own) {
        return new Pattern.Node(nameOf(node, own), LabelConditions.of(node, condition));
    }

    private static Variable nameOf(Variable element, Map<Variable, Read> own) {
        return Objects.requireNonNull(own.get(element)).variable();
    }

    private Read fresh(Variable element) {
        return new Read(surroundings.fresh(element.type()));
    }
}
