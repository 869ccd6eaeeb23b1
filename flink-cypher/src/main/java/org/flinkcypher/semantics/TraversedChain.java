package org.flinkcypher.semantics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.flinkcypher.error.ErrorCode;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Property;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.GeneralPath;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.RouteParts;
import org.flinkcypher.ir.Type;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.syntax.Tokens;

/** Writes a chain as a match of the end that most is known of, a traversal from there, and the variables' values along the path. */
final class TraversedChain {
    private final Chain chain;
    private final MatchSteps steps;

    /** The route's variable for each of the query's that it binds. */
    private final Map<Variable, Read> own = new LinkedHashMap<>();

    private final List<Expression> conditions = new ArrayList<>();

    /** What a selector must see before it chooses. */
    private final List<Expression> inside;

    TraversedChain(Chain chain, MatchSteps steps) {
        this.chain = chain;
        this.steps = steps;
        inside = new ArrayList<>(chain.isSelective() ? chain.conditions() : List.of());
    }

    /** Gives the list of the path's relationships. */
    Expression add(GeneralPath.Repeats repeats) {
        Pattern.Node left = chain.stops().get(0);
        Pattern.Node right = chain.stops().get(chain.legs().size());
        boolean fromLeft = knowledgeOf(left) >= knowledgeOf(right);
        Pattern.Node start = fromLeft ? left : right;
        Pattern.Node end = fromLeft ? right : left;
        // A search between two given nodes can start from both.
        boolean isOneHop =
                chain.legs().size() == 1 && chain.legs().get(0).hops().size() == 1;
        matchFirst(
                steps.isBound(end.variable()) || (chain.isSelective() && isOneHop && knowledgeOf(end) > 0)
                        ? List.of(start, end)
                        : List.of(start));
        Variable path =
                chain.paths().isEmpty() ? steps.fresh(Type.PATH) : chain.paths().get(0);
        Clause.Traversal traversal = new Clause.Traversal(
                route(repeats, path),
                fromLeft,
                start.variable(),
                end.variable(),
                chain.selection(),
                path,
                steps.fresh(Type.listOf(Type.INTEGER)),
                Tokens.position(chain.place()));
        steps.add(traversal);
        Map<Variable, Expression> values = new RouteParts(traversal, () -> steps.fresh(Type.INTEGER)).values();
        own.forEach((variable, local) -> steps.define(variable, Objects.requireNonNull(values.get(local.variable()))));
        lists().forEach(list -> steps.define(list, Objects.requireNonNull(values.get(list))));
        chain.paths().forEach(alias -> steps.define(alias, new Read(path)));
        steps.flush();
        return new Expression.Call("relationships", new Read(path));
    }

    /** 2 for a node that is bound, 1 for one with a property that must equal something known. */
    private int knowledgeOf(Pattern.Node node) {
        boolean isPinned = Stream.concat(inside.stream(), steps.pending().stream())
                .anyMatch(test -> test instanceof Operate e
                        && (e.operation() == Operation.EQUAL || e.operation() == Operation.IN)
                        && e.operands().stream()
                                .anyMatch(side -> side instanceof Property property
                                        && property.target().equals(new Read(node.variable())))
                        && steps.canRead(test, List.of(node.variable())));
        return steps.isBound(node.variable()) ? 2 : isPinned ? 1 : 0;
    }

    private void matchFirst(List<Pattern.Node> ends) {
        ends.forEach(end -> steps.add(Pattern.of(end)));
        List<Expression> ready =
                inside.stream().filter(test -> steps.canRead(test, List.of())).toList();
        inside.removeAll(ready);
        steps.require(ready);
        steps.flush();
    }

    private GeneralPath route(GeneralPath.Repeats repeats, Variable path) {
        List<Variable> stops = new ArrayList<>();
        for (Pattern.Node stop : chain.stops()) {
            boolean isEnd = stops.isEmpty() || stops.size() == chain.legs().size();
            // The search itself starts and ends at an end that is bound.
            boolean isMatched = isEnd && steps.isBound(stop.variable());
            Variable local = isMatched ? steps.fresh(Type.NODE) : local(stop.variable(), Type.NODE);
            stops.add(local);
            if (!isMatched && !stop.labels().equals(LabelTest.NONE)) {
                conditions.add(new HasLabels(new Read(local), stop.labels()));
            }
        }
        List<GeneralPath.Leg> legs = new ArrayList<>();
        for (GeneralPath.Leg leg : chain.legs()) {
            Pattern.Hop hop = leg.hops().get(0);
            legs.add(
                    leg.times() != null
                            ? leg
                            : new GeneralPath.Leg(
                                    List.copyOf(stops.subList(legs.size(), legs.size() + 2)),
                                    List.of(new Pattern.Hop(
                                            local(hop.variable(), Type.RELATIONSHIP),
                                            hop.types(),
                                            hop.direction(),
                                            null)),
                                    null,
                                    List.of(),
                                    Expression.TRUE));
        }
        Set<Variable> visible = new HashSet<>(own.keySet());
        visible.addAll(lists());
        visible.addAll(chain.paths());
        // A selector chooses for each two ends, so a condition on those alone means the same before it.
        List<Variable> ends = List.of(
                chain.stops().get(0).variable(), chain.stops().get(legs.size()).variable());
        conditions.addAll(inside);
        conditions.addAll(steps.take(test -> steps.canRead(test, chain.isSelective() ? ends : visible)));
        GeneralPath route = new GeneralPath(stops, legs, Expressions.and(conditions), repeats);
        Map<Variable, Read> renamed = new HashMap<>(own);
        chain.paths().forEach(alias -> renamed.put(alias, new Read(path)));
        visible.addAll(route.elements());
        return route.mapExpressions(test -> {
            if (!steps.canRead(test, visible)) {
                throw Faults.at(
                        ErrorCode.NOT_SUPPORTED,
                        chain.place(),
                        "A condition inside this path reads a variable of a later one. Write that path first");
            }
            return Expressions.substitute(test, renamed);
        });
    }

    private Variable local(Variable variable, Type type) {
        Variable local = steps.fresh(type);
        if (steps.isBound(variable) || own.putIfAbsent(variable, new Read(local)) != null) {
            conditions.add(new Operate(Operation.EQUAL, new Read(local), new Read(variable)));
        }
        return local;
    }

    private List<Variable> lists() {
        return chain.legs().stream().flatMap(leg -> leg.lists().stream()).toList();
    }
}
