package org.flinkcypher.plan.clause;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flinkcypher.ir.Clause;
import org.flinkcypher.ir.Expression;
import org.flinkcypher.ir.Expression.HasLabels;
import org.flinkcypher.ir.Expression.Operate;
import org.flinkcypher.ir.Expression.Read;
import org.flinkcypher.ir.Expressions;
import org.flinkcypher.ir.LabelTest;
import org.flinkcypher.ir.Operation;
import org.flinkcypher.ir.Pattern;
import org.flinkcypher.ir.Variable;
import org.flinkcypher.plan.logical.EarlyTests;
import org.flinkcypher.plan.logical.Node;
import org.flinkcypher.plan.logical.Plan;
import org.flinkcypher.plan.match.Searches;
import org.flinkcypher.plan.rows.Catalog;
import org.flinkcypher.plan.rows.Entities;
import org.flinkcypher.plan.rows.Rows;
import org.flinkcypher.plan.rows.Scans;

/** The relationships that a traversal can take, each with its flags as {@link Automaton} describes them. */
final class RouteEdges {
    private final Lowering expressions;
    private final Node.SearchEdge edge;
    private final List<Expression> flags = new ArrayList<>();
    private Rows rows;
    private boolean isPlain = true;

    RouteEdges(Lowering expressions, Catalog catalog, Clause.Traversal traversal) {
        this.expressions = expressions;
        edge = Searches.newEdge(catalog);
        List<Pattern.Hop> hops = traversal.route().legs().stream()
                .flatMap(leg -> leg.hops().stream())
                .toList();
        LabelTest types = new LabelTest.Any(
                hops.stream().map(Pattern.Hop::types).distinct().toList());
        Pattern.Direction direction = hops.stream()
                .map(hop -> fromStart(hop, traversal))
                .reduce((one, other) -> one == other ? one : Pattern.Direction.BOTH)
                .orElse(Pattern.Direction.OUT);
        rows = Scans.edges(
                catalog,
                edge.id(),
                types,
                catalog.target().tables().ways(types, direction),
                edge.from(),
                edge.to(),
                true);
    }

    Node.SearchEdge edge() {
        return edge;
    }

    /** Whether no condition of the query has gone into them, so that queries over a resident graph can share them. */
    boolean isPlain() {
        return isPlain;
    }

    /**
     * Adds a step's flag, and gives its place.
     *
     * @param elements what the tests call the node nearer to the start, the relationship and the other node
     */
    int addFlag(Pattern.Hop hop, Clause.Traversal traversal, List<Variable> elements, List<Expression> tests) {
        Expression relationship = new Read(edge.id());
        List<Expression> all = new ArrayList<>(List.of(new HasLabels(relationship, hop.types())));
        Pattern.Direction direction = fromStart(hop, traversal);
        if (direction != Pattern.Direction.BOTH) {
            all.add(new Operate(
                    Operation.EQUAL,
                    new Operate(
                            direction == Pattern.Direction.OUT ? Operation.START_ID : Operation.END_ID, relationship),
                    new Operate(Operation.NODE_ID, new Read(edge.from()))));
        }
        Map<Variable, Expression> ofEdge = Map.of(
                elements.get(0),
                new Read(edge.from()),
                elements.get(1),
                relationship,
                elements.get(2),
                new Read(edge.to()));
        tests.forEach(test -> all.add(EarlyTests.mayHold(Expressions.substitute(test, ofEdge))));
        isPlain &= tests.isEmpty();
        Rows.Named flag = expressions.lower(rows, Expressions.and(all)).named("");
        rows = flag.rows();
        flags.add(new Read(flag.variable()));
        return flags.size();
    }

    Plan plan() {
        List<Expression> value = new ArrayList<>(List.of(new Read(edge.id())));
        value.addAll(flags);
        Rows taken = rows.filter(
                flags.size() == 1
                        ? flags.get(0)
                        : flags.isEmpty() ? Expression.FALSE : new Operate(Operation.OR, flags));
        return Entities.let(
                        Entities.let(taken, edge.relationship(), new Operate(Operation.LIST, value)),
                        edge.node(),
                        new Read(edge.to()))
                .plan();
    }

    private static Pattern.Direction fromStart(Pattern.Hop hop, Clause.Traversal traversal) {
        return traversal.fromLeft() ? hop.direction() : hop.direction().reversed();
    }
}
